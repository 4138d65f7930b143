#ifndef _STDINT_H
#define _STDINT_H

#include <limits.h>

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef __ptrdiff_t intptr_t;
typedef __size_t uintptr_t;
typedef __intmax_t intmax_t;
typedef __uintmax_t uintmax_t;

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN (-INT32_MAX - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295U
#define INTMAX_MIN (-INTMAX_MAX - 1)
#define SIZE_MAX ((__size_t)-1)

#if INT_MAX == INT32_MAX
typedef int int32_t;
typedef unsigned uint32_t;
#define INT32_C(n) n
#define UINT32_C(n) n##U
#else
typedef long int32_t;
typedef unsigned long uint32_t;
#define INT32_C(n) n##L
#define UINT32_C(n) n##UL
#endif

#ifdef LLONG_MAX
typedef long long int64_t;
typedef unsigned long long uint64_t;
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define INT64_C(n) n##LL
#define UINT64_C(n) n##ULL
#define INTMAX_MAX LLONG_MAX
#define UINTMAX_MAX ULLONG_MAX
#else
#define INTMAX_MAX LONG_MAX
#define UINTMAX_MAX ULONG_MAX
#endif

#endif
