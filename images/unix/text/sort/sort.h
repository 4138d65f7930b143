#ifndef SORT_H
#define SORT_H

#include "lines.h"

struct record {
	const char *text, *end;
	const char *key, *key_end; /* the first key, found once */
};

/* keys.c */
extern int separator; /* or BLANKS */
#define BLANKS (-1)
extern int breaks_ties;

void set_ordering(int letter); /* for keys that have none of their own */
void add_key(const char *definition);
void add_old_key(const char *start, const char *end); /* +start -end; `end` may be NULL */
void finish_keys(void);
void make_record(struct record *, const char *text, size_t length);
int compare_records(const struct record *, const struct record *);

/* orders.c: these compare the text from a to a_end with that from b to b_end. */
typedef int comparison(const char *a, const char *a_end, const char *b, const char *b_end);
comparison compare_numbers, compare_sizes, compare_floats, compare_months, compare_versions;

/* merge.c */
#define WAYS 6

extern int is_unique;

struct source {
	FILE *file;
	long left; /* lines */
	struct string line;
	struct record record;
};

long merge(struct source *, int count, FILE *to); /* returns the number of lines written */
FILE *start_run(void);
void end_run(long lines);
int has_runs(void);
void reduce_runs(void); /* until one merge can finish the job */
void merge_runs(FILE *to);

#endif
