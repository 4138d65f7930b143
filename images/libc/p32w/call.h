#ifndef _CALL_H
#define _CALL_H

#include <errno.h>
#include <sys/syscall.h>

/* As syscall, for up to three arguments, which it takes in registers. */
long __call(int number, long, long, long);

#define CALL(name, a, b, c) __call(SYS_##name, (long)(a), (long)(b), (long)(c))
#define FAIL(error) (errno = (error), -1)

#endif
