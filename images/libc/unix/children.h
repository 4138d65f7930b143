/* waitpid, for a kernel that can only wait for any child. */
#ifndef _CHILDREN_H
#define _CHILDREN_H

#include <sys/types.h>

/* How many children have ended out of turn, and are yet to be asked for. */
extern int __nkept;

/* `next` collects some child, or returns 0 or -1 for waitpid to return. */
pid_t __reap(pid_t wanted, int *status, int options, pid_t (*next)(int *status, pid_t wanted, int options));

#endif
