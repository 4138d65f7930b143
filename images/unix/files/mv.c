/* mv: rename files, or else copy them and remove the originals. */
#include "command.h"
#include "files.h"
#include "links.h"
#include "paths.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int is_verbose;

/* A directory without write permission can be renamed, so it must be movable too. */
static int open_up(struct visit *file)
{
	if (S_ISDIR(file->status.st_mode) && (file->status.st_mode & 0700) != 0700)
		chmod(file->reach, (file->status.st_mode & 07777) | 0700);
	return 1;
}

static void remove_file(struct visit *file)
{
	if (remove(file->reach) < 0)
		complain_about(file->path);
}

static void remove_tree(const char *path) { walk_tree(path, open_up, remove_file); }

static void take_back(const char *target, const struct stat *old)
{
	if (is_directory(target))
		remove_tree(target);
	if (old != NULL && mkdir(target, 0700) == 0)
		set_status(target, old);
}

/* Nothing is removed until the whole copy is on the disk. */
static int move_by_copying(const char *source, const char *target, const struct stat *from, const struct stat *old)
{
	static const struct copying exactly = {1, 1, 1, 1};
	char *parent = directory_name(source);
	int may_leave = access(parent, W_OK) == 0 || complain_about(source);

	free(parent);
	if (!may_leave)
		return 0;
	forget_names();
	if (!copy_tree(source, target, &exactly)) {
		if (S_ISDIR(from->st_mode))
			take_back(target, old);
		return 0;
	}
	sync();
	remove_tree(source);
	return 1;
}

static const char *objection(const char *source, const char *target, const struct stat *from, const struct stat *old)
{
	char *name = base_name(source);
	int is_fixed = is_dots(name) || *name == '/';

	free(name);
	if (is_fixed)
		return "it has no name of its own";
	if (old != NULL && SAME_FILE(from, old))
		return "they are the same file";
	if (old != NULL && S_ISDIR(old->st_mode) != S_ISDIR(from->st_mode))
		return "only one of them is a directory";
	if (S_ISDIR(from->st_mode) && lies_within(target, from))
		return "it would be inside itself";
	if (old != NULL && S_ISDIR(old->st_mode) && !is_empty_directory(target))
		return "that directory is not empty";
	return NULL;
}

static int is_allowed(const char *target, const struct stat *from, const struct stat *old)
{
	if (overwriting_policy == 0 && !S_ISLNK(old->st_mode) && access(target, W_OK) < 0 && isatty(0))
		return confirm("replace write-protected %s?", target);
	return policy_allows(target, from, old);
}

static void move(const char *source, const char *target)
{
	struct stat from, found, *old = lstat(target, &found) == 0 ? &found : NULL;
	const char *reason;

	if (lstat(source, &from) < 0) {
		complain_about(source);
		return;
	}
	if ((reason = objection(source, target, &from, old)) != NULL) {
		complain("cannot move %s to %s: %s", source, target, reason);
		return;
	}
	if (old != NULL && !is_allowed(target, &from, old))
		return;
	if (rename(source, target) < 0) {
		if (errno != EXDEV) {
			complain("cannot move %s to %s: %s", source, target, strerror(errno));
			return;
		}
		if (!move_by_copying(source, target, &from, old))
			return;
	}
	if (is_verbose)
		printf("renamed '%s' -> '%s'\n", source, target);
}

int main(int argc, char **argv)
{
	const char *directory = NULL;
	int option, is_plain = 0;

	start_command("mv", argv, "[-finuTv] [-t directory] source... target");
	while ((option = next_option("fint:Tuv", "force=f interactive=i no-clobber=n target-directory=t update=u "
						 "verbose=v")) != 0) {
		if (option == 't')
			directory = option_value;
		else if (option == 'T')
			is_plain = 1;
		else if (option == 'v')
			is_verbose = 1;
		else
			overwriting_policy = option;
	}
	for_each_source(directory, is_plain, move);
	return finish();
}
