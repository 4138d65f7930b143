/* Running other programs. */
#ifndef RUN_H
#define RUN_H

#include <stddef.h>

/* Becomes the program, found on the PATH; or complains and exits with 126, or 127 if there is none. */
void become(char **argv);

/* Gives the status from `wait`. `prepare`, if not NULL, is called in the child. */
int run_program(char **argv, void (*prepare)(void));

/* The status as a shell would give it. */
int shell_status(int wait_status);

/* A copy of a list of words, for free_names, with `text` wherever they have `placeholder`. */
char **replace_in_words(char **words, const char *placeholder, const char *text);

/* Arguments gathered for one run, as many as the kernel takes. Start it as {0}. */
struct batch {
	char **words; /* ended by NULL */
	size_t count, capacity;
	size_t fixed; /* how many words start every run */
	long bytes;
};

int batch_has_room(const struct batch *, const char *word);
void batch_add(struct batch *, const char *word); /* a copy */
void batch_reset(struct batch *);		  /* to the fixed words */

#endif
