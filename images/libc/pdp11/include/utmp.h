/* Who is logged in, as 2.10BSD and 2.11BSD keep it. */
#ifndef _UTMP_H
#define _UTMP_H

#include <sys/types.h>

#define UTMP_FILE "/var/run/utmp"

struct utmp {
	char ut_line[8];
	char ut_name[15]; /* empty if nobody is there */
	char ut_host[16];
	time_t ut_time;
};

#endif
