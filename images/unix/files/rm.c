/* rm: remove files. */
#include "command.h"
#include "paths.h"
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static int is_recursive, removes_empty, is_verbose;
static int manner; /* 'f', 'i' or 0 */

static int is_allowed(const struct visit *file, const char *deed)
{
	if (manner == 'i')
		return confirm("%s %s?", deed, file->path);
	if (manner == 0 && !S_ISLNK(file->status.st_mode) && access(file->reach, W_OK) < 0 && isatty(0))
		return confirm("%s write-protected %s?", deed, file->path);
	return 1;
}

/* A directory's `total` is set when something stays in it, so that only the cause is complained of. */
static int keep(struct visit *file)
{
	if (file->parent != NULL)
		file->parent->total = 1;
	return 0;
}

static void remove_file(struct visit *file)
{
	int is_plain = !S_ISDIR(file->status.st_mode);

	if (file->total || ((is_plain || manner == 'i') && !is_allowed(file, "remove"))) {
		keep(file);
	} else if ((is_plain ? unlink(file->reach) : rmdir(file->reach)) < 0) {
		complain_about(file->path);
		keep(file);
	} else if (is_verbose) {
		printf(is_plain ? "removed '%s'\n" : "removed directory '%s'\n", file->path);
	}
}

static int enter(struct visit *file)
{
	if (!S_ISDIR(file->status.st_mode))
		return 1;
	if (is_recursive)
		return is_allowed(file, "descend into") || keep(file);
	if (removes_empty)
		remove_file(file);
	else
		complain("%s: is a directory; -r removes it", file->path);
	return 0;
}

static void remove_operand(const char *path)
{
	char *name = base_name(path);
	struct stat status, root;

	if (lstat(path, &status) < 0) {
		if (manner != 'f' || (errno != ENOENT && errno != ENOTDIR))
			complain_about(path);
	} else if (is_dots(name) || (stat("/", &root) == 0 && SAME_FILE(&status, &root))) {
		complain("%s: is never removed", path);
	} else {
		walk_tree(path, enter, remove_file);
	}
	free(name);
}

int main(int argc, char **argv)
{
	int option;

	start_command("rm", argv, "[-dfiRrv] file...");
	while ((option = next_option("dfiRrv", "dir=d force=f interactive=i recursive=r verbose=v")) != 0) {
		is_recursive |= option == 'r' || option == 'R';
		removes_empty |= option == 'd';
		is_verbose |= option == 'v';
		if (option == 'f' || option == 'i')
			manner = option;
	}
	if (operand_count == 0 && manner != 'f')
		usage();
	for (; *operands != NULL; operands++)
		remove_operand(*operands);
	return finish();
}
