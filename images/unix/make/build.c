/* Bringing targets up to date. */
#include "make.h"
#include "paths.h"
#include "stopping.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

#define DEEPEST (sizeof(int) == 2 ? 300 : 5000)
#define MOMENT 20000L /* microseconds */

struct flags flags;

static long commands_run;
static time_t last_written; /* the second in which this run last wrote a target */
static volatile sig_atomic_t fatal_signal;

static void note_signal(int number) { fatal_signal = number; }

static void handle_signals(void (*handler)(int))
{
	static const char numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
	int i;

	for (i = 0; i < COUNT(numbers); i++)
		if (signal(numbers[i], handler) == SIG_IGN)
			signal(numbers[i], SIG_IGN);
}

static int look_up(struct target *target)
{
	struct stat status;
	int exists = !(target->marks & PHONY) && stat(target->name, &status) == 0;

	target->time = exists ? status.st_mtime : 0;
	return exists;
}

/* A file that an interrupted command has begun to write would pass for finished. */
static void give_up(struct target *target)
{
	time_t before = target->time;

	if (!(target->marks & PRECIOUS) && !flags.keeps_all && look_up(target) && target->time != before &&
	    !is_directory(target->name) && unlink(target->name) == 0)
		complain("removed %s", target->name);
	raise(fatal_signal);
	exit(failure_status);
}

static int run_shell(struct target *target, const char *command)
{
	char *shell = expand("$(SHELL)");
	int status = 0;
	pid_t child;

	fflush(stdout);
	handle_signals(note_signal);
	if ((child = fork()) == 0) {
		execlp(shell, shell, "-c", command, (char *)NULL);
		complain_about(shell);
		_exit(127);
	}
	if (child < 0)
		die_about("fork");
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		if (fatal_signal == SIGTERM)
			kill(child, SIGTERM);
	handle_signals(SIG_DFL);
	if (fatal_signal != 0)
		give_up(target);
	free(shell);
	return status;
}

static int run_command(struct target *target, const char *written)
{
	char *text = expand(written), *command = text + strspn(text, "@-+ \t");
	int is_forced = memchr(text, '+', command - text) != NULL || strstr(written, "$(MAKE)") != NULL ||
	    strstr(written, "${MAKE}") != NULL;
	int is_silent = memchr(text, '@', command - text) != NULL || flags.is_silent || target->marks & SILENT;
	int is_ignored = memchr(text, '-', command - text) != NULL || flags.ignores_errors || target->marks & IGNORING;
	int status = 0;

	if (*command != '\0' && (is_forced || !flags.touches)) {
		commands_run++;
		if (flags.pretends || !is_silent)
			puts(command);
		if (is_forced || !flags.pretends)
			status = run_shell(target, command);
	}
	free(text);
	if (status != 0 && !(is_ignored && flags.is_silent)) {
		fflush(stdout);
		fprintf(stderr, "%s: %s: %s %d%s\n", command_name, target->name, WIFEXITED(status) ? "error" : "signal",
		        WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status), is_ignored ? " (ignored)" : "");
	}
	return status == 0 || is_ignored;
}

static int touch(const char *name)
{
	commands_run++;
	if (!flags.is_silent)
		printf("touch %s\n", name);
	return flags.pretends || utime(name, NULL) == 0 || close(open(name, O_WRONLY | O_CREAT | O_EXCL, 0666)) == 0 ||
	    complain_about(name);
}

static int is_newer(const struct target *source, const struct target *target)
{
	return source->is_new || source->time > target->time || target->time == 0 || flags.always;
}

