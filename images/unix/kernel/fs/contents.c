// Reading and writing the bytes of a file.
#include "fs.h"

#define LEFT_IN_BLOCK(offset) (BLOCK_SIZE - (offset) % BLOCK_SIZE)

int read_inode(struct inode *inode, uint offset, struct io *io)
{
	static uint hole[BLOCK_SIZE / sizeof(uint)];

	while (io->left != 0 && offset < inode->stored.size) {
		uint part = MIN(MIN(io->left, inode->stored.size - offset), LEFT_IN_BLOCK(offset));
		int block = map_block(inode, offset / BLOCK_SIZE, false);
		struct buffer *buffer;

		TRY(block);
		if (block == 0) {
			io_deliver(io, hole, part);
		} else if ((buffer = read_block(inode->fs, block)) != NULL) {
			io_deliver(io, buffer->data + offset % BLOCK_SIZE, part);
			release_buffer(buffer);
		} else {
			return -EIO;
		}
		offset += part;
		if (io->left != 0)
			serve_interrupts(false);
	}
	return 0;
}

static int write_blocks(struct inode *inode, uint offset, struct io *io)
{
	while (io->left != 0) {
		if (offset >= LARGEST_OFFSET)
			return -EFBIG;
		uint part = MIN(MIN(io->left, LARGEST_OFFSET - offset), LEFT_IN_BLOCK(offset));
		int block = map_block(inode, offset / BLOCK_SIZE, true);

		TRY(block);
		struct buffer *buffer = read_block(inode->fs, block);
		if (buffer == NULL)
			return -EIO;
		io_fetch(io, buffer->data + offset % BLOCK_SIZE, part);
		finish_change(inode->fs, buffer, RANK_DATA);
		offset += part;
		if (offset > inode->stored.size)
			inode->stored.size = offset;
		if (io->left != 0)
			serve_interrupts(false);
	}
	return 0;
}

int write_inode(struct inode *inode, uint offset, struct io *io)
{
	forget_program(inode);
	// A program that has been tampered with must lose its privileges, and on the disk first.
	if (inode->stored.mode & (S_ISUID | S_ISGID) && !is_root()) {
		inode->stored.mode &= ~(S_ISUID | S_ISGID);
		store_inode(inode);
		write_changed();
	}
	int result = write_blocks(inode, offset, io);
	mark_modified(inode);
	return result;
}
