/*
 * No text is kept in memory. The lines between the files' common start and end are reduced to
 * hashes and aligned; the files are then read again, to check each pairing and to print.
 */
#ifndef DIFF_H
#define DIFF_H

#include "lines.h"
#include <time.h>

typedef unsigned long line_hash; /* never 0 */

struct side {
	const char *name, *label;
	time_t time;
	FILE *file;   /* NULL for one that -N makes up */
	long lines;   /* in the file */
	long at;      /* lines read so far */
	struct string line;
	int ending;   /* of that line, from read_line */

	/* The part that is aligned. `changed` has a 0 before and after it. */
	long skipped;
	int count;
	line_hash *hashes;
	char *changed;
};

struct settings {
	int format; /* 'u', 'c', 'e', 'q' or 0 */
	long context;
	int ignores_case, treats_as_text;
	int blanks; /* 'b' if their amount is ignored, 'w' if all are, else 0 */
};

extern struct settings settings;

/* files.c */
void go_to_line(struct side *, long lines_before);
void take_line(struct side *);
int are_identical(struct side *, int *is_binary); /* byte for byte; counts the lines too */
int find_changes(struct side *);                  /* true if there are any */

/* align.c */
void align(struct side *);

/* print.c */
void print_changes(struct side *);

#endif
