// Descriptors, and the calls that work on any open file.
#include "file.h"

#define FILES_FOR_ROOT 12
#define CHANGEABLE_FLAGS (O_APPEND | O_NONBLOCK)

static struct file files[OPEN_FILES];

struct file *file_of(uint fd) { return fd < DESCRIPTORS ? current->files[fd] : NULL; }

static int free_descriptor(uint lowest)
{
	for (uint fd = lowest; fd < DESCRIPTORS; fd++)
		if (current->files[fd] == NULL)
			return fd;
	return -EMFILE;
}

// Its file is of no kind as yet, and may be closed as it is.
int new_descriptor(int flags)
{
	struct file *end = files + OPEN_FILES - (is_root() ? 0 : FILES_FOR_ROOT);
	int fd = free_descriptor(0);

	TRY(fd);
	for (struct file *file = files; file < end; file++)
		if (file->references == 0) {
			*file = (struct file){.references = 1, .flags = flags & (O_ACCMODE | CHANGEABLE_FLAGS)};
			current->files[fd] = file;
			return fd;
		}
	return -ENFILE;
}

void close_descriptor(int fd)
{
	struct file *file = current->files[fd];

	current->files[fd] = NULL;
	if (--file->references != 0)
		return;
	if (file->kind != NULL && file->kind->close != NULL)
		file->kind->close(file);
	if (file->inode != NULL)
		release_inode(file->inode);
}

int sys_close(uint fd)
{
	if (file_of(fd) == NULL)
		return -EBADF;
	close_descriptor(fd);
	return 0;
}

static int duplicate(struct file *file, int fd)
{
	TRY(fd);
	file->references++;
	if (current->files[fd] != NULL)
		close_descriptor(fd);
	current->files[fd] = file;
	return fd;
}

int sys_dup2(uint fd, uint copy)
{
	struct file *file = file_of(fd);

	return file == NULL || copy >= DESCRIPTORS ? -EBADF : duplicate(file, copy);
}

int sys_fcntl(uint fd, int request, uint argument)
{
	struct file *file = file_of(fd);

	if (file == NULL)
		return -EBADF;
	switch (request) {
	case F_DUPFD:
		return argument >= DESCRIPTORS ? -EINVAL : duplicate(file, free_descriptor(argument));
	case F_GETFD:
	case F_SETFD:
		return 0;
	case F_GETFL:
		return file->flags;
	case F_SETFL:
		file->flags = (file->flags & ~CHANGEABLE_FLAGS) | (argument & CHANGEABLE_FLAGS);
		return 0;
	}
	return -EINVAL;
}

int sys_dup(uint fd) { return sys_fcntl(fd, F_DUPFD, 0); }

// A failure after some bytes have moved is left for the next call to meet.
static int transfer(uint fd, user_address address, int count, bool reading)
{
	struct file *file = file_of(fd);
	struct io io = {&current->space, address, count};

	if (file == NULL || !(reading ? IS_READABLE(file) : IS_WRITABLE(file)))
		return -EBADF;
	if (count <= 0)
		return count == 0 ? 0 : -EINVAL;
	TRY(check_range(io.space, address, count, reading));
	int result = (reading ? file->kind->read : file->kind->write)(file, &io);
	uint moved = count - io.left;
	if (file->kind->size != NULL)
		file->offset += moved;
	return moved != 0 ? (int)moved : result;
}

int sys_read(uint fd, user_address to, int count) { return transfer(fd, to, count, true); }
int sys_write(uint fd, user_address from, int count) { return transfer(fd, from, count, false); }

int sys_lseek(uint fd, int distance, uint whence)
{
	struct file *file = file_of(fd);

	if (file == NULL)
		return -EBADF;
	if (file->kind->size == NULL)
		return -ESPIPE;
	uint offset = distance + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? file->offset : file->kind->size(file));
	if (whence > SEEK_END || offset > LARGEST_OFFSET)
		return -EINVAL;
	return file->offset = offset;
}

int sys_ioctl(uint fd, int request, user_address argument)
{
	struct file *file = file_of(fd);

	if (file == NULL)
		return -EBADF;
	return file->kind->control == NULL ? -ENOTTY : file->kind->control(file, request, argument);
}

int sys_fstat(uint fd, user_address result)
{
	struct file *file = file_of(fd);
	struct stat s = {.st_mode = S_IFIFO | S_IRUSR | S_IWUSR};

	if (file == NULL)
		return -EBADF;
	if (file->inode != NULL)
		describe_inode(file->inode, &s);
	return copy_out(result, &s, sizeof s);
}
