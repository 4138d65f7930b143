#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H

#include <sys/types.h>

struct timeval {
	long tv_sec, tv_usec;
};

typedef struct {
	unsigned long fds_bits;
} fd_set;

#define FD_SETSIZE 32
#define FD_ZERO(set) ((set)->fds_bits = 0)
#define FD_SET(fd, set) ((set)->fds_bits |= 1UL << (fd))
#define FD_CLR(fd, set) ((set)->fds_bits &= ~(1UL << (fd)))
#define FD_ISSET(fd, set) ((set)->fds_bits >> (fd) & 1)

/* On P32W the first argument is not used: every descriptor in a set counts. */
int select(int, fd_set *, fd_set *, fd_set *, struct timeval *);

#endif
