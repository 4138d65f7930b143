#include "disk.h"
#include "command.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <ustat.h>

#define SECTOR_SIZE 512L
#define BOOT_SECTORS 2048
#define RAW_DRIVES 3 /* their major number; that of the same drives' block devices is 0 */

struct disk disk;

static long offset_of(uint32_t number) { return disk.start + (long)number * BLOCK_SIZE; }

int can_read_block(uint32_t number, union block *block)
{
	errno = 0;
	return lseek(disk.fd, offset_of(number), SEEK_SET) >= 0 && read(disk.fd, block, BLOCK_SIZE) == BLOCK_SIZE;
}

void read_block(uint32_t number, union block *block)
{
	if (!can_read_block(number, block))
		die("%s: block %lu: %s", disk.name, (unsigned long)number, errno != 0 ? strerror(errno) : "is past the end");
}

void write_block(uint32_t number, const union block *block)
{
	if (lseek(disk.fd, offset_of(number), SEEK_SET) < 0 || !write_all(disk.fd, block, BLOCK_SIZE))
		die_about(disk.name);
}

/* Closing a block device writes it out. */
void sync_disk(void)
{
	if (close(disk.fd) < 0 || (disk.fd = open(disk.name, O_RDWR)) < 0)
		die_about(disk.name);
}

void lay_out(struct superblock *super)
{
	super->magic = FILESYSTEM_MAGIC;
	super->first_inode_block = 1;
	super->first_bitmap_block = 1 + super->inodes / INODES_PER_BLOCK;
	super->first_data_block = super->first_bitmap_block + (super->blocks + BITS_PER_BLOCK - 1) / BITS_PER_BLOCK;
}

long start_after_boot_area(void)
{
	union block header;
	uint32_t sector;

	if (lseek(disk.fd, 0L, SEEK_SET) < 0 || read(disk.fd, &header, BLOCK_SIZE) < BLOCK_SIZE ||
	    memcmp(header.bytes, "P32B", 4) != 0)
		return 0;
	sector = header.addresses[4];
	return (sector == 0 || sector >= MOST_BLOCKS ? BOOT_SECTORS : sector) * SECTOR_SIZE;
}

int mounted_device(void)
{
	struct ustat usage;
	struct stat status;
	int device = -1;

	if (fstat(disk.fd, &status) < 0)
		die_about(disk.name);
	if (S_ISBLK(status.st_mode))
		device = status.st_rdev;
	if (S_ISCHR(status.st_mode) && major(status.st_rdev) == RAW_DRIVES)
		device = minor(status.st_rdev);
	return device >= 0 && ustat(device, &usage) == 0 ? device : -1;
}
