/*
 * IEEE 754 doubles in software, rounding to the nearest and ties to even. Each is handled as its 64
 * bits, which a call passes just as it does a double.
 */
#include "words.h"

#define SIGN 0x80000000U
#define BIAS 1023
#define ALL_ONES 0x7ff
#define HIDDEN (1ULL << 52)
#define INFINITE ((wide)ALL_ONES << 52)
#define QUIET (HIDDEN >> 1)
#define NOT_A_NUMBER (INFINITE | QUIET)

#define FIELD(x) ((int)(HIGH(x) << 1 >> 21))
#define MAGNITUDE(x) ((x) & ~WIDE(SIGN, 0))
#define IS_NAN(x) (MAGNITUDE(x) > INFINITE)

/* Shifts right by 1 to 63, keeping in the lowest bit whether any ones fell off. */
#define SHIFT_STICKY(x, count) ((x) >> (count) | ((x) << (64 - (count)) != 0))

/* Moves the highest one of `x`, which is not zero, up to bit `top`. */
#define NORMALISE(x, field, top) \
	do { \
		int shift = (HIGH(x) != 0 ? __leading_zeros(HIGH(x)) : 32 + __leading_zeros(LOW(x))) - (63 - (top)); \
		(x) <<= shift; \
		(field) -= shift; \
	} while (0)

/* Turns a finite double other than zero into a 53-bit mantissa. */
#define UNPACK(x, field) \
	do { \
		(x) &= HIDDEN - 1; \
		if ((field) != 0) { \
			(x) |= HIDDEN; \
		} else { \
			(field) = 1; \
			NORMALISE(x, field, 52); \
		} \
	} while (0)

/*
 * The double nearest to a 63-bit mantissa, whose bit 62 stands for the hidden one of a number with
 * this exponent field. The sign comes in the lowest bit of `head`, so that all goes in registers.
 */
#define PACK(sign, field, x) __double_pack((field) * 2 + ((sign) >> 31), HIGH(x), LOW(x))

wide __double_pack(int head, unsigned high, unsigned low)
{
	wide x = WIDE(high, low), sign = WIDE((unsigned)head << 31, 0);
	int field = head >> 1;

	if (high >> 30 == 0) {
		if (x == 0)
			return sign;
		if (high >> 29 != 0) {
			x <<= 1;
			field--;
		} else {
			NORMALISE(x, field, 62);
		}
	}
	if (field >= ALL_ONES)
		return sign | INFINITE;
	if (field <= 0) {
		x = field < -62 ? 1 : SHIFT_STICKY(x, 1 - field);
		field = 1;
	}
	/* The hidden one, and a carry from rounding, both add to the exponent. */
	x += 0x1ff + (LOW(x) >> 10 & 1);
	return sign | ((wide)(field - 1) << 52) + (x >> 10);
}

wide __dadd(wide a, wide b)
{
	unsigned sign, is_opposed = (HIGH(a) ^ HIGH(b)) & SIGN;
	int field, gap;

	if (MAGNITUDE(a) < MAGNITUDE(b)) {
		wide larger = b;

		b = a;
		a = larger;
	}
	sign = HIGH(a) & SIGN;
	field = FIELD(a);
	if (field == ALL_ONES)
		return IS_NAN(a) ? a | QUIET : is_opposed && FIELD(b) == ALL_ONES ? NOT_A_NUMBER : a;
	if (is_opposed && MAGNITUDE(a) == MAGNITUDE(b))
		return 0;
	if (field == 0)
		return is_opposed ? a - MAGNITUDE(b) : a + MAGNITUDE(b);
	gap = FIELD(b);
	b = gap == 0 ? (b & HIDDEN - 1) << 10 : (b & HIDDEN - 1 | HIDDEN) << 9;
	gap = field - gap;
	if (gap > 62)
		return a;
	if (gap > 0)
		b = SHIFT_STICKY(b, gap);
	a = (a & HIDDEN - 1 | HIDDEN) << 9;
	a = is_opposed ? a - b : a + b;
	return PACK(sign, field + 1, a);
}

wide __dneg(wide a) { return a ^ WIDE(SIGN, 0); }
wide __dsub(wide a, wide b) { return __dadd(a, b ^ WIDE(SIGN, 0)); }

