#ifndef FIND_H
#define FIND_H

#include "paths.h"
#include "run.h"

/* An operator, a test or an action. */
struct node {
	int (*evaluate)(struct node *, struct visit *);
	struct node *left, *right;
	int variant; /* tells apart the primaries that share a function */
	char *text;
	int sign; /* '+', '-', '/' or 0, before a number or a mode */
	long number, unit;
	char **command;
	struct batch *batch; /* of -exec ... + */
	struct node *next_batch;
};

extern struct settings {
	int is_depth_first, stays_on_disk;
	long least_depth, most_depth;
	int has_action, runs_commands, is_pruned;
} settings;

/* main.c */
char *next_word(const char *after); /* dies if there is none */

/* primaries.c */
struct node *read_primary(const char *name);
void run_batches(void);

#endif
