/* df: show how full the filesystems are. */
#include "command.h"
#include "mounts.h"
#include "sizes.h"
#include <ustat.h>

static int counts_inodes, is_for_humans;

static void show_amount(long amount)
{
	if (is_for_humans)
		printf(" %9s", human_size(amount, !counts_inodes));
	else
		printf(" %9ld", amount);
}

/* Rounded up, and without overflow. */
static long percentage(long part, long whole)
{
	for (; whole > 20000000L; whole /= 2)
		part /= 2;
	return whole == 0 ? 0 : (100 * part + whole - 1) / whole;
}

static void show(const char *special, const char *directory, unsigned device)
{
	struct ustat disk;
	long all, unused;

	if (ustat(device, &disk) < 0) {
		complain_about(special);
		return;
	}
	all = counts_inodes ? disk.f_inodes : disk.f_blocks;
	unused = counts_inodes ? disk.f_tinode : disk.f_tfree;
	printf("%-14s", special);
	show_amount(all);
	show_amount(all - unused);
	show_amount(unused);
	printf(" %3ld%% %s\n", percentage(all - unused, all), directory);
}

static void show_holder(const char *path, const struct mounted *entry)
{
	struct stat status;
	unsigned device;

	if (stat(path, &status) < 0) {
		complain_about(path);
		return;
	}
	device = S_ISBLK(status.st_mode) ? status.st_rdev : status.st_dev;
	while (entry != NULL && entry->device != device)
		entry = entry->next;
	if (entry != NULL)
		show(entry->special, entry->directory, device);
	else if (S_ISBLK(status.st_mode))
		complain("%s: is not mounted", path);
	else
		show("-", path, device);
}

int main(int argc, char **argv)
{
	const struct mounted *mounts = read_mounts(), *entry;
	const char *measure;
	int option;

	start_command("df", argv, "[-hikP] [file...]");
	while ((option = next_option("hikP", "human-readable=h inodes=i")) != 0) {
		counts_inodes |= option == 'i';
		is_for_humans |= option == 'h';
	}
	measure = counts_inodes ? "Inodes" : is_for_humans ? "Size" : "1K-blocks";
	printf("%-14s %9s %9s %9s Use%% Mounted on\n", "Filesystem", measure, "Used", "Available");
	for (entry = mounts; operand_count == 0 && entry != NULL; entry = entry->next)
		show(entry->special, entry->directory, entry->device);
	for (; *operands != NULL; operands++)
		show_holder(*operands, mounts);
	return finish();
}
