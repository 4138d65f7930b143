/* rmdir: remove empty directories. */
#include "command.h"
#include "paths.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int removes_parents, is_verbose;

static void remove_directory(const char *path)
{
	char *parent = directory_name(path);

	if (is_verbose)
		printf("rmdir: removing directory, '%s'\n", path);
	if (rmdir(path) < 0)
		complain_about(path);
	else if (removes_parents && strcmp(parent, ".") != 0 && strcmp(parent, "/") != 0)
		remove_directory(parent);
	free(parent);
}

int main(int argc, char **argv)
{
	int option;

	start_command("rmdir", argv, "[-pv] directory...");
	while ((option = next_option("pv", "parents=p verbose=v")) != 0) {
		removes_parents |= option == 'p';
		is_verbose |= option == 'v';
	}
	if (operand_count == 0)
		usage();
	for (; *operands != NULL; operands++)
		remove_directory(*operands);
	return finish();
}
