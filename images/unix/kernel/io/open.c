// Opening a file by its name.
#include "file.h"

static int read_plain(struct file *file, struct io *io) { return read_inode(file->inode, file->offset, io); }
static uint plain_size(struct file *file) { return file->inode->stored.size; }

static int write_plain(struct file *file, struct io *io)
{
	if (file->flags & O_APPEND)
		file->offset = plain_size(file);
	return write_inode(file->inode, file->offset, io);
}

static const struct file_kind plain = {read_plain, write_plain, plain_size};

static int check_existing(struct file *file, struct inode *inode, int flags)
{
	if ((flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL))
		return -EEXIST;
	if (IS_DIRECTORY(inode) && IS_WRITABLE(file))
		return -EISDIR;
	return check_access(inode, (IS_READABLE(file) ? R_OK : 0) | (IS_WRITABLE(file) ? W_OK : 0));
}

static int open_at(struct place *place, struct file *file, int flags, int mode)
{
	bool exists = place->inode != NULL;

	if (exists)
		TRY(check_existing(file, place->inode, flags));
	else
		TRY(flags & O_CREAT ? create_at(place, S_IFREG | (mode & 07777), 0) : -ENOENT);
	file->inode = hold_inode(place->inode);
	if (IS_DEVICE(file->inode))
		return open_device(file);
	if (!S_ISREG(file->inode->stored.mode) && !IS_DIRECTORY(file->inode))
		return -ENXIO;
	if (exists && flags & O_TRUNC && IS_WRITABLE(file))
		truncate_inode(file->inode);
	file->kind = &plain;
	return 0;
}

int sys_open(user_address path, int flags, int mode)
{
	struct place place;

	if ((flags & O_ACCMODE) == O_ACCMODE)
		return -EINVAL;
	int fd = new_descriptor(flags);
	TRY(fd);
	int result = find_place(path, &place);
	if (result == 0)
		result = leave_place(&place, open_at(&place, file_of(fd), flags, mode));
	if (result == 0)
		return fd;
	close_descriptor(fd);
	return result;
}

int sys_creat(user_address path, int mode) { return sys_open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
