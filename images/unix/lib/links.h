/* Noticing a file that is met again under another name. */
#ifndef LINKS_H
#define LINKS_H

#include <sys/stat.h>

const char *remembered_name(const struct stat *); /* or NULL */
void remember_name(const struct stat *, const char *name);
void forget_names(void);

/* Where a symbolic link points, or NULL and errno. The result lasts until the next call. */
const char *link_target(const char *path);

#endif