wide __dmul(wide a, wide b)
{
	unsigned sign = (HIGH(a) ^ HIGH(b)) & SIGN;
	int field = FIELD(a), other = FIELD(b);
	wide low, middle;

	if (MAGNITUDE(a) == 0 || MAGNITUDE(b) == 0 || field == ALL_ONES || other == ALL_ONES) {
		if (IS_NAN(a) || IS_NAN(b))
			return (IS_NAN(a) ? a : b) | QUIET;
		if (field != ALL_ONES && other != ALL_ONES)
			return WIDE(sign, 0);
		return MAGNITUDE(a) == 0 || MAGNITUDE(b) == 0 ? NOT_A_NUMBER : WIDE(sign, 0) | INFINITE;
	}
	UNPACK(a, field);
	UNPACK(b, other);
	low = (wide)LOW(a) * LOW(b);
	middle = (wide)HIGH(a) * LOW(b) + (wide)LOW(a) * HIGH(b) + HIGH(low);
	a = (wide)HIGH(a) * HIGH(b) + HIGH(middle);
	a = a << 21 | LOW(middle) >> 11 | (LOW(middle) << 21 | LOW(low)) != 0;
	return PACK(sign, field + other - BIAS + 1, a);
}

wide __ddiv(wide a, wide b)
{
	unsigned sign = (HIGH(a) ^ HIGH(b)) & SIGN;
	int field = FIELD(a), other = FIELD(b), places;
	wide quotient = 0;

	if (MAGNITUDE(a) == 0 || MAGNITUDE(b) == 0 || field == ALL_ONES || other == ALL_ONES) {
		if (IS_NAN(a) || IS_NAN(b))
			return (IS_NAN(a) ? a : b) | QUIET;
		if (MAGNITUDE(a) == MAGNITUDE(b))
			return NOT_A_NUMBER;
		return WIDE(sign, 0) | (MAGNITUDE(a) > MAGNITUDE(b) ? INFINITE : 0);
	}
	UNPACK(a, field);
	UNPACK(b, other);
	/* Two digits of 28 bits, each guessed from the divisor's top word and never too low. */
	for (places = 0; places < 2; places++) {
		unsigned digit = __divide_words(HIGH(a << 7), LOW(a << 7), LOW(b >> 21));

		for (a = (a << 28) - digit * b; (int)HIGH(a) < 0; a += b)
			digit--;
		quotient = (quotient << 28) + digit;
	}
	quotient = quotient << 6 | a != 0;
	return PACK(sign, field - other + BIAS, quotient);
}

/* -1, 0 or 1, or 2 if either is a NaN. */
int __dcmp(wide a, wide b)
{
	if (FIELD(a) == ALL_ONES && IS_NAN(a) || FIELD(b) == ALL_ONES && IS_NAN(b))
		return 2;
	if (a == b || MAGNITUDE(a | b) == 0)
		return 0;
	return ((long long)a < (long long)b) != (int)HIGH(a & b) < 0 ? -1 : 1;
}

int __dtest(wide a) { return MAGNITUDE(a) != 0; }

wide __dfromuint(unsigned n) { return PACK(0, BIAS + 62, (wide)n); }
wide __dfromint(int n) { return PACK(n & SIGN, BIAS + 62, (wide)(n < 0 ? -(unsigned)n : n)); }

wide __dfromull(wide n)
{
	return HIGH(n) & SIGN ? PACK(0, BIAS + 63, SHIFT_STICKY(n, 1)) : PACK(0, BIAS + 62, n);
}

wide __dfromll(long long n) { return n < 0 ? __dfromull(-(wide)n) | WIDE(SIGN, 0) : __dfromull(n); }

/* The whole part, modulo 2 to the 64th. */
wide __dtoull(wide a)
{
	int shift = FIELD(a) - BIAS - 52;
	wide n = a & HIDDEN - 1 | HIDDEN;

	n = shift < -52 || shift > 63 ? 0 : shift < 0 ? n >> -shift : n << shift;
	return HIGH(a) & SIGN ? -n : n;
}

long long __dtoll(wide a) { return __dtoull(a); }
unsigned __dtouint(wide a) { return LOW(__dtoull(a)); }
int __dtoint(wide a) { return LOW(__dtoull(a)); }

/* An object that passes a double to a variadic function names this, and so gets all of printf. */
int __printf_fp = 0;
