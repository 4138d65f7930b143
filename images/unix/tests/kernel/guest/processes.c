// fork, exec, wait, identities, tracing and the clock.
#include "check.h"
#include <sys/ptrace.h>
#include <sys/reboot.h>
#include <sys/utsname.h>

#define STOPPED(signal) ((signal) << 8 | 0x7F)
#define BREAK 0x74000000

static int variable = 1;

static void forking(void)
{
	pid_t parent = getpid(), child;
	int ends[2];

	FAILS(wait(NULL), ECHILD);
	CHILD_ENDS(EXITED(0x34), _exit(0x1234));
	CHILD_ENDS(0, IS(getppid(), parent); IS(alarm(0), 0); variable = 2);
	IS(variable, 1);
	SPAWN(child, nap(2); IS(variable, 1))
	variable = 3;
	FAILS(syscall(SYS_wait, TEXT), EFAULT);
	OK(status_of(child));
	pipe(ends);
	CHILD_ENDS(0, SPAWN(child, nap(2); write(ends[1], getppid() == 1 ? "adopted" : "lost", 7)));
	TRUE(reads(ends[0], "adopted"));
}

// Enough to use every ASID, several times.
static void many_generations(void)
{
	for (variable = 0; variable < 400; variable++)
		CHILD_ENDS(EXITED(variable % 256), _exit(variable++));
}

static void executing(void)
{
	static char *many[251], *environment[] = {"B=c", NULL}, long_one[4096 - sizeof "a\0count" + 1];

	CHILD_ENDS(EXITED(1), execle(SELF, "a", "layout", NULL, environment));
	CHILD_ENDS(EXITED(100), syscall(SYS_execve, SELF, NULL, NULL));
	for (int i = 0; i < 250; i++)
		many[i] = "count";
	FAILS(execv(SELF, many), E2BIG);
	CHILD_ENDS(EXITED(249), execv(SELF, many + 1));
	memset(long_one, 'x', sizeof long_one - 1);
	FAILS(execl(SELF, "a", "count", long_one, NULL), E2BIG);
	CHILD_ENDS(EXITED(3), execl(SELF, "a", "count", long_one + 1, NULL));
	FAILS(execl(SELF, KERNEL, NULL), EFAULT);
	FAILS(execv(SELF, (char **)4), EFAULT);
	FAILS(execl("none", "", NULL), ENOENT);
	FAILS(execl(".", "", NULL), EACCES);
	put("script", "#! " SELF " count \r\n");
	FAILS(execl("script", "", NULL), EACCES);
	chmod("script", 0755);
	FAILS(syscall(SYS_execve, "script", NULL, NULL), ENOEXEC);
	CHILD_ENDS(EXITED(4), execl("script", "script", "x", NULL));
}

static void patch(const char *path, int word, long value)
{
	int fd = open(path, O_WRONLY);

	lseek(fd, 4 * word, SEEK_SET);
	write(fd, &value, 4);
	close(fd);
}

static void bad_programs(void)
{
	static const struct { int word; long value; int error; } rows[] = {
		{0, 0, ENOEXEC}, {1, 0x7000000, ENOEXEC}, {1, -4, ENOEXEC}, {2, -4, ENOEXEC},
		{3, -4, ENOMEM}, {3, TOP - PAGE, ENOMEM}, {4, 0, ENOEXEC},  {4, 0x700000, ENOEXEC},
	};

	for (int i = 0; i < sizeof rows / sizeof *rows; i++) {
		copy(SELF, "p", 0755);
		patch("p", rows[i].word, rows[i].value);
		FAILS(execl("p", "p", NULL), rows[i].error);
	}
}

static void a_changed_program_is_read_afresh(void)
{
	pid_t running;

	copy(SELF, "p", 0755);
	SPAWN(running, execl("p", "p", "pause", NULL))
	nap(5);
	patch("p", 8, BREAK);
	CHILD_ENDS(SIGTRAP, execl("p", "p", NULL));
	OK(unlink("p"));
	kill(running, SIGTERM);
	IS(status_of(running), SIGTERM);
}

static void identities(void)
{
	FAILS(setuid(65536), EINVAL);
	copy(SELF, "p", 06755);
	chown("p", 7, 8);
	put("secret", "");
	chown("secret", 7, 8);
	chmod("secret", 0600);
	AS_GUEST(
		TRUE(getuid() == GUEST && geteuid() == GUEST && getgid() == GUESTS && getegid() == GUESTS);
		FAILS(setuid(0), EPERM);
		FAILS(setuid(65536 + GUEST), EPERM);
		FAILS(setgid(0), EPERM);
		OK(setuid(GUEST));
		FAILS(reboot(RB_HALT), EPERM);
		FAILS(stime((time_t *)&variable), EPERM);
		CHILD_ENDS(EXITED(7), execl("p", "p", "euid", NULL));
		CHILD_ENDS(EXITED(8), execl("p", "p", "egid", NULL));
		CHILD_ENDS(EXITED(3), close(0); close(2); execl("p", "p", "open", NULL));
		CHILD_ENDS(EXITED(0), execl("p", "p", "access", "secret", NULL)));
}

