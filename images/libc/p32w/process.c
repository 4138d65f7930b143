#include "../unix/children.h"
#include "call.h"
#include <signal.h>
#include <sys/pinfo.h>
#include <sys/select.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Whether the child `wanted` (or any, for -1) can be reaped at once: 1 or 0, or -1 if there is none. */
static int has_ended(pid_t wanted, pid_t self)
{
	struct pinfo p;
	int slot, result = -1;

	for (slot = 0; result < 1 && slot < NPROC && pinfo(slot, &p) == 0; slot++)
		if (p.pi_pid != 0 && p.pi_ppid == self && (wanted == -1 || p.pi_pid == wanted))
			result = p.pi_state == P_ZOMBIE;
	return result < 0 ? FAIL(ECHILD) : result;
}

static pid_t wait_for_any(int *status, pid_t wanted, int options)
{
	int ended = options & WNOHANG ? has_ended(wanted, getpid()) : 1;

	return ended <= 0 ? ended : CALL(wait, status, 0, 0);
}

pid_t waitpid(pid_t wanted, int *status, int options)
{
	static pid_t keeper; /* a child must not report its siblings */
	pid_t self = getpid();

	if (wanted == 0 || wanted < -1)
		return FAIL(ENOSYS);
	if (keeper != self)
		__nkept = 0;
	keeper = self;
	return __reap(wanted, status, options, wait_for_any);
}

pid_t wait(int *status) { return waitpid(-1, status, 0); }

void __trampoline(void);

__handler_t signal(int number, __handler_t handler)
{
	return (__handler_t)CALL(signal, number, handler, (long)__trampoline + KEEP_HANDLERS);
}

int raise(int number) { return kill(getpid(), number); }

unsigned sleep(unsigned seconds)
{
	clock_t start = times(NULL);
	struct timeval nap;
	unsigned slept;

	nap.tv_sec = seconds > _LONG_MAX ? _LONG_MAX : seconds;
	nap.tv_usec = 0;
	if (select(0, NULL, NULL, NULL, &nap) == 0)
		return 0;
	slept = (unsigned)(times(NULL) - start) / CLOCKS_PER_SEC;
	return slept < seconds ? seconds - slept : 0;
}

int brk(void *address) { return sbrk((char *)address - (char *)sbrk(0)) == (void *)-1 ? -1 : 0; }

char *__more(size_t count)
{
	char *fresh;

	if ((ptrdiff_t)count < 0) {
		errno = ENOMEM;
		return NULL;
	}
	return (fresh = sbrk(count)) == (char *)-1 ? NULL : fresh;
}
