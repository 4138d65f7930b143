/* Only what goes with the widest integers. */
#ifndef _INTTYPES_H
#define _INTTYPES_H

#include <stdint.h>
#include <stdlib.h>

#ifdef _LLONG_MAX
#define PRIdMAX "lld"
#define strtoimax strtoll
#define strtoumax strtoull
#else
#define PRIdMAX "ld"
#define strtoimax strtol
#define strtoumax strtoul
#endif

#endif
