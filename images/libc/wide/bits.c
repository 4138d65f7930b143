/* What __builtin_popcount and its kin call. */
#include <limits.h>
#include <stdlib.h>

typedef unsigned long long wide;

int __popcountll(wide n)
{
	int count;

	for (count = 0; n != 0; n &= n - 1)
		count++;
	return count;
}

int __clzll(wide n)
{
	int count = 64;

	for (; n > UCHAR_MAX; n >>= CHAR_BIT)
		count -= CHAR_BIT;
	for (; n != 0; n >>= 1)
		count--;
	return count;
}

int __ctzll(wide n) { return 64 - __clzll(~n & n - 1); }
int __clz(unsigned n) { return __clzll(n) - 32; }
int __clzl(unsigned long n) { return __clzll(n) - (64 - CHAR_BIT * sizeof n); }
int __ffsll(long long n) { return n == 0 ? 0 : __ctzll(n) + 1; }
int __parityll(wide n) { return __popcountll(n) & 1; }

unsigned short __bswap16(unsigned short n) { return n << 8 | n >> 8; }
unsigned __bswap32(unsigned n) { return (unsigned)__bswap16(n) << 16 | __bswap16(n >> 16); }
wide __bswap64(wide n) { return (wide)__bswap32((unsigned)n) << 32 | __bswap32((unsigned)(n >> 32)); }

long long llabs(long long n) { return n < 0 ? -n : n; }
long long atoll(const char *s) { return strtoll(s, NULL, 10); }
