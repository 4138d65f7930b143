/* Writing to streams. */
#include "internal.h"
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static unsigned char output_buffer[BUFSIZ];

FILE __stdout = { output_buffer, 0, 0, output_buffer, BUFSIZ, MAY_WRITE | UNDECIDED, 1, NULL, 0 };
FILE __stderr = { &__stderr._byte, 0, 0, &__stderr._byte, 1, MAY_WRITE | _IONBF, 2, NULL, 0 };
FILE *__streams = NULL;

static int write_all(FILE *f, const char *bytes, size_t count)
{
	while (count != 0) {
		int written = write(f->_fd, bytes, count > INT_MAX ? INT_MAX : count);

		if (written <= 0) {
			f->_flags |= _IOERR;
			return EOF;
		}
		bytes += written;
		count -= written;
	}
	return 0;
}

/* Writes out what is waiting, and leaves the stream ready for either direction. */
int __drain(FILE *f)
{
	size_t count = f->_next - f->_buffer;

	if (!(f->_flags & WRITING))
		return 0;
	f->_flags &= ~WRITING;
	f->_next = f->_buffer;
	f->_room = 0;
	return write_all(f, (char *)f->_buffer, count);
}

static void drain_all(void)
{
	FILE *f;

	for (f = __streams; f != NULL; f = f->_link)
		__drain(f);
}

static int start_writing(FILE *f)
{
	int saved = errno;

	if (!(f->_flags & MAY_WRITE)) {
		f->_flags |= _IOERR;
		errno = EBADF;
		return EOF;
	}
	/* A system that cannot tell may well have nothing but a terminal. */
	if (f->_flags & UNDECIDED && (isatty(f->_fd) || errno == ENOSYS))
		f->_flags |= _IOLBF;
	errno = saved;
	if (!(f->_flags & LISTED)) {
		f->_link = __streams;
		__streams = f;
		__flush_hook = drain_all;
	}
	f->_flags = (f->_flags & ~UNDECIDED) | LISTED | WRITING;
	f->_next = f->_buffer;
	f->_unread = 0;
	return 0;
}

/* Returns 0 or EOF. Only a fully buffered stream has `_room`, so others always come the long way. */
int __put(FILE *f, const char *bytes, size_t count)
{
	int room = f->_room, ends_line = 0;
	unsigned char *to = f->_next;

	if (f->_flags & IN_MEMORY && (room < 0 || count > (size_t)room))
		count = room < 0 ? 0 : room;
	if (count == 0)
		return 0;
	if (room > 0 && count <= (size_t)room) {
		f->_room -= count;
		do
			*to++ = *bytes++;
		while (--count != 0);
		f->_next = to;
		return 0;
	}
	f->_room = 0;
	if (f->_flags & WRITING && count > (size_t)(f->_buffer + f->_size - to) && __drain(f) != 0)
		return EOF;
	if (!(f->_flags & WRITING) && start_writing(f) != 0)
		return EOF;
	if (count >= (size_t)f->_size)
		return __drain(f) | write_all(f, bytes, count);
	to = f->_next;
	do
		if ((*to++ = *bytes++) == '\n')
			ends_line = 1;
	while (--count != 0);
	f->_next = to;
	if (f->_flags & _IOLBF)
		return ends_line ? __drain(f) : 0;
	f->_room = f->_buffer + f->_size - to;
	return 0;
}

int __spill(int c, FILE *f)
{
	char byte = c;

	return __put(f, &byte, 1) | (unsigned char)c;
}

int fputc(int c, FILE *f) { return putc(c, f); }
int (putc)(int c, FILE *f) { return putc(c, f); }
int (putchar)(int c) { return putchar(c); }
int putw(int word, FILE *f) { return __put(f, (char *)&word, sizeof word); }
int fputs(const char *s, FILE *f) { return __put(f, s, strlen(s)); }
int puts(const char *s) { return fputs(s, stdout) | __put(stdout, "\n", 1); }

size_t fwrite(const void *items, size_t size, size_t count, FILE *f)
{
	return size == 0 || __put(f, items, size * count) != 0 ? 0 : count;
}
