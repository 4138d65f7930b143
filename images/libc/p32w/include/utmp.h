/* Who is logged in: the record for ttyN is the Nth, and that for ttypN the (5 + N)th. */
#ifndef _UTMP_H
#define _UTMP_H

#include <sys/types.h>

#define UTMP_FILE "/etc/utmp"

struct utmp {
	char ut_line[8];
	char ut_name[8]; /* empty if nobody is there */
	time_t ut_time;
};

#endif
