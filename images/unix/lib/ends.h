/* What head and tail share. */
#ifndef ENDS_H
#define ENDS_H

#include "command.h"

struct extent {
	long count;
	int is_bytes; /* rather than lines */
	int sign;     /* '+', '-' or 0, as written */
	int headings; /* 'q' for never, 'v' for always, 0 if there are several files */
};

/* Takes one of the options # c n q v. */
void set_extent(struct extent *, int option);
void show_heading(const struct extent *, const char *name);

/* Reads the first `count` lines or bytes, and copies them to `to` unless it is NULL. */
void pass_start(FILE *, const struct extent *, FILE *to);

/* Reads to the end, and copies to stdout either the last `count` lines or bytes or all the others. */
void pass_end(FILE *, const struct extent *, int shows_last);

#endif
