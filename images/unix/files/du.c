/* du: add up the room that trees take. */
#include "command.h"
#include "links.h"
#include "paths.h"
#include "sizes.h"
#include <limits.h>

static int shows_files, stays_on_disk, deepest = INT_MAX;
static int unit = 'k'; /* or the option b, h or m */
static long grand_total;

static void show(long amount, const char *name)
{
	if (unit == 'h')
		printf("%s\t%s\n", human_size(amount, 1), name);
	else
		printf("%ld\t%s\n", unit == 'm' ? (amount + 1023) / 1024 : amount, name);
}

static int enter(struct visit *file)
{
	const struct stat *status = &file->status;

	if (stays_on_disk && file->parent != NULL && file->parent->status.st_dev != status->st_dev)
		return 0;
	if (S_ISDIR(status->st_mode) ? operand_count > 1 : status->st_nlink > 1 || file->depth == 0) {
		if (remembered_name(status) != NULL)
			return 0;
		remember_name(status, "");
	}
	file->total = unit == 'b' ? status->st_size : blocks_of(status);
	return 1;
}

static void leave(struct visit *file)
{
	if (file->depth == 0 || (file->depth <= deepest && (shows_files || S_ISDIR(file->status.st_mode))))
		show(file->total, file->path);
	*(file->parent == NULL ? &grand_total : &file->parent->total) += file->total;
}

int main(int argc, char **argv)
{
	int option, shows_total = 0;

	start_command("du", argv, "[-abchkmsx] [-d depth] [file...]");
	while ((option = next_option("abcd:hkmsx", "all=a bytes=b total=c max-depth=d human-readable=h summarize=s")) != 0) {
		switch (option) {
		case 'a': shows_files = 1; break;
		case 'c': shows_total = 1; break;
		case 'd': deepest = (int)number_or_die(option_value, 0, INT_MAX); break;
		case 's': deepest = 0; break;
		case 'x': stays_on_disk = 1; break;
		default: unit = option;
		}
	}
	if (operand_count == 0)
		walk_tree(".", enter, leave);
	for (; *operands != NULL; operands++)
		walk_tree(*operands, enter, leave);
	if (shows_total)
		show(grand_total, "total");
	return finish();
}
