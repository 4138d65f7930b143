#ifndef LS_H
#define LS_H

#include <stddef.h>
#include <sys/stat.h>

struct entry {
	char *name;
	struct stat status; /* zeros if no option needs it */
};

struct listing {
	const char *directory; /* NULL for the operands */
	struct entry *entries;
	size_t count, capacity;
};

/* Options that exclude each other share a field, which holds the letter given last. */
extern struct options {
	int layout;  /* 1, C, l, m or x */
	int order;   /* S, t, U, or 0 for names */
	int clock;   /* c, u, or 0 for modification */
	int hidden;  /* a, A or 0 */
	int marks;   /* F, p or 0 */
	int is_reversed, is_recursive, lists_directories_as_files;
	int shows_inodes, shows_blocks, hides_owner, hides_group;
	int is_numeric, is_for_humans, hides_controls;
	int width;
} options;

time_t time_of(const struct entry *);
void show_name(const char *name);
void show_listing(const struct listing *);

#endif
