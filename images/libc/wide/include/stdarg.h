#ifndef _STDARG_H
#define _STDARG_H

#include <machine/types.h>

typedef __va_list va_list;

#define va_start(list, last) __builtin_va_start(list)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(to, from) ((void)((to) = (from)))
#define va_end(list) ((void)(list))

#endif
