/* mount: attach a filesystem to a directory, or list those that are attached. */
#include "command.h"
#include "mounts.h"
#include "paths.h"
#include <errno.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>
#include <ustat.h>

int main(int argc, char **argv)
{
	struct mounted *mounts = read_mounts(), *last, added = {0};
	struct stat special;
	struct ustat disk;

	start_command("mount", argv, "[device directory]");
	next_option("", NULL);
	if (operand_count == 0) {
		for (; mounts != NULL; mounts = mounts->next)
			printf("%s on %s\n", mounts->special, mounts->directory);
		return finish();
	}
	if (operand_count != 2)
		usage();
	if ((added.special = absolute_path(operands[0])) == NULL || stat(added.special, &special) < 0)
		die_about(operands[0]);
	if ((added.directory = absolute_path(operands[1])) == NULL || access(added.directory, F_OK) < 0)
		die_about(operands[1]);
	if (mount(added.special, added.directory, 0) < 0)
		die("%s on %s: %s", operands[0], operands[1], errno == EINVAL ? "it holds no filesystem" : strerror(errno));
	if (ustat(special.st_rdev, &disk) == 0 && !disk.f_clean)
		fprintf(stderr, "mount: %s was not unmounted cleanly; umount it and run fsck -y\n", operands[0]);
	for (last = mounts; last->next != NULL;)
		last = last->next;
	last->next = &added;
	write_mounts(mounts);
	return finish();
}
