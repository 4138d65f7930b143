#ifndef _ALLOCA_H
#define _ALLOCA_H

#include <stddef.h>

/* The compiler makes its code in line. */
void *alloca(size_t);

#endif
