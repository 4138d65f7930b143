/* Who is logged in, and writing to their terminals. */
#ifndef MESSAGES_H
#define MESSAGES_H

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <utmp.h>

#define UTMP_SIZE(field) sizeof(((struct utmp *)0)->field)

struct login {
	char user[UTMP_SIZE(ut_name) + 1];
	char line[UTMP_SIZE(ut_line) + 1];
	char device[sizeof "/dev/" + UTMP_SIZE(ut_line)];
	time_t since;
	struct stat terminal;
};

int next_login(struct login *); /* false after the last */
int is_user(const struct login *, const char *name); /* allowing for a name that was cut */
int is_own_terminal(const struct login *);
#define TAKES_MESSAGES(login) (((login)->terminal.st_mode & S_IWGRP) != 0)

/* The name in /dev of the terminal that stdin, stdout or stderr is, or NULL. */
const char *own_terminal(void);

/* The terminal, if it takes messages or the sender is root; or NULL and errno. */
FILE *open_terminal_of(const struct login *);

/* Starts a message with its title, the sender and the time. */
void put_banner(const char *title, FILE *);

/* Shows control characters but tab and newline as ^X, so that text cannot command a terminal. */
void put_visibly(const char *text, size_t length, FILE *);

void broadcast(const char *text, size_t length);

/* A set-gid command calls this first, lest a file that it opens become a closed stdout or stderr. */
void guard_descriptors(void);

#endif
