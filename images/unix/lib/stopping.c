#include "stopping.h"
#include <signal.h>
#include <stddef.h>
#include <sys/pinfo.h>
#include <sys/select.h>
#include <unistd.h>

#define INIT 1
#define NAPS 100 /* of a fiftieth of a second, for an editor to save its work */

void nap(long seconds, long microseconds)
{
	struct timeval length;

	length.tv_sec = seconds;
	length.tv_usec = microseconds;
	select(0, NULL, NULL, NULL, &length);
}

static int is_in_my_line(const struct pinfo *table, pid_t pid)
{
	pid_t ancestor = getpid();
	int slot, generations;

	for (generations = 0; generations < NPROC && ancestor != pid; generations++)
		for (slot = 0; slot < NPROC; slot++)
			if (table[slot].pi_pid == ancestor) {
				ancestor = table[slot].pi_ppid;
				break;
			}
	return ancestor == pid;
}

/* Says how many there were. */
static int signal_others(int number)
{
	static struct pinfo table[NPROC];
	int slot, count = 0;

	for (slot = 0; slot < NPROC; slot++)
		if (pinfo(slot, &table[slot]) < 0)
			table[slot].pi_pid = 0;
	for (slot = 0; slot < NPROC; slot++)
		if (table[slot].pi_pid > INIT && table[slot].pi_state != P_ZOMBIE && !is_in_my_line(table, table[slot].pi_pid))
			count += kill(table[slot].pi_pid, number) == 0;
	return count;
}

void end_other_processes(void)
{
	int naps;

	signal(SIGHUP, SIG_IGN);
	signal(SIGINT, SIG_IGN);
	if (signal_others(0) == 0)
		return;
	kill(INIT, SIGTERM); /* so that it starts no more logins */
	signal_others(SIGHUP);
	signal_others(SIGTERM);
	for (naps = 0; naps < NAPS && signal_others(0) > 0; naps++)
		nap(0, 20000);
	if (signal_others(SIGKILL) > 0)
		nap(0, 100000L);
}
