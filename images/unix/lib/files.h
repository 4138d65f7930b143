/* Copying, replacing and removing files. What returns a truth has complained if it is false. */
#ifndef FILES_H
#define FILES_H

#include <sys/stat.h>

/* Large enough to spare system calls, and small enough for a PDP-11. */
#define TRANSFER_SIZE (sizeof(int) == 2 ? 4096 : 32768)

/* transfer.c */

int copy_data(int from, const char *from_name, int to, const char *to_name);

/* At most `length` bytes. Gives how many, or complains and gives -1. */
long copy_part(int from, const char *from_name, int to, const char *to_name, long length);

/* Sets the owner if that is allowed, the mode and the times. Set-id bits need their owner. */
int set_status(const char *path, const struct stat *);

/* draft.c: a new file that takes another's name only once it is whole. One at a time; a signal removes it. */

int open_draft(const char *target, unsigned mode); /* a descriptor, or -1 and errno */
const char *name_draft(const char *target);         /* for the caller to make; or NULL and errno */
const char *draft_name(void);
int install_draft(const char *target);
void discard_draft(void);

/* copy.c */

struct copying {
	int is_recursive;
	int preserves;	 /* owner, mode and times */
	int keeps_links; /* two names of one file stay so */
	int replaces;	 /* a target gives way, rather than being written */
	int is_forced;	 /* it does so if it cannot be opened */
	int is_verbose;
	int (*may_overwrite)(const char *target, const struct stat *from, const struct stat *old);
};

int copy_tree(const char *source, const char *target, const struct copying *);

/* targets.c: the operands of cp, mv and ln. */

/* With -i, -n and -u, `policy` is that letter. */
extern int overwriting_policy;
int policy_allows(const char *target, const struct stat *from, const struct stat *old);

/* `directory` is that of -t, or NULL. `is_plain` is -T. */
void for_each_source(const char *directory, int is_plain, void (*act)(const char *source, const char *target));

int lies_within(const char *path, const struct stat *directory); /* the path need not exist */

/* parents.c */

int make_parents(const char *path, int is_verbose); /* the directories above it */

#endif
