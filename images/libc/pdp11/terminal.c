#include "era.h"
#include <sgtty.h>
#include <stdarg.h>
#include <unistd.h>

/* From 2.10BSD a request has a first word, with its argument's direction and size. */
#define READS(type) (040000 | sizeof(type))
#define WRITES(type) (0100000 | sizeof(type))

int isatty(int fd)
{
	struct sgttyb modes;

	return (__era > 7 ? _ioctl(fd, READS(modes), TIOCGETP, &modes) : _gtty(fd, &modes)) == 0;
}

static int first_word(int request)
{
	switch (request) {
	case TIOCGETP: case TIOCGETC: return READS(struct sgttyb);
	case TIOCSETP: case TIOCSETN: case TIOCSETC: return WRITES(struct sgttyb);
	case TIOCGWINSZ: return READS(struct winsize);
	case TIOCSWINSZ: return WRITES(struct winsize);
	case TIOCGLTC: return READS(struct ltchars);
	case TIOCSLTC: return WRITES(struct ltchars);
	case TIOCLGET: return READS(int);
	case TIOCLSET: return WRITES(int);
	default: return 020000;
	}
}

int ioctl(int fd, int request, ...)
{
	va_list rest;
	void *argument;

	va_start(rest, request);
	argument = va_arg(rest, void *);
	va_end(rest);
	/* The modes of the first three editions have nothing in common with these. */
	if (__era <= 3)
		return __fail(ENOSYS);
	if (__era > 7)
		return _ioctl(fd, first_word(request), request, argument);
	if (request == TIOCGETP)
		return _gtty(fd, argument);
	if (request == TIOCSETP || (request == TIOCSETN && (__era < 7 || IS_SYSTEM3)))
		return _stty(fd, argument);
	return IS_SYSTEM3 ? _ioctl_r0(fd, request, argument) : _ioctl(fd, request, argument);
}

int gtty(int fd, struct sgttyb *modes) { return ioctl(fd, TIOCGETP, modes); }
int stty(int fd, const struct sgttyb *modes) { return ioctl(fd, TIOCSETP, modes); }
