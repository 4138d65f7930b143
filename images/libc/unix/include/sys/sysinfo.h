#ifndef _SYS_SYSINFO_H
#define _SYS_SYSINFO_H

#include <sys/pinfo.h>

#define LOAD_SCALE 2048

struct sysinfo {
	long si_uptime;		  /* seconds */
	unsigned long si_ram, si_free; /* bytes */
	int si_processes;
	unsigned si_load[3]; /* over 1, 5 and 15 minutes, times LOAD_SCALE */
	struct paging si_paging;
};

int sysinfo(struct sysinfo *);

#endif
