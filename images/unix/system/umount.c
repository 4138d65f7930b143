/* umount: detach filesystems. */
#include "command.h"
#include "mounts.h"
#include "paths.h"
#include <errno.h>
#include <string.h>
#include <sys/mount.h>

static int has_detached;

static void detach(const char *special, const char *name)
{
	if (umount(special) == 0)
		has_detached = 1;
	else
		complain("%s: %s", name, errno == EINVAL || errno == ENOTBLK ? "is not mounted" : strerror(errno));
}

/* A later one may be mounted on an earlier. */
static void detach_all(const struct mounted *entry)
{
	if (entry != NULL) {
		detach_all(entry->next);
		detach(entry->special, entry->directory);
	}
}

static const char *special_of(const char *name, const struct mounted *entry)
{
	struct stat named, top;

	for (; entry != NULL && stat(name, &named) == 0; entry = entry->next)
		if (stat(entry->directory, &top) == 0 && SAME_FILE(&named, &top))
			return entry->special;
	return name;
}

int main(int argc, char **argv)
{
	const struct mounted *mounts = read_mounts();
	int takes_all = 0;

	start_command("umount", argv, "-a | device... | directory...");
	while (next_option("a", "all=a") != 0)
		takes_all = 1;
	if (takes_all == (operand_count > 0))
		usage();
	if (takes_all)
		detach_all(mounts->next);
	for (; *operands != NULL; operands++)
		detach(special_of(*operands, mounts), *operands);
	if (has_detached)
		write_mounts(read_mounts());
	return finish();
}
