/* Starting up, and the loop of an interactive shell. */
#include "shell.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

#define MOST_IGNORED_ENDS 20 /* a terminal that has hung up never gives anything else */

static void set_default(const char *name, const char *value)
{
	if (variable(name) == NULL)
		set_variable(name, value, 0);
}

static void start_variables(void)
{
	import_environment();
	set_variable("IFS", " \t\n", 0);
	set_variable("OPTIND", "1", 0);
	set_number("PPID", getppid());
	set_default("PATH", DEFAULT_PATH);
	set_default("PS1", geteuid() == 0 ? "# " : "$ ");
	set_default("PS2", "> ");
	set_default("PS4", "+ ");
	start_directory();
}

/* A mistake in one must not keep its owner from logging in. */
static void run_start_file(const char *directory, const char *name)
{
	struct catcher attempt;

	start_catching(&attempt);
	if (directory != NULL && setjmp(attempt.resume) == 0)
		run_file(next_candidate(&directory, name), 0);
	catcher = attempt.outer;
}

/* False at the end of the input. */
static int take_turn(void)
{
	struct node *command;

	jump = NO_JUMP;
	if (has_signals)
		handle_signals();
	report_jobs();
	prepare_prompts();
	if (!parse_command(&command))
		return 0;
	run_list(command, 0);
	return 1;
}

static void run_script(const struct node *none, int flags)
{
	script_name = shell_name;
	run_input(flags);
}

static void converse(const struct node *none, int flags)
{
	static struct catcher top;
	static int ends;

	load_history();
	start_catching(&top);
	if (setjmp(top.resume) != 0)
		discard_input();
	for (;; release(&top.mark)) {
		if (take_turn()) {
			ends = 0;
			continue;
		}
		if (!settings[IGNOREEOF] || ++ends > MOST_IGNORED_ENDS)
			break;
		fputs("\nUse \"exit\" to leave the shell.\n", stderr);
		discard_input();
	}
	write(STDERR_FILENO, "\n", 1);
}

/* Sets $0 and the parameters, and gives the commands of -c or the name of the script. */
static const char *read_arguments(char **arguments)
{
	const char *source = NULL;

	if (*arguments != NULL && strcmp(*arguments, "--help") == 0) {
		puts("usage: sh [-aCefilnsuvx] [-o option] [-c commands | script] [argument...]");
		exit_shell(0);
	}
	settings[LOGIN] = *shell_name == '-';
	settings[EMACS] = strcmp(variable_or("TERM", ""), "dumb") != 0;
	arguments = apply_settings(arguments, 1);
	if (settings[FROM_ARGUMENT] && *arguments == NULL)
		fail("-c needs a command");
	settings[FROM_STDIN] = !settings[FROM_ARGUMENT] && (settings[FROM_STDIN] || *arguments == NULL);
	if (!settings[FROM_STDIN])
		source = *arguments;
	if (settings[FROM_ARGUMENT])
		arguments++;
	if (source != NULL && *arguments != NULL)
		shell_name = *arguments++;
	if (source == NULL && isatty(STDIN_FILENO) && isatty(STDERR_FILENO))
		settings[INTERACTIVE] = 1;
	settings[EMACS] &= settings[INTERACTIVE];
	set_parameters(arguments);
	return source;
}

int main(int argc, char **argv)
{
	static char messages[128];
	const char *source;
	struct mark start;

	watch_stack(&argc);
	setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
	setvbuf(stderr, messages, _IOLBF, sizeof messages);
	shell_name = argc > 0 ? *argv++ : "sh";
	shell_pid = getpid();
	set_mark(&start);
	start_variables();
	source = read_arguments(argv);
	release(&start);
	become_outermost();
	if (settings[INTERACTIVE])
		start_signals();
	if (settings[LOGIN]) {
		run_start_file("/etc", "profile");
		run_start_file(variable("HOME"), ".profile");
	}
	if (settings[INTERACTIVE] && *variable_or("ENV", "") != '\0')
		run_start_file("", expand_prompt("ENV"));

	line_number = 0;
	if (source == NULL) {
		read_from_descriptor(STDIN_FILENO);
	} else if (settings[FROM_ARGUMENT]) {
		read_from_string(source);
	} else if (!read_from_file(source)) {
		fail("cannot open %s: %s", source, strerror(errno));
	}
	run_and_exit(settings[INTERACTIVE] && source == NULL ? converse : run_script, NULL, 0);
	return 0;
}
