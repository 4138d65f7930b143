#ifndef _STDARG_H
#define _STDARG_H

#include <machine/types.h>

typedef __va_list va_list;

#define __VA_SIZE(type) ((sizeof(type) + 1) & ~1)

/* <varargs.h> has a va_start of its own. */
#undef va_start
#define va_start(list, last) __builtin_va_start(list)
#define va_arg(list, type) (*(type *)(((list) += __VA_SIZE(type)) - __VA_SIZE(type)))
#define va_copy(to, from) ((to) = (from))
#define va_end(list) ((void)(list))

#endif
