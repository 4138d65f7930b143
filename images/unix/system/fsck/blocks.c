/*
 * Which file has which block. One walk finds the damage, and a second, alike in every step, mends
 * it. A block that is claimed twice is copied for each claim, since either may be the true one.
 */
#include "command.h"
#include "fsck.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LARGEST_FILE 0x7FFFFFFFL
#define MOST_REPEATS 4096 /* a block that points to itself could make millions */
#define RESERVE 16	  /* blocks that copies leave free, for mending the directories */

#define HAS(map, block) ((map)[(block) >> 3] >> ((block) & 7) & 1)
#define SET(map, block) ((map)[(block) >> 3] |= 1 << ((block) & 7))

unsigned char *claimed;
uint32_t data_blocks;

static unsigned char *seen, *shared, *kept; /* bitmaps: on this walk; claimed twice; not copied, for want of room */
static uint32_t repeats, lowest_free;
static int is_mending, is_sound;

static struct {
	uint32_t limit, end; /* in blocks: its size, and the end of its last block so far */
	int has_wild, has_excess, has_shared;
} file;

static unsigned char *new_bitmap(unsigned char *old)
{
	free(old);
	return allocate((size_t)(super.first_data_block - super.first_bitmap_block) * BLOCK_SIZE);
}

uint32_t allocate_block(void)
{
	while (lowest_free < super.blocks && HAS(claimed, lowest_free))
		lowest_free++;
	if (lowest_free == super.blocks)
		return 0;
	SET(claimed, lowest_free);
	data_blocks++;
	return lowest_free;
}

static int admit(uint32_t block, int is_excess)
{
	if (block < super.first_data_block || block >= super.blocks) {
		file.has_wild = 1;
		return 0;
	}
	if (is_excess) {
		file.has_excess = 1;
		return 0;
	}
	if (!HAS(seen, block)) {
		SET(seen, block);
		data_blocks += !is_mending;
		return 1;
	}
	file.has_shared = 1;
	if (repeats == MOST_REPEATS)
		return 0;
	repeats++;
	SET(shared, block);
	return 1;
}

static uint32_t block_of_its_own(uint32_t block)
{
	if (!is_mending || !HAS(shared, block))
		return block;
	if (super.blocks - super.first_data_block - data_blocks > RESERVE)
		return allocate_block();
	if (HAS(kept, block))
		return 0;
	SET(kept, block);
	return block;
}

/* What an address should be. `first` is the index in the file of the first block below it. */
static uint32_t walk_address(uint32_t old, int depth, uint32_t first)
{
	uint32_t own = admit(old, depth == 0 && first >= file.limit) ? block_of_its_own(old) : 0;
	int i, is_changed = own != old;
	union block block;

	if (own != 0 && depth == 0)
		file.end = first + 1;
	if (own == 0 || (depth == 0 && !is_changed))
		return own;
	read_block(old, &block);
	for (i = 0; depth > 0 && i < ADDRESSES_PER_BLOCK; i++, first += SPAN_OF(depth - 1)) {
		uint32_t below = block.addresses[i];

		if (below != 0 && (block.addresses[i] = walk_address(below, depth - 1, first)) != below)
			is_changed = 1;
	}
	if (is_changed && is_mending)
		write_block(own, &block);
	return own;
}

static void fault(uint32_t number, const char *text)
{
	if (!is_mending)
		problem(number, "%s", text);
	is_sound = 0;
}

static void settle_kind(uint32_t number, struct disk_inode *inode)
{
	unsigned mode = inode->mode;

	if (number == ROOT_INODE && !S_ISDIR(mode)) {
		fault(number, "the root is not a directory");
		inode->mode = S_IFDIR | 0755;
	} else if (!S_ISREG(mode) && !S_ISDIR(mode) && !S_ISCHR(mode) && !S_ISBLK(mode) && !S_ISFIFO(mode)) {
		fault(number, "is of no known kind");
		inode->mode = S_IFREG | 0600;
	}
	if (S_ISDIR(inode->mode) && inode->size <= LARGEST_FILE && inode->size % sizeof(struct disk_entry) != 0) {
		fault(number, "ends in the middle of an entry");
		inode->size += sizeof(struct disk_entry) - inode->size % sizeof(struct disk_entry);
	}
}

static void walk_blocks(uint32_t number, struct disk_inode *inode)
{
	uint32_t first = 0;
	int slot;

	memset(&file, 0, sizeof file);
	file.limit = inode->size > LARGEST_FILE ? LARGEST_FILE / BLOCK_SIZE : (inode->size + BLOCK_SIZE - 1) / BLOCK_SIZE;
	for (slot = 0; slot < ADDRESSES; first += SPAN_OF(DEPTH_OF(slot)), slot++)
		if (inode->addresses[slot] != 0)
			inode->addresses[slot] = walk_address(inode->addresses[slot], DEPTH_OF(slot), first);
	if (file.has_wild)
		fault(number, "has blocks outside the filesystem");
	if (file.has_excess)
		fault(number, "has blocks beyond its size");
	if (file.has_shared)
		fault(number, "has blocks that are already in use");
	if (inode->size > LARGEST_FILE) {
		fault(number, "its size is impossible");
		inode->size = file.end * BLOCK_SIZE;
	}
}

static void walk_files(void)
{
	uint32_t number;

	repeats = 0;
	seen = new_bitmap(NULL);
	memset(files, 0, (size_t)super.inodes * sizeof *files);
	for (number = ROOT_INODE; number < super.inodes; number++) {
		struct disk_inode old, inode;

		inode = read_inode(number);
		if (inode.mode == 0 && number != ROOT_INODE)
			continue;
		old = inode;
		settle_kind(number, &inode);
		if (!S_ISCHR(inode.mode) && !S_ISBLK(inode.mode))
			walk_blocks(number, &inode);
		if (is_mending && memcmp(&old, &inode, sizeof old) != 0)
			write_inode(number, &inode);
		files[number].state = S_ISDIR(inode.mode) ? LOST_DIRECTORY : LOST_FILE;
		files[number].links = inode.links;
	}
}

int survey_files(void)
{
	uint32_t block;

	data_blocks = 0;
	is_sound = 1;
	shared = new_bitmap(shared);
	walk_files();
	free(claimed);
	claimed = seen;
	for (block = 0; block < super.first_data_block; block++)
		SET(claimed, block);
	lowest_free = super.first_data_block;
	return is_sound;
}

void mend_files(void)
{
	kept = new_bitmap(kept);
	is_mending = 1;
	walk_files();
	is_mending = 0;
	free(seen);
}
