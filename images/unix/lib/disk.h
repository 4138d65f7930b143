/* The P32W filesystem as it lies on a disk, for fsck and mkfs. An error of the device ends the command. */
#ifndef DISK_H
#define DISK_H

#include <stdint.h>

#define BLOCK_SIZE 1024
#define BITS_PER_BLOCK (8L * BLOCK_SIZE)
#define MOST_BLOCKS 0x200000L /* as far as lseek reaches */
#define FILESYSTEM_MAGIC 0x50333246L
#define ROOT_INODE 1
#define INODES_PER_BLOCK 16
#define DIRECT_ADDRESSES 8
#define ADDRESSES 11
#define ADDRESSES_PER_BLOCK 256
#define NAME_SIZE 28
#define ENTRIES_PER_BLOCK 32

struct superblock {
	uint32_t magic, blocks, inodes;
	uint32_t first_inode_block, first_bitmap_block, first_data_block;
	uint32_t is_clean, free_blocks, free_inodes;
};

struct disk_inode {
	uint16_t mode, links, uid, gid;
	uint32_t size, modified, changed;
	uint32_t addresses[ADDRESSES];
};

struct disk_entry {
	uint32_t inode;
	char name[NAME_SIZE];
};

union block {
	unsigned char bytes[BLOCK_SIZE];
	struct superblock super;
	struct disk_inode inodes[INODES_PER_BLOCK];
	uint32_t addresses[ADDRESSES_PER_BLOCK];
	struct disk_entry entries[ENTRIES_PER_BLOCK];
};

extern struct disk {
	const char *name;
	int fd;
	long start; /* of the filesystem, in bytes */
} disk;

int can_read_block(uint32_t number, union block *); /* reads it, or is false */
void read_block(uint32_t number, union block *);
void write_block(uint32_t number, const union block *);

/* Waits for what has been written. Unlike sync, it leaves alone what the kernel knows of a mounted filesystem. */
void sync_disk(void);

/* Sets the fields that follow from `blocks` and `inodes`. */
void lay_out(struct superblock *);

/* Where the filesystem starts if the disk is a boot card, or else 0. */
long start_after_boot_area(void);

/* The block device that the disk is or is the raw twin of, if a filesystem is mounted from it; or -1. */
int mounted_device(void);

#endif
