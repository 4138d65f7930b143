/* fsck: check filesystems, and mend them. */
#include "command.h"
#include "fsck.h"
#include "messages.h"
#include "mounts.h"
#include "stopping.h"
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/reboot.h>
#include <unistd.h>
#include <ustat.h>

struct superblock super;
int is_repairing;

static int may_repair, is_quiet, trusts_clean_mark, is_silent;
static long problems;
static uint32_t inodes_in_use;

int problem(uint32_t inode, const char *format, ...)
{
	char text[160];
	va_list arguments;

	problems++;
	if (is_silent)
		return 0;
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	if (inode != 0)
		printf("inode %lu: ", (unsigned long)inode);
	put_visibly(text, strlen(text), stdout);
	putchar('\n');
	return is_repairing;
}

static int read_superblock(void)
{
	struct superblock right;
	union block block;

	disk.start = start_after_boot_area();
	if (!can_read_block(0, &block))
		block.super.magic = 0;
	right = super = block.super;
	lay_out(&right);
	if (super.magic != FILESYSTEM_MAGIC)
		complain("%s: holds no filesystem", disk.name);
	else if (memcmp(&right, &super, sizeof super) != 0 || super.inodes == 0 || super.inodes % INODES_PER_BLOCK != 0 ||
		 super.first_data_block >= super.blocks)
		complain("%s: the superblock is damaged", disk.name);
	else if (super.blocks > MOST_BLOCKS - disk.start / BLOCK_SIZE)
		complain("%s: is over 2 GiB, so only p32fs on the host can check it", disk.name);
	else
		return 1;
	return 0;
}

static void check_link_counts(void)
{
	uint32_t number;

	inodes_in_use = 0;
	for (number = ROOT_INODE; number < super.inodes; number++) {
		const struct file *file = &files[number];
		struct disk_inode inode;

		if (file->state == FREE)
			continue;
		inodes_in_use++;
		if (file->links != file->references &&
		    problem(number, "its link count is %u, not %lu", file->links, (unsigned long)file->references)) {
			inode = read_inode(number);
			inode.links = file->references;
			write_inode(number, &inode);
		}
	}
}

static void check_bitmap(void)
{
	const unsigned char *right = claimed;
	union block block;
	uint32_t number;
	int is_wrong = 0;

	for (number = super.first_bitmap_block; number < super.first_data_block; number++, right += BLOCK_SIZE) {
		read_block(number, &block);
		if (memcmp(&block, right, BLOCK_SIZE) == 0)
			continue;
		is_wrong = 1;
		if (is_repairing)
			write_block(number, memcpy(&block, right, BLOCK_SIZE));
	}
	if (is_wrong)
		problem(0, "the map of free blocks is wrong");
}

/* The clean mark comes last of all. */
static void check_totals(void)
{
	struct superblock right;
	union block block;

	right = super;
	right.free_blocks = super.blocks - super.first_data_block - data_blocks;
	right.free_inodes = super.inodes - 1 - inodes_in_use;
	if (right.free_blocks != super.free_blocks || right.free_inodes != super.free_inodes)
		problem(0, "the counts of free blocks and inodes are wrong");
	right.is_clean = 1;
	if (is_repairing && memcmp(&right, &super, sizeof super) != 0) {
		sync_disk();
		read_block(0, &block);
		block.super = right;
		write_block(0, &block);
	}
}

/* Says whether it came to the end. */
static int examine(void)
{
	problems = 0;
	forget_inodes();
	files = reallocate(files, (size_t)super.inodes * sizeof *files);
	if (!survey_files()) {
		if (!is_repairing)
			return 0;
		mend_files();
		if (!survey_files())
			die("%s: the damage cannot be mended", disk.name);
	}
	if (check_names()) {
		/* The blocks of the files that were freed are still claimed. */
		survey_files();
		check_names();
	}
	check_link_counts();
	check_bitmap();
	check_totals();
	return 1;
}

static void check(void)
{
	const char *plural;

	if (!examine()) {
		complain("%s: files are damaged, so the names were not checked; -y mends them", disk.name);
		return;
	}
	if (problems == 0 && is_quiet)
		return;
	plural = problems == 1 ? "" : "s";
	printf("%s: %lu inode%s, %lu data block%s, ", disk.name, (unsigned long)inodes_in_use, inodes_in_use == 1 ? "" : "s",
	       (unsigned long)data_blocks, data_blocks == 1 ? "" : "s");
	printf(problems == 0 ? "clean\n" : is_repairing ? "%ld problem%s mended\n" : "%ld problem%s\n", problems, plural);
	if (problems > 0 && !is_repairing)
		exit_status = 1;
}

/* What the kernel remembers of the root is wrong afterwards, and must never be written. */
static void mend_root_and_restart(void)
{
	end_other_processes();
	sync();
	if (!read_superblock())
		return;
	is_repairing = 1;
	check();
	puts("The root filesystem has changed: restarting.");
	fflush(stdout);
	close(disk.fd);
	reboot(RB_RESTART | RB_NOSYNC);
	die_about("cannot restart");
}

static int is_root_device(int device)
{
	struct stat root;

	return stat("/", &root) == 0 && root.st_dev == (unsigned)device;
}

static void check_mounted(int device)
{
	struct ustat usage;

	if (trusts_clean_mark && ustat(device, &usage) == 0 && usage.f_clean)
		return;
	if (may_repair && !is_root_device(device)) {
		complain("%s: is mounted; umount it first", disk.name);
		return;
	}
	sync();
	if (!read_superblock())
		return;
	is_repairing = 0;
	if (may_repair) {
		is_silent = 1;
		examine();
		is_silent = 0;
		if (problems > 0)
			mend_root_and_restart();
		if (is_quiet)
			return;
	}
	check();
}

static void check_disk(const char *name)
{
	int device;

	disk.name = name;
	if ((disk.fd = open(name, may_repair ? O_RDWR : O_RDONLY)) < 0) {
		complain_about(name);
		return;
	}
	is_repairing = may_repair;
	if ((device = mounted_device()) >= 0)
		check_mounted(device);
	else if (read_superblock() && !(trusts_clean_mark && super.is_clean))
		check();
	close(disk.fd);
}

int main(int argc, char **argv)
{
	int option, answer = 0;

	start_command("fsck", argv, "[-cnqy] [device...]");
	while ((option = next_option("cfnqy", NULL)) != 0) {
		if (option == 'c' || option == 'f')
			trusts_clean_mark = option == 'c';
		else if (option == 'q')
			is_quiet = 1;
		else
			answer = option;
	}
	may_repair = answer == 'y' || (answer == 0 && trusts_clean_mark);
	if (operand_count == 0)
		check_disk(ROOT_DEVICE);
	for (; *operands != NULL; operands++)
		check_disk(*operands);
	return finish();
}
