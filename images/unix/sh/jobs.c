/* Child processes. There is no job control: a job is in the foreground or the background for good. */
#include "jobs.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_REMEMBERED 200 /* finished jobs that nobody has asked about */
#define LONGEST_DESCRIPTION 60

struct job *background_jobs;
static int is_subshell; /* the jobs are its parent's: they can be listed, but not waited for */

pid_t last_background_pid;

static void describe(const struct node *node)
{
	const struct word *word;
	const struct part *part;

	for (; node != NULL; node = node->next) {
		if (node->kind == PIPELINE)
			describe(node->body);
		else if (node->kind != SIMPLE)
			add_text("(...)");
		for (word = node->kind == SIMPLE ? node->words : NULL; word != NULL; word = word->next) {
			for (part = word->parts; part != NULL; part = part->next) {
				add_text(part->kind == LITERAL ? "" : *part->text != '\0' ? "$" : "$(...)");
				add_text(part->text);
			}
			add_text(word->next != NULL ? " " : "");
		}
		if (node->next != NULL)
			add_text(node->joint == AND ? " && " : node->joint == OR ? " || " : " | ");
	}
}

void forget(struct job *job)
{
	struct job **link = &background_jobs;

	while (*link != job)
		link = &(*link)->older;
	*link = job->older;
	free(job->description);
	free(job);
}

static int note_exit(struct job *job, pid_t pid, int status)
{
	struct process *process;

	for (process = job->processes; process < job->processes + job->count; process++)
		if (process->pid == pid && process->is_running) {
			process->is_running = 0;
			process->status = status;
			job->running--;
			return 1;
		}
	return 0;
}

/* Takes one child that has ended, whichever job it is of. */
pid_t reap(struct job *foreground, int options)
{
	struct job *job = background_jobs;
	int status;
	pid_t pid = waitpid(-1, &status, options);

	if (pid > 0 && (foreground == NULL || !note_exit(foreground, pid, status)))
		while (job != NULL && !note_exit(job, pid, status))
			job = job->older;
	return pid;
}

void collect(void)
{
	while (background_jobs != NULL && reap(NULL, WNOHANG) > 0)
		continue;
}

void leave_parents_jobs(void)
{
	while (is_subshell && background_jobs != NULL)
		forget(background_jobs);
	is_subshell = 0;
}

static void make_room_for_job(void)
{
	struct job *job, *older, *oldest = NULL;
	int finished = 0;

	leave_parents_jobs();
	collect();
	for (job = background_jobs; job != NULL; job = older) {
		older = job->older;
		if (job->was_awaited) {
			forget(job);
		} else if (job->running == 0) {
			finished++;
			oldest = job;
		}
	}
	if (finished >= MOST_REMEMBERED)
		forget(oldest);
}

/* A job in the foreground is in scratch memory. One for the background is given its commands. */
struct job *new_job(int processes, const struct node *background)
{
	size_t size = sizeof(struct job) + (processes - 1) * sizeof(struct process);
	size_t start = text_length;
	struct job *job = memset(background != NULL ? resize(NULL, size) : scratch(size), 0, size);

	job->wanted = processes;
	if (background == NULL)
		return job;
	make_room_for_job();
	job->older = background_jobs;
	job->number = job->older != NULL && job->older->number + 1 != 0 ? job->older->number + 1 : 1;
	background_jobs = job;
	if (settings[INTERACTIVE]) {
		describe(background);
		if (text_length - start > LONGEST_DESCRIPTION) {
			for (text_length = start + LONGEST_DESCRIPTION; text_length > start; text_length--)
				if (text_bytes[text_length] == ' ')
					break;
			add_text(" ...");
		}
		job->description = duplicate(take_text(start));
	}
	return job;
}

static void become_child(const struct job *job, int had_signals)
{
	int fd;

	reset_signals(job->number != 0, had_signals);
	become_outermost();
	close_all_hidden();
	is_subshell = 1;
	if (job->number != 0 && job->count == 0 && (fd = open("/dev/null", O_RDONLY)) >= 0)
		move_descriptor(fd, STDIN_FILENO);
}

/* As fork. A failure has been reported, and makes the job fail. */
pid_t fork_into(struct job *job)
{
	int had_signals = has_signals;
	pid_t pid = fork();

	if (pid < 0 && job->count == 0 && background_jobs != NULL) {
		collect();
		pid = fork();
	}
	if (pid < 0) {
		warn("cannot fork: %s", strerror(errno));
	} else if (pid == 0) {
		become_child(job, had_signals);
	} else {
		job->processes[job->count].pid = pid;
		job->processes[job->count++].is_running = 1;
		job->running++;
	}
	return pid;
}

/* As `wait` gave it. */
int raw_status(const struct job *job)
{
	const struct process *process = job->processes + job->count - 1;

	while (settings[PIPEFAIL] && process->status == 0 && process != job->processes)
		process--;
	return process->status;
}

int job_status(const struct job *job)
{
	int status = raw_status(job);

	return WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

const char *cause_of_death(int signal)
{
	static const char *const causes[] = {
		"Hangup", "Interrupt", "Quit", "Illegal instruction", "Trace/breakpoint trap", "Aborted",
		"EMT trap", "Floating point exception", "Killed", "Bus error", "Segmentation fault",
		"Bad system call", "Broken pipe", "Alarm clock", "Terminated",
	};

	return signal <= COUNT(causes) ? causes[signal - 1] : "Killed by a signal";
}

/* A program that takes an interrupt in its stride, as an editor does, keeps it from the shell. */
static void report_deaths(const struct job *job)
{
	int i, told = 0, was_fatal = 0;

	for (i = 0; i < job->count; i++) {
		int signal = WIFSIGNALED(job->processes[i].status) ? WTERMSIG(job->processes[i].status) : 0;

		was_fatal |= signal == SIGINT;
		if (signal != 0 && signal != SIGINT && signal != SIGPIPE && signal != told)
			fprintf(stderr, "%s\n", cause_of_death(told = signal));
	}
	if (told != 0)
		fflush(stderr);
	if (!was_fatal && job_status(job) == 0)
		was_interrupted = 0;
}

/* Gives the status of a job that has been started. One in the background is not waited for. */
int await_job(struct job *job)
{
	int is_whole = job->count == job->wanted;

	if (job->number == 0) {
		while (job->running != 0 && (reap(job, 0) > 0 || errno == EINTR))
			continue;
		if (job->count != 0)
			report_deaths(job);
	} else if (job->count == 0) {
		forget(job);
	} else {
		last_background_pid = job->processes[job->count - 1].pid;
		if (settings[INTERACTIVE]) {
			fprintf(stderr, "[%u] %d\n", job->number, last_background_pid);
			fflush(stderr);
		}
		if (is_whole)
			return 0;
	}
	if (!is_whole)
		abandon(FAILURE);
	return job_status(job);
}
