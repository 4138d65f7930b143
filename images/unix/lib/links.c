#include "links.h"
#include "command.h"
#include "paths.h"
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define BUCKETS 128

static struct named_file {
	struct named_file *next;
	unsigned long st_dev, st_ino;
	char *name;
} *buckets[BUCKETS];

const char *remembered_name(const struct stat *status)
{
	struct named_file *file;

	for (file = buckets[status->st_ino % BUCKETS]; file != NULL; file = file->next)
		if (SAME_FILE(file, status))
			return file->name;
	return NULL;
}

void remember_name(const struct stat *status, const char *name)
{
	struct named_file *file = allocate(sizeof *file), **bucket = &buckets[status->st_ino % BUCKETS];

	file->st_dev = status->st_dev;
	file->st_ino = status->st_ino;
	file->name = copy_string(name);
	file->next = *bucket;
	*bucket = file;
}

void forget_names(void)
{
	struct named_file *file;
	int i;

	for (i = 0; i < BUCKETS; i++)
		while ((file = buckets[i]) != NULL) {
			buckets[i] = file->next;
			free(file->name);
			free(file);
		}
}

const char *link_target(const char *path)
{
	static char target[PATH_MAX + 1];
	int length = readlink(path, target, PATH_MAX);

	if (length < 0)
		return NULL;
	target[length] = '\0';
	return target;
}
