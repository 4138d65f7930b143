/* Directories are read whole and closed, so depth costs no descriptors and changes do no harm. */
#include "command.h"
#include "paths.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* Leaves room for one more name in the 255 bytes that a system call takes. */
#define LONGEST_REACH 180

/* On the heap, since a tree may be deeper than the stack. */
struct level {
	struct visit file;
	size_t length; /* of its path */
	char **names, **next;
	struct level *above;
	struct level *base; /* where `reach` starts; NULL for the directory where the walk began */
};

struct walk {
	int (*enter)(struct visit *);
	void (*leave)(struct visit *);
	int may_move;
	struct string path;
	struct level *base; /* the working directory, in the same way */
	char *start;
};

static void locate(struct level *level, struct walk *walk)
{
	const char *reach;

	string_cut(&walk->path, level->length);
	level->file.path = reach = walk->path.text;
	if (level->base != NULL) {
		reach += level->base->length;
		reach += *reach == '/';
	}
	level->file.reach = reach;
}

static void open_directory(struct level *level, struct walk *walk)
{
	const struct visit *directory = &level->file, *above;

	for (above = directory->parent; above != NULL; above = above->parent)
		if (SAME_FILE(&above->status, &directory->status)) {
			complain("%s: is inside itself", directory->path);
			return;
		}
	if ((level->next = level->names = list_directory(directory->reach)) == NULL) {
		complain_about(directory->path);
	} else if (walk->may_move && strlen(directory->reach) > LONGEST_REACH) {
		if (walk->start == NULL)
			walk->start = absolute_path(".");
		if (walk->start != NULL && chdir(directory->reach) == 0)
			walk->base = level;
	}
}

/* Someone may have moved the tree meanwhile, and then ".." leads to files that are not ours to touch. */
static int move_back(const struct level *level, struct walk *walk)
{
	struct stat here;
	int depth = level->file.depth;

	if ((walk->base = level->base) == NULL)
		return chdir(walk->start) == 0;
	while (depth > walk->base->file.depth && chdir("..") == 0)
		depth--;
	return stat(".", &here) == 0 && SAME_FILE(&here, &walk->base->file.status);
}

/* Gives the level to go on with: the new one, or `above` if there is no more to do here. */
static struct level *enter_file(const char *name, struct level *above, struct walk *walk)
{
	struct level *level = allocate(sizeof *level);
	struct visit *file = &level->file;

	if (above != NULL) {
		string_cut(&walk->path, above->length);
		if (walk->path.text[above->length - 1] != '/')
			string_add_char(&walk->path, '/');
		file->parent = &above->file;
		file->depth = above->file.depth + 1;
	}
	string_add(&walk->path, file->name = name);
	level->length = walk->path.length;
	level->above = above;
	level->base = walk->base;
	locate(level, walk);
	if ((lstat(file->reach, &file->status) < 0 && !complain_about(file->path)) ||
	    (walk->enter != NULL && !walk->enter(file))) {
		free(level);
		return above;
	}
	if (S_ISDIR(file->status.st_mode))
		open_directory(level, walk);
	return level;
}

static struct level *leave_file(struct level *level, struct walk *walk)
{
	struct level *above = level->above;

	locate(level, walk);
	if (walk->base == level && !move_back(level, walk))
		die("%s: there is no way back from it", level->file.path);
	if (level->names != NULL)
		free_names(level->names);
	if (walk->leave != NULL)
		walk->leave(&level->file);
	free(level);
	return above;
}

static void start_walk(const char *path, int (*enter)(struct visit *), void (*leave)(struct visit *), int may_move)
{
	struct walk walk = {0};
	struct level *level;

	walk.enter = enter;
	walk.leave = leave;
	walk.may_move = may_move;
	level = enter_file(path, NULL, &walk);
	while (level != NULL)
		if (level->next != NULL && *level->next != NULL)
			level = enter_file(*level->next++, level, &walk);
		else
			level = leave_file(level, &walk);
	string_free(&walk.path);
	free(walk.start);
}

void walk_tree(const char *path, int (*enter)(struct visit *), void (*leave)(struct visit *))
{
	start_walk(path, enter, leave, 1);
}

void walk_tree_in_place(const char *path, int (*enter)(struct visit *), void (*leave)(struct visit *))
{
	start_walk(path, enter, leave, 0);
}
