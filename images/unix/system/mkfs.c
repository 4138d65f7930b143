/* mkfs: make an empty filesystem. */
#include "command.h"
#include "disk.h"
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LEAST_BLOCKS 64
#define LEAST_INODES 64

static struct superblock super;
static union block block;

/* A device does not tell its size, so its last block is searched for. */
static long measure(void)
{
	long least = 0, most = MOST_BLOCKS;

	while (least < most) {
		long middle = (least + most + 1) / 2;

		if (can_read_block(middle - 1, &block))
			least = middle;
		else
			most = middle - 1;
	}
	return least;
}

static void plan(void)
{
	struct stat status;
	long size = measure(), inodes;

	super.blocks = operand_count > 1 ? number_or_die(operands[1], LEAST_BLOCKS, MOST_BLOCKS) : size;
	if (super.blocks < LEAST_BLOCKS)
		die("%s: is too small for a filesystem", disk.name);
	if ((long)super.blocks > size && (fstat(disk.fd, &status) < 0 || !S_ISREG(status.st_mode)))
		die("%s: has only %ld blocks", disk.name, size);
	inodes = super.blocks / 8 < LEAST_INODES ? LEAST_INODES : super.blocks / 8;
	if (operand_count > 2)
		inodes = number_or_die(operands[2], 1, MOST_BLOCKS);
	super.inodes = (inodes + INODES_PER_BLOCK - 1) / INODES_PER_BLOCK * INODES_PER_BLOCK;
	lay_out(&super);
	if (super.first_data_block + 1 >= super.blocks)
		die("%s: is too small for %ld inodes", disk.name, inodes);
	super.is_clean = 1;
	super.free_blocks = super.blocks - super.first_data_block - 1;
	super.free_inodes = super.inodes - 2;
	memset(&block, 0, sizeof block);
	if ((long)super.blocks > size)
		write_block(super.blocks - 1, &block);
}

static void write_and_clear(uint32_t number)
{
	write_block(number, &block);
	memset(&block, 0, sizeof block);
}

static void write_root(void)
{
	struct disk_inode *root = &block.inodes[ROOT_INODE];

	block.entries[0].inode = block.entries[1].inode = ROOT_INODE;
	strcpy(block.entries[0].name, ".");
	strcpy(block.entries[1].name, "..");
	write_and_clear(super.first_data_block);
	root->mode = S_IFDIR | 0755;
	root->links = 2;
	root->size = 2 * sizeof(struct disk_entry);
	root->modified = root->changed = time(NULL);
	root->addresses[0] = super.first_data_block;
	write_and_clear(super.first_inode_block);
}

/* The superblock is wiped first and written last, so that half a filesystem is never taken for one. */
static void write_filesystem(void)
{
	uint32_t number, used = 0;

	for (number = 0; number < super.first_bitmap_block; number++)
		write_and_clear(number);
	for (; number < super.first_data_block; number++) {
		for (; used <= super.first_data_block && used / BITS_PER_BLOCK == number - super.first_bitmap_block; used++)
			block.bytes[used % BITS_PER_BLOCK / 8] |= 1 << used % 8;
		write_and_clear(number);
	}
	write_root();
	sync_disk();
	block.super = super;
	write_and_clear(0);
	sync_disk();
}

int main(int argc, char **argv)
{
	int is_forced = 0;

	start_command("mkfs", argv, "[-f] device [blocks [inodes]]");
	while (next_option("f", "force=f") != 0)
		is_forced = 1;
	if (operand_count < 1 || operand_count > 3)
		usage();
	disk.name = operands[0];
	if ((disk.fd = open(disk.name, O_RDWR)) < 0)
		die_about(disk.name);
	if (mounted_device() >= 0)
		die("%s: is mounted", disk.name);
	if (!is_forced && start_after_boot_area() != 0)
		die("%s: is a boot card; -f erases it", disk.name);
	if (!is_forced && can_read_block(0, &block) && block.super.magic == FILESYSTEM_MAGIC && block.super.free_inodes + 2 != block.super.inodes)
		die("%s: has files on it; -f erases them", disk.name);
	plan();
	write_filesystem();
	printf("%s: %lu blocks, %lu inodes\n", disk.name, (unsigned long)super.blocks, (unsigned long)super.inodes);
	return finish();
}
