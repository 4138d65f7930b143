#ifndef _STDARG_H
#define _STDARG_H

#include <machine/types.h>

typedef __va_list va_list;

#define __VA_SIZE(type) ((sizeof(type) + 3) & ~3)

#define va_start(list, last) __builtin_va_start(list)
#define va_arg(list, type) (*(type *)(((list) += __VA_SIZE(type)) - __VA_SIZE(type)))
#define va_copy(to, from) ((to) = (from))
#define va_end(list) ((void)0)

#endif
