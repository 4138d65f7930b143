/* Making the directories that a path needs. */
#include "command.h"
#include "files.h"
#include "modes.h"
#include "paths.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Its owner can go on into it, whatever the mask. */
static int make_parent(const char *path, int is_verbose)
{
	unsigned mask = current_umask();

	if (mkdir(path, 0777) < 0)
		return (errno == EEXIST && is_directory(path)) || complain_about(path);
	if (is_verbose)
		printf("%s: created directory '%s'\n", command_name, path);
	return (mask & 0300) == 0 || chmod(path, (0777 & ~mask) | 0300) == 0 || complain_about(path);
}

int make_parents(const char *path, int is_verbose)
{
	char *parent = directory_name(path);
	int is_there = is_directory(parent) || strcmp(parent, path) == 0 ||
		       (make_parents(parent, is_verbose) && (is_directory(parent) || make_parent(parent, is_verbose)));

	free(parent);
	return is_there;
}
