// Signals, and the faults that raise them.
#include "check.h"
#include <setjmp.h>

static volatile int caught;
static jmp_buf escape;

static void note(int number) { caught = caught * 100 + number; }
static void flee(int number) { longjmp(escape, number); }

void __trampoline(void);

static void dispositions(void)
{
	FAILS(signal(SIGKILL, SIG_IGN), EINVAL);
	FAILS(signal(0, SIG_IGN), EINVAL);
	FAILS(signal(32, SIG_IGN), EINVAL);
	CHILD_ENDS(SIGTERM, syscall(SYS_signal, SIGTERM, note, 0); raise(SIGTERM));
	CHILD_ENDS(31, raise(31));
	OK(raise(SIGWINCH));
	IS(signal(SIGINT, SIG_IGN), SIG_DFL);
	OK(raise(SIGINT));
	signal(SIGHUP, note);
	OK(raise(SIGHUP));
	OK(raise(SIGHUP));
	IS(caught, 101);
	CHILD_ENDS(EXITED(1), execl(SELF, "", "handler", "2", NULL));
	CHILD_ENDS(EXITED(0), execl(SELF, "", "handler", "1", NULL));
	// Without the C library's mark on the trampoline, a handler is good for one signal.
	syscall(SYS_signal, SIGHUP, note, __trampoline);
	OK(raise(SIGHUP));
	IS(caught, 10101);
	CHILD_ENDS(SIGHUP, raise(SIGHUP));
}

static void sending(void)
{
	pid_t parent = getpid();

	FAILS(kill(0, 0), ESRCH);
	FAILS(kill(-1, 0), ESRCH);
	FAILS(kill(29999, 0), ESRCH);
	FAILS(kill(parent, 32), EINVAL);
	OK(kill(parent, 0));
	OK(kill(1, SIGKILL));
	AS_GUEST(FAILS(kill(parent, 0), EPERM); FAILS(kill(1, SIGTERM), EPERM); OK(raise(0)));
}

static void the_order_of_delivery(void)
{
	pid_t child;

	SPAWN(child, pause())
	kill(child, SIGTERM);
	kill(child, SIGINT);
	IS(status_of(child), SIGINT);
	SPAWN(child, pause())
	kill(child, SIGHUP);
	kill(child, SIGKILL);
	IS(status_of(child), SIGKILL);
}

static void interrupting(void)
{
	int ends[2];
	pid_t child;

	pipe(ends);
	SPAWN(child, pause())
	signal(SIGALRM, note);
	alarm(9);
	IS(alarm(1), 9);
	FAILS(pause(), EINTR);
	alarm(1);
	FAILS(read(ends[0], ends, 1), EINTR);
	alarm(1);
	FAILS(wait(NULL), EINTR);
	alarm(2);
	IS(sleep(5), 3);
	IS(caught, 14141414);
	kill(child, SIGKILL);
}

static unsigned churn(void)
{
	unsigned a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;

	for (int i = 0; i < 60000; i++)
		a += h, b ^= a, c += b, d ^= c, e += d, f ^= e, g += f, h = h * 5 + g;
	return h;
}

static void registers_survive(void)
{
	unsigned expected = churn();
	pid_t parent = getpid(), child;

	signal(SIGINT, note);
	SPAWN(child, while (kill(parent, SIGINT) == 0) nap(1))
	IS(churn(), expected);
	TRUE(caught != 0);
	kill(child, SIGKILL);
}

static int descend(int depth)
{
	volatile char room[1000];

	room[0] = 1;
	return depth == 0 ? 0 : descend(depth - 1) + room[0];
}

static void faults(void)
{
	static const long code[] = {0x64000000};

	CHILD_ENDS(SIGSEGV, caught = *(volatile int *)0);
	CHILD_ENDS(SIGSEGV, *(volatile int *)TEXT = 0);
	CHILD_ENDS(SIGSEGV, *(volatile int *)0x400000 = 0);
	CHILD_ENDS(SIGSEGV, caught = *(volatile int *)TOP);
	CHILD_ENDS(SIGSEGV, ((void (*)(void))code)());
	CHILD_ENDS(SIGBUS, caught = *(volatile int *)0x1002);
	CHILD_ENDS(SIGILL, caught = *(volatile char *)0xFFFFFF00);
	CHILD_ENDS(SIGILL, asm("halt"));
	CHILD_ENDS(SIGILL, asm(".word 0"));
	CHILD_ENDS(SIGTRAP, asm("break"));
	CHILD_ENDS(SIGSEGV, signal(SIGSEGV, SIG_IGN); *(volatile int *)0 = 0);
	CHILD_ENDS(0, IS(100 / caught, -1));
	CHILD_ENDS(0, IS(descend(1000), 1000));
	CHILD_ENDS(SIGSEGV, descend(1100));
	CHILD_ENDS(SIGSEGV, signal(SIGSEGV, note); descend(1100));
	signal(SIGSEGV, flee);
	if (setjmp(escape) == 0)
		TRUE(*(volatile int *)8 * 0);
}

// Entered as the trampoline, so the frame is at sp, and a call's fifth argument is its second word.
static void inspect(int number, long handler, long r3, long r4, long saved_r1)
{
	long *frame = &saved_r1;

	IS(number, SIGSEGV);
	IS(handler, 1234);
	IS(frame[14], (long)(frame - 1) + 80);
	IS(frame[17], 10);
	IS(frame[18], 0x500004);
	finish();
}

static void the_frame(void)
{
	CHILD_ENDS(0, syscall(SYS_signal, SIGSEGV, 1234, inspect); *(volatile int *)0x500004 = 0; _exit(9));
}

void (*const tests[])(void) = {
	dispositions, sending, the_order_of_delivery, interrupting, registers_survive, faults, the_frame, NULL,
};
