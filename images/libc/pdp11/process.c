#include "../unix/children.h"
#include "era.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

int execve(const char *path, char *const *arguments, char *const *environment)
{
	return __era < 7 ? _exec(path, arguments) : _execve(path, arguments, environment);
}

/* Puts our number for the signal in a status. V2 and V3 number the causes of death otherwise. */
static int our_status(int status)
{
	static const char early[] = {
		0, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGUSR1, SIGEMT, SIGSYS,
		SIGUSR2, SIGFPE, SIGSEGV, SIGQUIT, SIGINT, SIGKILL, SIGKILL, SIGKILL,
	};
	int cause = status & 0177;

	if (__era <= 3)
		cause = early[cause & 017];
	else if (IS_SYSTEM3 && (cause == 16 || cause == 17))
		cause += SIGUSR1 - 16;
	return (status & ~0177) | cause;
}

static pid_t wait_for_any(int *status, pid_t wanted, int options)
{
	long pair = _wait();

	if (pair < 0)
		return __era <= 3 ? __fail(ECHILD) : -1;
	*status = our_status(__era == 1 ? 0 : __era == 2 ? (int)ELEMENT_MQ : R1(pair));
	return R0(pair);
}

pid_t waitpid(pid_t wanted, int *status, int options)
{
	if (__era == BSD211)
		return _wait4(wanted, status, options, NULL);
	if (options != 0 || wanted == 0 || wanted < -1)
		return __fail(ENOSYS);
	return __reap(wanted, status, 0, wait_for_any);
}

pid_t wait(int *status) { return waitpid(-1, status, 0); }
pid_t getpid(void) { return R0(_getpid()); }

pid_t getppid(void)
{
	return __era == BSD211 ? _getppid() : __era < 7 ? __fail(ENOSYS) : R1(_getpid());
}

/* V4 to V6 have the real and the effective id in the bytes of r0. Earlier there is one, and no group. */
int getuid(void) { return R0(_getuid()) & (__era < 7 ? 0377 : -1); }
int getgid(void) { return __era <= 3 ? 0 : R0(_getgid()) & (__era < 7 ? 0377 : -1); }

int geteuid(void)
{
	if (__era < 7)
		return __era <= 3 ? getuid() : R0(_getuid()) >> 8 & 0377;
	return __era == BSD211 ? _geteuid() : R1(_getuid());
}

int getegid(void)
{
	if (__era < 7)
		return __era <= 3 ? 0 : R0(_getgid()) >> 8 & 0377;
	return __era == BSD211 ? _getegid() : R1(_getgid());
}

int setuid(int id)
{
	if (__era < 7 && id & ~0377)
		return __fail(EINVAL);
	return __era == BSD210 ? _setreuid(id, id) : _setuid(id);
}

int setgid(int id)
{
	if (__era < 7 && id & ~0377)
		return __fail(EINVAL);
	return __era == BSD210 ? _setregid(id, id) : _setgid(id);
}

int nice(int increase)
{
	return __era > 7 ? _setpriority(0, 0, _getpriority(0, 0) + increase) : _nice(increase);
}

extern char end[];
char *__top = end;

/* The stack keeps this much room to grow. With memory management, it needs whole pages. */
#define STACK_ROOM 2048
#define PAGE 8192

int brk(void *address)
{
	char here;
	unsigned limit = ((unsigned)&here - STACK_ROOM) & (__era <= 3 ? ~0 : ~(PAGE - 1));

	if ((char *)address < end || (unsigned)address > limit || _break(address) < 0)
		return __fail(ENOMEM);
	__top = address;
	return 0;
}

void *sbrk(ptrdiff_t increase)
{
	char *before = __top, *after = before + increase;

	if (increase > 0 && after < before)
		after = NULL;
	return increase == 0 || brk(after) == 0 ? before : (void *)-1;
}

char *__more(size_t count)
{
	char *before = __top;

	return count < -(size_t)before && brk(before + count) == 0 ? before : NULL;
}
