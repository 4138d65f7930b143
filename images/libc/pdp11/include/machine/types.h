/* What the portable part of the library needs to know of the PDP-11. */
#ifndef _MACHINE_TYPES_H
#define _MACHINE_TYPES_H

typedef unsigned __size_t;
typedef int __ptrdiff_t;
typedef long __intmax_t;
typedef unsigned long __uintmax_t;
typedef int __register_t;
typedef char *__va_list;

#define _NULL 0
#define _CHAR_IS_SIGNED 1
#define _INT_MAX 32767
#define _LONG_MAX 2147483647L
/* _LLONG_MAX is defined where there is a long long. */

/* Whether doubles have infinities, NaNs, two zeros and gradual underflow. */
#define _IEEE 0
#define _HUGE_VAL 1.70141183460469229371e38

#define _ALIGNMENT 2
#define _HEAP_STEP 512
#define _BUFSIZ 512
#define _JMP_BUF_LENGTH 7
#define _CLOCKS_PER_SEC 60
#define _NPROC 256

#endif
