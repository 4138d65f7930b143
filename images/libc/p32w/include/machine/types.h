/* What the portable part of the library needs to know of P32W. */
#ifndef _MACHINE_TYPES_H
#define _MACHINE_TYPES_H

typedef unsigned __size_t;
typedef int __ptrdiff_t;
typedef long long __intmax_t;
typedef unsigned long long __uintmax_t;
typedef int __register_t;
typedef char *__va_list;

#define _NULL ((void *)0)
#define _CHAR_IS_SIGNED 1
#define _INT_MAX 2147483647
#define _LONG_MAX 2147483647L
#define _LLONG_MAX 9223372036854775807LL

#define _IEEE 1
#define _HAS_SINGLE 0
#define _HUGE_VAL (1e308 * 10)

#define _ALIGNMENT 4
#define _HEAP_STEP 4096
#define _BUFSIZ 1024
#define _JMP_BUF_LENGTH 9
#define _CLOCKS_PER_SEC 50
#define _NPROC 64

#endif
