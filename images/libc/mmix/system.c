/* The rest of what ISO C asks of a system. The simulator has no clock, and cannot remove a file. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define LARGEST_HEAP (256L << 20)
#define FAIL(error) (errno = (error), -1)

extern char _end[];
static size_t heap_size;

char *__more(size_t count)
{
	if (count > LARGEST_HEAP - heap_size)
		return NULL;
	heap_size += count;
	return _end + heap_size - count;
}

static __handler_t handlers[NSIG];

__handler_t signal(int number, __handler_t handler)
{
	__handler_t old;

	if (number <= 0 || number >= NSIG || number == SIGKILL)
		return errno = EINVAL, SIG_ERR;
	old = handlers[number];
	handlers[number] = handler;
	return old;
}

int raise(int number)
{
	if (number <= 0 || number >= NSIG)
		return FAIL(EINVAL);
	if (handlers[number] == SIG_DFL)
		_exit(128 + number);
	if (handlers[number] != SIG_IGN)
		handlers[number](number);
	return 0;
}

time_t time(time_t *now)
{
	if (now != NULL)
		*now = -1;
	return FAIL(ENOSYS);
}

clock_t clock(void) { return FAIL(ENOSYS); }
int remove(const char *path) { return FAIL(ENOSYS); }
int rename(const char *from, const char *to) { return FAIL(ENOSYS); }
int system(const char *command) { return command == NULL ? 0 : FAIL(ENOSYS); }
FILE *tmpfile(void) { return errno = ENOSYS, NULL; }
char *tmpnam(char *name) { return errno = ENOSYS, NULL; }
