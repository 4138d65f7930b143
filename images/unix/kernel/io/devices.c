// What the entries of /dev lead to, and the devices that need no file of their own.
#include "file.h"
#include "tty.h"

static int read_nothing(struct file *file, struct io *io) { return 0; }

static int swallow(struct file *file, struct io *io)
{
	io->left = 0;
	return 0;
}

static uint memory_size(struct file *file) { return RAM_LIMIT; }

// Reading ends at the first gap.
static int move_memory(struct file *file, struct io *io, bool writing)
{
	for (uint at = file->offset, part; io->left != 0; at += part) {
		if (!is_memory(at) || (writing && at < RAM_START))
			return writing ? -EFAULT : 0;
		part = MIN(io->left, PAGE_SIZE - at % PAGE_SIZE);
		if (writing)
			io_fetch(io, (void *)at, part);
		else
			io_deliver(io, (void *)at, part);
	}
	return 0;
}

static int read_memory(struct file *file, struct io *io) { return move_memory(file, io, false); }
static int write_memory(struct file *file, struct io *io) { return move_memory(file, io, true); }

static int read_port(struct file *file, struct io *io)
{
	while (io->left != 0) {
		uchar byte = INPUT_PORT;

		io_deliver(io, &byte, 1);
	}
	return 0;
}

static int write_port(struct file *file, struct io *io)
{
	for (uchar byte; io->left != 0; OUTPUT_PORT = byte)
		io_fetch(io, &byte, 1);
	return 0;
}

enum { NULL_MINOR, MEMORY_MINOR, PORT_MINOR };

static const struct file_kind simple_kinds[] = {
	[NULL_MINOR] = {read_nothing, swallow},
	[MEMORY_MINOR] = {read_memory, write_memory, memory_size},
	[PORT_MINOR] = {read_port, write_port},
};

static int open_simple(struct file *file, uint minor)
{
	if (minor >= COUNT(simple_kinds))
		return -ENXIO;
	if (minor == MEMORY_MINOR && !is_root())
		return -EPERM;
	file->kind = &simple_kinds[minor];
	return 0;
}

// A privileged program that found 0, 1 or 2 closed would open some file there, and then write its
// messages into that.
int fill_standard_descriptors(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (file_of(fd) == NULL) {
			TRY(new_descriptor(O_RDWR));
			open_simple(file_of(fd), NULL_MINOR);
		}
	return 0;
}

// A disk is seen through the cache, so it always agrees with the filesystem on it.

static uint disk_size(struct file *file)
{
	return MIN(file->volume.sectors, LARGEST_OFFSET / SECTOR_SIZE) * SECTOR_SIZE;
}

static int move_disk(struct file *file, struct io *io, bool writing)
{
	uint size = disk_size(file);

	if (commit_would_free())
		commit();
	for (uint at = file->offset, part; io->left != 0; at += part) {
		if (at >= size)
			return writing ? -ENOSPC : 0;
		uint sector = file->volume.first_sector + at / BLOCK_SIZE * BLOCK_SECTORS;
		struct buffer *buffer = read_sectors(file->volume.drive, sector);
		if (buffer == NULL)
			return -EIO;
		part = MIN(MIN(io->left, size - at), BLOCK_SIZE - at % BLOCK_SIZE);
		if (writing) {
			io_fetch(io, buffer->data + at % BLOCK_SIZE, part);
			mark_changed(buffer, RANK_DATA);
		} else {
			io_deliver(io, buffer->data + at % BLOCK_SIZE, part);
		}
		release_buffer(buffer);
		serve_interrupts(false);
	}
	return 0;
}

static int read_disk(struct file *file, struct io *io) { return move_disk(file, io, false); }

// Writes reach the disk at once, and so in the order that fsck or mkfs chose.
static int write_disk(struct file *file, struct io *io)
{
	struct io before = *io;
	int result = move_disk(file, io, true);

	write_changed();
	if (take_write_error() == 0)
		return result;
	*io = before;
	return -EIO;
}

static void close_disk(struct file *file) { note_examined(file->volume.drive); }

static const struct file_kind disk = {read_disk, write_disk, disk_size, .close = close_disk};

static int open_disk(struct file *file, dev_t device)
{
	TRY(find_volume(device, &file->volume));
	file->kind = &disk;
	return 0;
}

// A whole drive, which for the boot card includes the kernel.
static int open_raw_disk(struct file *file, uint minor)
{
	if (!is_root())
		return -EPERM;
	TRY(open_disk(file, minor));
	file->volume.sectors += file->volume.first_sector;
	file->volume.first_sector = 0;
	return 0;
}

static int (*const character_devices[])(struct file *, uint minor) = {
	[1] = open_terminal,
	[2] = open_simple,
	[3] = open_raw_disk,
	[4] = open_own_terminal,
	[6] = open_pty_master,
};

int open_device(struct file *file)
{
	dev_t device = DEVICE_OF(file->inode);
	uint driver = major(device);

	if (S_ISBLK(file->inode->stored.mode))
		return open_disk(file, device);
	if (driver >= COUNT(character_devices) || character_devices[driver] == NULL)
		return -ENXIO;
	return character_devices[driver](file, minor(device));
}
