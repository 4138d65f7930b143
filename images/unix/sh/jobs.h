/* What jobs.c shares with the commands that act on jobs. */
#ifndef JOBS_H
#define JOBS_H

#include "shell.h"

struct process {
	pid_t pid;
	int status;
	char is_running;
};

struct job {
	struct job *older;
	unsigned number; /* 0 in the foreground */
	char *description;
	int wanted, count, running;
	char was_awaited; /* its status is kept until the next job starts */
	struct process processes[1];
};

extern struct job *background_jobs; /* the newest first */
pid_t reap(struct job *foreground, int options);
void collect(void), forget(struct job *), leave_parents_jobs(void);
int raw_status(const struct job *), job_status(const struct job *);
const char *cause_of_death(int signal);

#endif
