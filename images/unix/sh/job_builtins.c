/* jobs, wait and kill. */
#include "jobs.h"
#include <errno.h>
#include <signal.h>
#include <signals.h>
#include <string.h>
#include <sys/wait.h>

static void show_job(FILE *stream, const struct job *job, int shows_pid)
{
	int status = raw_status(job);
	char exited[12];

	sprintf(exited, status == 0 ? "Done" : "Done(%d)", WEXITSTATUS(status));
	fprintf(stream, "[%u] %c ", job->number, job == background_jobs ? '+' : ' ');
	if (shows_pid)
		fprintf(stream, "%d ", job->processes[0].pid);
	fprintf(stream, "%-12s %s\n",
		job->running ? "Running" : WIFSIGNALED(status) ? cause_of_death(WTERMSIG(status)) : exited,
		job->description != NULL ? job->description : "");
}

static struct job *job_after(const struct job *older)
{
	struct job *job = background_jobs;

	while (job != older && job->older != older)
		job = job->older;
	return job != older ? job : NULL;
}

#define LONG_FORM 1
#define PIDS_ONLY 2
#define NEWS_ONLY 4

/* A job that has been shown to be finished is forgotten. */
static void list_jobs(FILE *stream, int form)
{
	struct job *job, *next;

	collect();
	for (job = job_after(NULL); job != NULL; job = next) {
		next = job_after(job);
		if (job->count == 0 || job->was_awaited || (form & NEWS_ONLY && job->running != 0))
			continue;
		if (form & PIDS_ONLY) {
			printf("%d\n", job->processes[0].pid);
		} else {
			show_job(stream, job, form & LONG_FORM);
			if (job->running == 0)
				forget(job);
		}
	}
	fflush(stream);
}

void report_jobs(void) { list_jobs(stderr, NEWS_ONLY); }

int do_jobs(char **arguments)
{
	read_letters(arguments, "lp");
	list_jobs(stdout, letters_seen);
	return 0;
}

static int is_meant(const struct job *job, const char *name)
{
	int i;

	if (*name != '%') {
		for (i = 0; i < job->count; i++)
			if (job->processes[i].pid == parse_count(name))
				return 1;
		return 0;
	}
	if (*++name == '\0' || *name == '%' || *name == '+')
		return 1;
	if (*name == '-')
		return job != background_jobs || job->older == NULL;
	if (*name >= '0' && *name <= '9')
		return job->number == (unsigned)parse_count(name);
	return job->description != NULL && strncmp(job->description, name, strlen(name)) == 0;
}

static struct job *find_job(const char *name)
{
	struct job *job = background_jobs;

	while (job != NULL && (job->count == 0 || !is_meant(job, name)))
		job = job->older;
	if (job == NULL && *name == '%')
		fail("no such job: %s", name);
	return job;
}

/* False if a trap cut the wait short. */
static int wait_in_background(struct job *job)
{
	while (job->running != 0) {
		check_interrupt();
		if (trapped_signal() != 0)
			return 0;
		if (reap(NULL, 0) < 0 && errno != EINTR)
			break;
	}
	return job->was_awaited = 1;
}

int do_wait(char **arguments)
{
	struct job *job;
	int status = 0;

	arguments = read_letters(arguments, "");
	leave_parents_jobs();
	for (job = background_jobs; *arguments == NULL && job != NULL; job = job->older)
		if (!wait_in_background(job))
			return SIGNALLED + trapped_signal();
	for (; *arguments != NULL; arguments++) {
		status = NOT_FOUND;
		if ((job = find_job(*arguments)) == NULL)
			continue;
		if (!wait_in_background(job))
			return SIGNALLED + trapped_signal();
		status = job_status(job);
	}
	return status;
}

static int list_signals(char **numbers)
{
	int signal;

	for (signal = 1; *numbers == NULL && signal < NSIG; signal++)
		if (signal_name(signal) != NULL)
			puts(signal_name(signal));
	for (; *numbers != NULL; numbers++) {
		const char *name = signal_name(parse_count(*numbers) % SIGNALLED);

		if (name == NULL)
			fail("%s: bad signal", *numbers);
		puts(name);
	}
	return 0;
}

static int send(const char *target, int signal)
{
	const struct job *job = *target == '%' ? find_job(target) : NULL;
	int i, outcome = -1;

	if (job == NULL)
		return kill(*target == '-' ? -parse_count(target + 1) : parse_count(target), signal);
	errno = ESRCH;
	for (i = 0; i < job->count; i++)
		if (job->processes[i].is_running)
			outcome &= kill(job->processes[i].pid, signal);
	return outcome;
}

/* Built in for the sake of %1, and so that it works when no process can be started. */
int do_kill(char **arguments)
{
	const char *first = *++arguments != NULL ? *arguments : "";
	int signal = SIGTERM, status = 0;

	if (strcmp(first, "-l") == 0)
		return list_signals(arguments + 1);
	if (strcmp(first, "-s") == 0 && arguments[1] != NULL) {
		signal = parse_signal(arguments[1]);
		arguments += 2;
	} else if (*first == '-' && strcmp(first, "--") != 0) {
		signal = parse_signal(*arguments++ + 1);
	}
	if (*arguments != NULL && strcmp(*arguments, "--") == 0)
		arguments++;
	if (signal < 0)
		return FAILURE;
	if (*arguments == NULL)
		fail("usage: kill [-SIGNAL | -s SIGNAL] pid|%%job..., or kill -l [status]");
	for (; *arguments != NULL; arguments++)
		if (send(*arguments, signal) < 0) {
			warn("%s: %s", *arguments, strerror(errno));
			status = 1;
		}
	return status;
}
