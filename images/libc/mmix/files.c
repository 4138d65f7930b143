/* Descriptors are the simulator's handles. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum call { FOPEN = 1, FCLOSE, FREAD, FGETS, FGETWS, FWRITE, FPUTS, FPUTWS, FSEEK, FTELL };
enum mode { BINARY_READ = 2, BINARY_WRITE, BINARY_READ_WRITE };

#define HANDLES 256
#define LONGEST_LINE 256 /* that the simulator reads in one go */
#define FAIL(error) (errno = (error), -1)

#define READS 1
#define WRITES 2
#define APPENDS 4
#define WAS_READING 8
#define WAS_WRITING 16

/* The simulator cannot be asked what is open. */
unsigned char __handles[HANDLES] = { READS, WRITES, WRITES };

#define HAS(fd, flags) ((unsigned)(fd) < HANDLES && __handles[fd] & (flags))

long __trap(int call, int handle, long argument);

long __trap_pair(int call, int handle, const void *address, long number)
{
	long pair[2];

	pair[0] = (long)address;
	pair[1] = number;
	return __trap(call, handle, (long)pair);
}

/* The simulator wants a seek between reading and writing. */
void __turn(int fd, int from, int to)
{
	if (__handles[fd] & from)
		__trap(FSEEK, fd, __trap(FTELL, fd, 0));
	__handles[fd] = __handles[fd] & ~from | to;
}

ssize_t read(int fd, void *to, size_t count)
{
	long got;

	if (!HAS(fd, READS))
		return FAIL(EBADF);
	/* A line at a time, because a person may be typing. */
	if (fd == STDIN_FILENO && count > 1) {
		got = __trap_pair(FGETS, fd, to, count < LONGEST_LINE ? count : LONGEST_LINE);
		return got < 0 ? 0 : got;
	}
	__turn(fd, WAS_WRITING, WAS_READING);
	got = count + __trap_pair(FREAD, fd, to, count);
	return got < 0 ? FAIL(EIO) : got;
}

ssize_t write(int fd, const void *from, size_t count)
{
	if (!HAS(fd, WRITES))
		return FAIL(EBADF);
	if (HAS(fd, APPENDS))
		__trap(FSEEK, fd, -1);
	__turn(fd, WAS_READING, WAS_WRITING);
	return __trap_pair(FWRITE, fd, from, count) < 0 ? FAIL(EIO) : count;
}

off_t lseek(int fd, off_t offset, int whence)
{
	off_t now, start = 0;

	if (!HAS(fd, READS | WRITES))
		return FAIL(EBADF);
	if ((now = __trap(FTELL, fd, 0)) < 0)
		return FAIL(ESPIPE);
	if (whence == SEEK_CUR)
		start = now;
	else if (whence == SEEK_END && __trap(FSEEK, fd, -1) == 0)
		start = __trap(FTELL, fd, 0);
	else if (whence != SEEK_SET)
		return FAIL(EINVAL);
	if (start + offset >= 0 && __trap(FSEEK, fd, start + offset) == 0)
		return start + offset;
	__trap(FSEEK, fd, now);
	return FAIL(EINVAL);
}

int close(int fd)
{
	if (!HAS(fd, READS | WRITES))
		return FAIL(EBADF);
	__handles[fd] = 0;
	return __trap(FCLOSE, fd, 0) < 0 ? FAIL(EIO) : 0;
}

int isatty(int fd) { return fd <= STDERR_FILENO && HAS(fd, READS | WRITES) && __trap(FTELL, fd, 0) < 0; }

/*
 * Every mode that can write empties the file. So what is to be kept of the file that `fd` is reading
 * is taken into memory, and written back.
 */
static int reopen_keeping(int fd, const char *path)
{
	long size = __trap(FSEEK, fd, -1) < 0 ? 0 : __trap(FTELL, fd, 0);
	char *kept = malloc(size + 1);
	int error = 0;

	if (kept == NULL)
		return ENOMEM;
	if (size > 0 && (__trap(FSEEK, fd, 0) < 0 || __trap_pair(FREAD, fd, kept, size) < 0))
		error = EIO;
	else if (__trap_pair(FOPEN, fd, path, BINARY_READ_WRITE) < 0)
		error = EACCES;
	else if (size > 0 && (__trap_pair(FWRITE, fd, kept, size) < 0 || __trap(FSEEK, fd, 0) < 0))
		error = EIO;
	free(kept);
	return error;
}

int open(const char *path, int flags, ...)
{
	int fd, error = 0, access = flags & O_ACCMODE, exists;

	/* Opening one of the first three again would close the simulator's own stream. */
	for (fd = STDERR_FILENO + 1; HAS(fd, READS | WRITES); fd++)
		continue;
	if (fd == HANDLES)
		return FAIL(EMFILE);
	exists = __trap_pair(FOPEN, fd, path, BINARY_READ) == 0;
	if (!exists && !(flags & O_CREAT))
		error = ENOENT;
	else if (exists && flags & O_CREAT && flags & O_EXCL)
		error = EEXIST;
	else if (!exists || flags & O_TRUNC)
		error = __trap_pair(FOPEN, fd, path, access == O_WRONLY ? BINARY_WRITE : BINARY_READ_WRITE) < 0 ? EACCES : 0;
	else if (access != O_RDONLY)
		error = reopen_keeping(fd, path);
	if (error != 0) {
		__trap(FCLOSE, fd, 0);
		return FAIL(error);
	}
	__handles[fd] = (access != O_WRONLY ? READS : 0) | (access != O_RDONLY ? WRITES : 0);
	if (flags & O_APPEND)
		__handles[fd] |= APPENDS;
	return fd;
}

int creat(const char *path, int mode) { return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
