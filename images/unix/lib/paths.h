/* Path names, directories and trees. Every `char *` returned is the caller's to free. */
#ifndef PATHS_H
#define PATHS_H

#include <stddef.h>
#include <sys/stat.h>

#define SAME_FILE(a, b) ((a)->st_ino == (b)->st_ino && (a)->st_dev == (b)->st_dev)

char *join_path(const char *directory, const char *name);
char *base_name(const char *path);      /* as basename(1) prints it */
char *directory_name(const char *path); /* as dirname(1) prints it */
char *absolute_path(const char *path);  /* without "." and ".."; or NULL and errno */
int is_directory(const char *path);
int is_dots(const char *name); /* "." or ".." */

/* The names in a directory but "." and "..", sorted and ended by NULL; or NULL and errno. */
char **list_directory(const char *path);
void free_names(char **names);
int is_empty_directory(const char *path);

struct visit {
	const char *path;  /* for people */
	const char *reach; /* for system calls: the way from the working directory */
	const char *name;  /* the end of the path; all of it at the top */
	struct stat status;
	int depth; /* 0 at the top */
	struct visit *parent;
	long total; /* starts as 0, for the caller's use */
};

/*
 * Visits `path` and all below it in the order of names, without following symbolic links.
 * `enter` comes first: if it returns false, neither the file's contents nor `leave` follow.
 * Either may be NULL. What cannot be read is complained of. Where paths grow too long for the
 * system, the working directory changes for a while.
 */
void walk_tree(const char *path, int (*enter)(struct visit *), void (*leave)(struct visit *));

/* The same for callers with relative paths of their own. Files too deep to name are complained of. */
void walk_tree_in_place(const char *path, int (*enter)(struct visit *), void (*leave)(struct visit *));

#endif