static int next_status(void)
{
	int status;

	syscall(SYS_wait, &status);
	return status;
}

static int answer(void) { return variable; }
static int (*volatile ask)(void) = answer;

static void tracing(void)
{
	unsigned registers[PT_REGISTERS], word, code = (unsigned)answer;
	pid_t child;

	SPAWN(child, ptrace(PT_TRACE_ME, 0, 0, 0); raise(SIGINT); _exit(ask()))
	IS(next_status(), STOPPED(SIGINT));
	FAILS(ptrace(PT_READ_D, getppid(), code, (long)&word), ESRCH);
	FAILS(ptrace(PT_READ_D, child, 0, (long)&word), EFAULT);
	FAILS(ptrace(PT_WRITE_D, child, (unsigned)KERNEL, 0), EFAULT);
	FAILS(ptrace(9, child, 0, 0), EINVAL);
	OK(ptrace(PT_WRITE_D, child, (unsigned)&variable, 42));
	OK(ptrace(PT_READ_I, child, code, (long)&word));
	OK(ptrace(PT_WRITE_I, child, code, BREAK));
	IS(ask(), 1);
	OK(ptrace(PT_CONTINUE, child, 0, 0));
	IS(next_status(), STOPPED(SIGTRAP));
	OK(ptrace(PT_GETREGS, child, 0, (long)registers));
	IS(registers[16], code);
	OK(ptrace(PT_SETREGS, child, 0, (long)registers));
	OK(ptrace(PT_WRITE_I, child, code, word));
	OK(ptrace(PT_CONTINUE, child, 0, 0));
	IS(next_status(), EXITED(42));

	SPAWN(child, ptrace(PT_TRACE_ME, 0, 0, 0); raise(SIGINT))
	next_status();
	OK(ptrace(PT_KILL, child, 0, 0));
	IS(next_status(), SIGKILL);
}

static void tracing_gains_no_privilege(void)
{
	pid_t child;

	copy(SELF, "p", 04755);
	become(GUEST, GUESTS);
	SPAWN(child, ptrace(PT_TRACE_ME, 0, 0, 0); execl("p", "p", "euid", NULL))
	IS(next_status(), STOPPED(SIGTRAP));
	OK(ptrace(PT_CONTINUE, child, 0, 0));
	IS(next_status(), EXITED(GUEST));
}

static void sharing_the_processor(void)
{
	struct tms spent;
	pid_t spinner;

	SPAWN(spinner, for (;;) continue)
	nap(20);
	kill(spinner, SIGKILL);
	IS(status_of(spinner), SIGKILL);
	times(&spent);
	TRUE(spent.tms_cutime >= 19 && spent.tms_cutime <= 24 && spent.tms_utime <= 1);
	OK(nice(5));
}

static void the_date(void)
{
	time_t leap_day = 1835438400, stored;

	TRUE(time(NULL) - 1791936000U < 1000);
	OK(stime(&leap_day));
	sleep(3);
	TRUE(time(&stored) - leap_day - 3U <= 1 && stored == time(NULL));
	FAILS(time(TEXT), EFAULT);
}

static void descriptions(void)
{
	struct utsname names;
	struct pinfo p;

	TRUE(uname(&names) == 0 && strcmp(names.sysname, "P32W Unix") == 0 && strcmp(names.machine, "p32w") == 0);
	TRUE(sizeof names == 160 && sizeof p == 68 && sizeof(struct sysinfo) == 40 && sizeof(struct stat) == 36);
	nap(1);
	OK(pinfo(0, &p));
	TRUE(p.pi_pid == 1 && p.pi_ppid == 0 && p.pi_state == P_ASLEEP && p.pi_tty == 0);
	OK(strcmp(p.pi_name, "init"));
	TRUE(p.pi_paging.refills > 0 && p.pi_paging.copies > 0 && p.pi_child_paging.copies > 400);
	p.pi_paging.refills = 0;
	OK(syscall(SYS_pinfo, 1, &p, 0));
	TRUE(p.pi_pid == getpid() && p.pi_state == P_RUNNING && p.pi_paging.refills == 0);
	TRUE(pinfo(63, &p) == 0 && p.pi_pid == 0);
	FAILS(pinfo(64, &p), EINVAL);
	TRUE(figures().si_ram == 16 << 20 && figures().si_processes == 2 && figures().si_load[0] > 0);
}

void (*const tests[])(void) = {
	forking, many_generations, executing, bad_programs, a_changed_program_is_read_afresh, identities, tracing,
	tracing_gains_no_privilege, sharing_the_processor, the_date, descriptions, NULL,
};
