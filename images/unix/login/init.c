/* Process 1: runs /etc/rc, keeps a getty on each terminal, and collects orphans. */
#include <command.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SHELL "/bin/sh"
#define GETTY "/etc/getty"
#define DEVICES "/dev/"
#define MOST_STARTS 10 /* in one second, before a terminal is given a rest */
#define REST 5         /* seconds */

static struct terminal {
	const char *device;
	pid_t pid; /* 0 if it needs a getty */
	time_t started;
	int starts; /* in that second */
} terminals[] = { { DEVICES "tty0" }, { DEVICES "tty1" } };

#define CONSOLE terminals

static volatile int is_ending;

static void note_end(int number) { is_ending = 1; }
static void wake(int number) { alarm(1); }

/* Init itself has no terminal, so no key and no hang-up can reach it. */
static void take_terminal(const char *device)
{
	setsid();
	if (open(device, O_RDWR) != STDIN_FILENO)
		_exit(1);
	dup(STDIN_FILENO);
	dup(STDIN_FILENO);
}

static void run_rc(void)
{
	pid_t pid = fork();

	if (pid == 0) {
		take_terminal(CONSOLE->device);
		execl(SHELL, "sh", "/etc/rc", (char *)NULL);
		die_about(SHELL);
	}
	while (pid > 0 && wait(NULL) != pid)
		continue;
}

/* False if it must be tried again later. */
static int start(struct terminal *terminal)
{
	time_t now = time(NULL);

	if (terminal->starts >= MOST_STARTS && now >= terminal->started && now < terminal->started + REST)
		return 0;
	terminal->starts = now == terminal->started ? terminal->starts + 1 : 1;
	terminal->started = now;
	if ((terminal->pid = fork()) == 0) {
		take_terminal(terminal->device);
		execl(GETTY, "getty", terminal->device + sizeof DEVICES - 1, (char *)NULL);
		/* A system that has lost its getty can still be mended from the console. */
		if (terminal == CONSOLE && errno == ENOENT)
			execl(SHELL, "-sh", (char *)NULL);
		_exit(1);
	}
	if (terminal->pid < 0)
		terminal->pid = 0;
	return terminal->pid != 0;
}

int main(void)
{
	struct terminal *terminal, *end = terminals + COUNT(terminals);

	command_name = "init";
	if (getpid() != 1)
		die("only the kernel starts init; see shutdown(8)");
	signal(SIGTERM, note_end);
	signal(SIGALRM, wake);
	signal(SIGHUP, wake);
	signal(SIGINT, wake);
	run_rc();
	for (;;) {
		int must_retry = 0;
		pid_t pid;

		for (terminal = terminals; terminal < end && !is_ending; terminal++)
			if (terminal->pid == 0 && !start(terminal))
				must_retry = 1;
		alarm(must_retry);
		if ((pid = wait(NULL)) < 0 && errno == ECHILD)
			sleep(1);
		for (terminal = terminals; terminal < end; terminal++)
			if (terminal->pid == pid)
				terminal->pid = 0;
	}
}
