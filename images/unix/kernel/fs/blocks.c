// Allocating blocks, and the tree that holds a file's.
#include "fs.h"

#define POINTERS (BLOCK_SIZE / sizeof(uint))
#define POINTER_BITS 8
#define MOST_FOR_ROOT 256

// Numbers from the disk are not trusted.
#define IS_DATA_BLOCK(fs, block) ((block) >= (fs)->shape.data_start && (block) < (fs)->shape.blocks)

// The last blocks are kept for root, who can then still log in and change passwords.
static int check_space(struct filesystem *fs, uint count)
{
	if (!is_root())
		count += MIN(fs->shape.blocks / 128, MOST_FOR_ROOT);
	if (SUPER(fs)->free_blocks < count && commit_would_free())
		commit();
	return SUPER(fs)->free_blocks < count ? -ENOSPC : 0;
}

// Sets the first clear bit from `bit` on, and returns its number, or `end` if there is none.
static uint claim_bit(uint *words, uint bit, uint end)
{
	while (bit < end) {
		uint *word = &words[bit / 32], mask = 1U << bit % 32;

		if (!(*word & mask)) {
			*word |= mask;
			return bit;
		}
		bit = *word == ~0U ? (bit | 31) + 1 : bit + 1;
	}
	return end;
}

// Returns the lowest free block, which now holds zeros.
static int allocate_block(struct filesystem *fs)
{
	while (fs->block_hint < fs->shape.blocks) {
		uint base = fs->block_hint & ~(BITS_PER_BLOCK - 1), end = MIN(fs->shape.blocks - base, BITS_PER_BLOCK);
		struct buffer *bitmap = read_block(fs, fs->shape.bitmap_start + base / BITS_PER_BLOCK);

		if (bitmap == NULL)
			return -EIO;
		uint bit = claim_bit((uint *)bitmap->data, fs->block_hint - base, end);
		fs->block_hint = base + bit;
		if (bit < end) {
			finish_change(fs, bitmap, RANK_DATA);
			SUPER(fs)->free_blocks--;
			mark_changed(fs->super_buffer, RANK_DATA);
			finish_change(fs, new_block(fs, base + bit), RANK_DATA);
			return base + bit;
		}
		release_buffer(bitmap);
	}
	return -ENOSPC;
}

static void free_block(struct filesystem *fs, uint block)
{
	struct buffer *bitmap = read_block(fs, fs->shape.bitmap_start + block / BITS_PER_BLOCK);

	if (bitmap == NULL)
		return;
	uchar *byte = &bitmap->data[block % BITS_PER_BLOCK / 8], mask = 1 << block % 8;
	if (*byte & mask)
		SUPER(fs)->free_blocks++;
	*byte &= ~mask;
	finish_change(fs, bitmap, RANK_DATA);
	mark_changed(fs->super_buffer, RANK_DATA);
	fs->block_hint = MIN(fs->block_hint, block);
}

static void free_branch(struct filesystem *fs, uint block, int depth)
{
	struct buffer *buffer;

	if (!IS_DATA_BLOCK(fs, block))
		return;
	if (depth > 0 && (buffer = read_block(fs, block)) != NULL) {
		uint *pointers = (uint *)buffer->data;

		for (uint i = 0; i < POINTERS; i++)
			if (pointers[i] != 0)
				free_branch(fs, pointers[i], depth - 1);
		release_buffer(buffer);
		serve_interrupts(false);
	}
	free_block(fs, block);
}

void free_tree(struct filesystem *fs, const struct block_tree *tree)
{
	for (int i = 0; i < DIRECT_BLOCKS + INDIRECT_LEVELS; i++)
		free_branch(fs, tree->roots[i], i < DIRECT_BLOCKS ? 0 : i - DIRECT_BLOCKS + 1);
}

// Reads a pointer that has `depth` levels under it, or makes it if it is missing and wanted.
// There must be room for all those levels, so that a full disk leaves no empty branch.
static int follow(struct filesystem *fs, uint *pointer, int depth, bool allocating)
{
	if (*pointer != 0)
		return IS_DATA_BLOCK(fs, *pointer) ? (int)*pointer : -EIO;
	if (!allocating)
		return 0;
	TRY(check_space(fs, depth + 1));
	int block = allocate_block(fs);
	if (block > 0)
		*pointer = block;
	return block;
}

// The block that holds part of a file, or 0 for a hole. Whoever allocates must store the inode.
int map_block(struct inode *inode, uint index, bool allocating)
{
	struct filesystem *fs = inode->fs;
	int depth = 0;

	if (index < DIRECT_BLOCKS)
		return follow(fs, &inode->stored.tree.roots[index], 0, allocating);
	index -= DIRECT_BLOCKS;
	for (uint reach = POINTERS; depth++, index >= reach; reach *= POINTERS)
		index -= reach;

	int block = follow(fs, &inode->stored.tree.roots[DIRECT_BLOCKS + depth - 1], depth, allocating);
	while (block > 0 && depth-- > 0) {
		struct buffer *buffer = read_block(fs, block);

		if (buffer == NULL)
			return -EIO;
		uint *pointer = (uint *)buffer->data + (index >> depth * POINTER_BITS) % POINTERS, before = *pointer;
		block = follow(fs, pointer, depth, allocating);
		if (*pointer != before)
			finish_change(fs, buffer, RANK_INDIRECT);
		else
			release_buffer(buffer);
	}
	return block;
}
