/*
 * 64-bit integers. Our compiler calls only the four that divide; objects from the original compiler
 * call them all.
 */
#include "words.h"

int __leading_zeros(unsigned word)
{
	int count = 0, step;

	for (step = 16; step != 0; step >>= 1) {
		if (word >> (32 - step) == 0) {
			word <<= step;
			count += step;
		}
	}
	return count;
}

/* Long division in base 65536. Each digit is guessed from the divisor's top half, at most 2 too high. */
unsigned __divide_words(unsigned high, unsigned low, unsigned divisor)
{
	unsigned quotient = 0;
	int places;

	for (places = 0; places < 2; places++) {
		unsigned digit = high / (divisor >> 16);
		wide rest = ((wide)high << 16 | low >> 16) - (wide)digit * divisor;

		for (; (int)HIGH(rest) < 0; rest += divisor)
			digit--;
		quotient = quotient << 16 | digit;
		high = LOW(rest);
		low <<= 16;
	}
	return quotient;
}

wide __ulldiv(wide a, wide b)
{
	unsigned top, guess;
	int shift;

	if (HIGH(b) != 0) {
		shift = __leading_zeros(HIGH(b));
		/* Against the divisor's top 32 bits, the quotient is right or one too high. */
		guess = __divide_words(HIGH(a >> 1), LOW(a >> 1), HIGH(b << shift)) >> (31 - shift);
		guess -= guess != 0;
		return guess + (a - guess * b >= b);
	}
	if (LOW(b) == 0)
		return ~0ULL; /* as the machine's own division gives */
	if (HIGH(a) == 0)
		return LOW(a) / LOW(b);
	top = HIGH(a) / LOW(b);
	a = WIDE(HIGH(a) % LOW(b), LOW(a));
	if (LOW(b) >> 16 == 0) {
		guess = LOW(a >> 16) / LOW(b);
		return WIDE(top, guess << 16 | (LOW(a) - (guess << 16) * LOW(b)) / LOW(b));
	}
	shift = __leading_zeros(LOW(b));
	a <<= shift;
	return WIDE(top, __divide_words(HIGH(a), LOW(a), LOW(b) << shift));
}

long long __lldiv(long long a, long long b)
{
	wide quotient = __ulldiv(a < 0 ? -(wide)a : a, b < 0 ? -(wide)b : b);

	return (a ^ b) < 0 ? -quotient : quotient;
}

wide __ullmod(wide a, wide b) { return a - a / b * b; }
long long __llmod(long long a, long long b) { return a - a / b * b; }

wide __lladd(wide a, wide b) { return a + b; }
wide __llsub(wide a, wide b) { return a - b; }
wide __llmul(wide a, wide b) { return a * b; }
wide __lland(wide a, wide b) { return a & b; }
wide __llor(wide a, wide b) { return a | b; }
wide __llxor(wide a, wide b) { return a ^ b; }
wide __llnot(wide a) { return ~a; }
wide __llneg(wide a) { return -a; }
wide __llshl(wide a, int count) { return a << count; }
wide __ullshr(wide a, int count) { return a >> count; }
long long __llshr(long long a, int count) { return a >> count; }
int __llcmp(long long a, long long b) { return (a > b) - (a < b); }
int __ullcmp(wide a, wide b) { return (a > b) - (a < b); }
int __lltest(wide a) { return a != 0; }
long long __llfromint(int n) { return n; }
wide __llfromuint(unsigned n) { return n; }
