/* What the routines for 64-bit integers and for doubles share. */
#ifndef _WORDS_H
#define _WORDS_H

typedef unsigned long long wide;

#define HIGH(x) ((unsigned)((x) >> 32))
#define LOW(x) ((unsigned)(x))
#define WIDE(high, low) ((wide)(high) << 32 | (low))

/* The number of zeros above the highest one, which must exist. */
int __leading_zeros(unsigned);

/* Divides two words by one that has its top bit set and exceeds `high`. */
unsigned __divide_words(unsigned high, unsigned low, unsigned divisor);

#endif
