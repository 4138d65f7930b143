#include "command.h"
#include <errno.h>
#include <unistd.h>

int write_all(int fd, const void *bytes, size_t length)
{
	const char *next = bytes;

	while (length > 0) {
		ssize_t written = write(fd, next, length);

		if (written == -1 && errno == EINTR)
			continue;
		if (written == 0)
			errno = ENOSPC;
		if (written == 0 || written == -1)
			return 0;
		next += (size_t)written;
		length -= (size_t)written;
	}
	return 1;
}
