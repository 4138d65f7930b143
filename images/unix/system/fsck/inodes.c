/* The table of inodes, through a cache of one block. */
#include "fsck.h"

struct file *files;

static union block cache;
static uint32_t cached; /* or 0 */

static struct disk_inode *place_of(uint32_t number)
{
	uint32_t block = super.first_inode_block + number / INODES_PER_BLOCK;

	if (cached != block)
		read_block(cached = block, &cache);
	return &cache.inodes[number % INODES_PER_BLOCK];
}

struct disk_inode read_inode(uint32_t number) { return *place_of(number); }

void write_inode(uint32_t number, const struct disk_inode *inode)
{
	*place_of(number) = *inode;
	write_block(cached, &cache);
}

void forget_inodes(void) { cached = 0; }
