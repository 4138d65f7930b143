/* Directories are read whole and closed, so depth costs no descriptors and changes do no harm. */
#include "command.h"
#include "paths.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

char **list_directory(const char *path)
{
	DIR *directory = opendir(path);
	struct dirent *entry;
	char **names = NULL;
	size_t count = 0, capacity = 0;

	if (directory == NULL)
		return NULL;
	for (;;) {
		names = make_room(names, count, &capacity, sizeof *names);
		if ((entry = readdir(directory)) == NULL)
			break;
		if (!is_dots(entry->d_name))
			names[count++] = copy_string(entry->d_name);
	}
	closedir(directory);
	names[count] = NULL;
	qsort(names, count, sizeof *names, compare_names);
	return names;
}

void free_names(char **names)
{
	char **name;

	for (name = names; *name != NULL; name++)
		free(*name);
	free(names);
}

int is_empty_directory(const char *path)
{
	DIR *directory = opendir(path);
	struct dirent *entry;

	if (directory == NULL)
		return 0;
	while ((entry = readdir(directory)) != NULL && is_dots(entry->d_name))
		continue;
	closedir(directory);
	return entry == NULL;
}

struct visitor {
	int (*enter)(struct visit *);
	void (*leave)(struct visit *);
};

static void visit_file(const char *path, const char *name, struct visit *parent, const struct visitor *);

static void visit_contents(struct visit *directory, const struct visitor *visitor)
{
	struct visit *above;
	char **names, **name;

	for (above = directory->parent; above != NULL; above = above->parent)
		if (SAME_FILE(&above->status, &directory->status)) {
			complain("%s: is inside itself", directory->path);
			return;
		}
	if ((names = list_directory(directory->path)) == NULL) {
		complain_about(directory->path);
		return;
	}
	for (name = names; *name != NULL; name++) {
		char *path = join_path(directory->path, *name);

		visit_file(path, *name, directory, visitor);
		free(path);
	}
	free_names(names);
}

static void visit_file(const char *path, const char *name, struct visit *parent, const struct visitor *visitor)
{
	struct visit file;

	file.path = path;
	file.name = name;
	file.parent = parent;
	file.depth = parent == NULL ? 0 : parent->depth + 1;
	file.total = 0;
	if (lstat(path, &file.status) < 0) {
		complain_about(path);
		return;
	}
	if (visitor->enter != NULL && !visitor->enter(&file))
		return;
	if (S_ISDIR(file.status.st_mode))
		visit_contents(&file, visitor);
	if (visitor->leave != NULL)
		visitor->leave(&file);
}

void walk_tree(const char *path, int (*enter)(struct visit *), void (*leave)(struct visit *))
{
	struct visitor visitor;

	visitor.enter = enter;
	visitor.leave = leave;
	visit_file(path, path, NULL, &visitor);
}