static int run_commands(struct target *target, const struct rule *rule)
{
	struct target **sources = (struct target **)rule->prerequisites.items;
	struct string newer = {0}, all = {0}, repeated = {0};
	struct automatic values;
	char *stem = stem_of(target);
	int is_done = 1;
	size_t i;

	for (i = 0; i < rule->prerequisites.count; i++) {
		add_word(&repeated, sources[i]->name);
		add_word(&all, sources[i]->marks & LISTED ? "" : sources[i]->name);
		add_word(&newer, sources[i]->marks & LISTED || !is_newer(sources[i], target) ? "" : sources[i]->name);
		sources[i]->marks |= LISTED;
	}
	values.target = target->name;
	values.stem = stem;
	values.first = i > 0 ? sources[0]->name : "";
	values.newer = newer.text;
	values.all = all.text;
	values.repeated = repeated.text;
	while (i > 0)
		sources[--i]->marks &= ~LISTED;
	for (automatic = &values; is_done && i < rule->commands->count; i++)
		is_done = run_command(target, rule->commands->items[i]);
	automatic = NULL;
	string_free(&newer);
	string_free(&all);
	string_free(&repeated);
	free(stem);
	return is_done && (!flags.touches || target->marks & PHONY || touch(target->name));
}

static int build(struct target *, const struct target *parent);

/* Returns false on failure, and sets `has_run` if there were commands to run. */
static int apply_rule(struct target *target, const struct rule *rule, int exists, int *has_run)
{
	int is_stale = !exists || flags.always || (target->has_double_colon && rule->prerequisites.count == 0);
	int is_ready = 1;
	size_t i;

	for (i = 0; i < rule->prerequisites.count; i++) {
		struct target *source = rule->prerequisites.items[i];

		if (source->progress == IN_PROGRESS) {
			fprintf(stderr, "%s: %s and %s need each other\n", command_name, target->name, source->name);
			continue;
		}
		is_ready &= build(source, target);
		is_stale |= source->is_new || source->time > target->time;
	}
	if (!is_ready || !is_stale || rule->commands == NULL)
		return is_ready;
	if (flags.questions)
		exit(1);
	*has_run = 1;
	return run_commands(target, rule);
}

static int has_commands(const struct target *target)
{
	return target->rules.count > 0 && ((struct rule *)target->rules.items[0])->commands != NULL;
}

static int has_sources(const struct target *target)
{
	size_t i;

	for (i = 0; i < target->rules.count; i++)
		if (((struct rule *)target->rules.items[i])->prerequisites.count > 0)
			return 1;
	return 0;
}

/* A source changed in the same second as its target was written would not look newer. */
void outlast_targets(void)
{
	fflush(stdout);
	while (fatal_signal == 0 && time(NULL) == last_written)
		nap(0, MOMENT);
}

/* Times are whole seconds, so a file written by this run is marked as newer than any. */
static int update(struct target *target, const struct target *parent)
{
	int exists = look_up(target), has_run = 0, is_done = 1;
	time_t started = time(NULL);
	size_t i;

	if (!has_commands(target) && !target->has_double_colon && !(target->marks & PHONY))
		infer_rule(target);
	if (target->rules.count == 0 && !exists && !(target->marks & PHONY)) {
		complain(parent == NULL ? "no rule to make %s" : "no rule to make %s, which %s needs", target->name,
		    parent == NULL ? "" : parent->name);
		return 0;
	}
	for (i = 0; is_done && i < target->rules.count; i++)
		is_done = apply_rule(target, target->rules.items[i], exists, &has_run);
	target->is_new = has_run ? flags.pretends || !look_up(target) || target->time >= started : !exists;
	if (has_run && !flags.pretends && target->time >= started && target->time <= time(NULL) && has_sources(target))
		last_written = target->time;
	return is_done;
}

static int build(struct target *target, const struct target *parent)
{
	static int depth;

	if (target->progress == UNSEEN) {
		if (++depth > (int)DEEPEST)
			die("%s: prerequisites nested too deeply", target->name);
		target->progress = IN_PROGRESS;
		target->progress = update(target, parent) ? MADE : FAILED;
		depth--;
	}
	if (target->progress == FAILED && !flags.keeps_going)
		exit(failure_status);
	return target->progress == MADE;
}

void build_goal(struct target *goal)
{
	long before = commands_run;

	if (!build(goal, NULL))
		complain("%s was not made, because of errors", goal->name);
	else if (commands_run == before && !flags.is_silent && !flags.questions)
		printf(has_commands(goal) && !(goal->marks & PHONY) ? "%s: '%s' is up to date.\n"
		    : "%s: Nothing to be done for '%s'.\n",
		       command_name, goal->name);
}
