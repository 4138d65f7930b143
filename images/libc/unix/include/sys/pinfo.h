/* The process table. */
#ifndef _SYS_PINFO_H
#define _SYS_PINFO_H

#include <sys/types.h>

#define NPROC _NPROC

enum { P_FREE, P_NEW, P_ASLEEP, P_READY, P_RUNNING, P_ZOMBIE, P_STOPPED };

struct paging {
	unsigned refills;     /* of the TLB */
	unsigned copies;      /* pages copied on write */
	unsigned stack_pages; /* added to the stack */
};

struct pinfo {
	pid_t pi_pid; /* 0 in a vacant slot */
	pid_t pi_ppid;
	int pi_state;
	int pi_uid;	  /* real */
	int pi_tty;	  /* on P32W its minor number; or -1 */
	unsigned long pi_size; /* in bytes: the break, and the stack */
	clock_t pi_ticks;
	char pi_name[16];
	struct paging pi_paging, pi_child_paging;
};

/* Describes one of the NPROC slots. */
int pinfo(int, struct pinfo *);

/* The name in /dev of a `pi_tty`, good until the next call. */
const char *ttylabel(int);

#endif
