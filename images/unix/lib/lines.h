/* Lines as bytes, which may include NUL: for the commands that filter, compare and list them. */
#ifndef LINES_H
#define LINES_H

#include "command.h"

/* Negative, zero or positive. A prefix comes first. */
int compare_bytes(const char *a, size_t a_length, const char *b, size_t b_length, int ignores_case);

void put_line(const struct string *, FILE *); /* and a newline */
void swap_strings(struct string *, struct string *);

/* Spells out a line as the l command of sed and ed does. A width of 1 or less folds nothing. */
void list_line(const struct string *, int width, int escapes_dollar, FILE *to);

/* The byte for what follows a backslash (one of abfnrtv), or -1. */
int control_escape(int letter);

/* As read_line, for a script: drops a last CR and a first byte order mark, and counts the line. */
int read_script_line(FILE *, struct string *line, long *line_number);

FILE *open_or_die(const char *name); /* as open_input */
int is_open_as(const char *name, FILE *); /* both are the same ordinary file */

/* A count with an optional b, k, K or M after it. */
long size_or_die(const char *text, int base);

/* A new empty file in $TMPDIR or /tmp with no name, open for reading and writing; or -1. */
int open_scratch(void);
FILE *scratch_or_die(void);

/* Adds the rest of `from` to a scratch file and rewinds that. Returns its size. */
long fill_scratch(FILE *scratch, FILE *from);

#endif
