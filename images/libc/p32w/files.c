#include "call.h"
#include <dirent.h>
#include <fcntl.h>
#include <sgtty.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The body of a function whose third argument is optional. */
#define WITH_THIRD(name, first, second) \
	va_list rest; \
	va_start(rest, second); \
	return CALL(name, first, second, va_arg(rest, long))

int open(const char *path, int flags, ...) { WITH_THIRD(open, path, flags); }
int fcntl(int fd, int request, ...) { WITH_THIRD(fcntl, fd, request); }
int ioctl(int fd, int request, ...) { WITH_THIRD(ioctl, fd, request); }

int isatty(int fd)
{
	struct sgttyb modes;

	return gtty(fd, &modes) == 0;
}

/* Directories have a call of their own. The original kernel lacks it, and there they must be copied. */
int rename(const char *from, const char *to)
{
	int result = CALL(rename, from, to, 0);

	if (result == 0 || errno != EISDIR)
		return result;
	result = CALL(movedir, from, to, 0);
	return result < 0 && errno == ENOSYS ? FAIL(EXDEV) : result;
}

struct stored_entry {
	ino_t inode;
	char name[28];
};

struct dirent *readdir(DIR *directory)
{
	struct dirent *result = &directory->_entry;
	struct stored_entry *entry;

	do {
		if (directory->_used >= directory->_filled) {
			directory->_used = 0;
			directory->_filled = read(directory->_fd, directory->_block, sizeof directory->_block);
			if (directory->_filled <= 0)
				return NULL;
		}
		entry = (struct stored_entry *)(directory->_block + directory->_used);
		directory->_used += sizeof *entry;
	} while (entry->inode == 0);
	result->d_ino = entry->inode;
	memcpy(result->d_name, entry->name, sizeof entry->name);
	result->d_name[sizeof entry->name] = '\0';
	return result;
}
