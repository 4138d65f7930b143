/* time: run a command, and say how long it took. */
#include "command.h"
#include "run.h"
#include <signal.h>
#include <sys/times.h>
#include <time.h>

static void (*on_interrupt)(int), (*on_quit)(int);

static void restore_signals(void)
{
	signal(SIGINT, on_interrupt);
	signal(SIGQUIT, on_quit);
}

static void show(const char *name, clock_t ticks)
{
	fprintf(stderr, "%s %ld.%02ld\n", name, (long)(ticks / CLOCKS_PER_SEC), (long)(ticks % CLOCKS_PER_SEC * 100 / CLOCKS_PER_SEC));
}

int main(int argc, char **argv)
{
	struct tms before, after;
	clock_t start;
	int status;

	start_command("time", argv, "[-p] command...");
	while (next_option("+p", NULL) != 0)
		continue;
	if (operand_count == 0)
		usage();
	on_interrupt = signal(SIGINT, SIG_IGN);
	on_quit = signal(SIGQUIT, SIG_IGN);
	start = times(&before);
	status = run_program(operands, restore_signals);
	show("real", times(&after) - start);
	show("user", after.tms_cutime - before.tms_cutime);
	show("sys", after.tms_cstime - before.tms_cstime);
	return shell_status(status);
}
