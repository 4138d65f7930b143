/* Taking an IEEE 754 double apart and scaling it. */
#include <errno.h>
#include <math.h>

#define FRACTION_BITS 52
#define ALL_ONES 0x7ff
#define BIAS 1023
#define FIELD(n) ((int)((n).bits >> FRACTION_BITS) & ALL_ONES)

union number {
	double value;
	unsigned long long bits;
};

double frexp(double x, int *exponent)
{
	union number n;

	n.value = x;
	*exponent = 0;
	if (x == 0 || FIELD(n) == ALL_ONES)
		return x;
	if (FIELD(n) == 0) {
		n.value *= 18446744073709551616.0;
		*exponent = -64;
	}
	*exponent += FIELD(n) - (BIAS - 1);
	n.bits += (unsigned long long)(BIAS - 1 - FIELD(n)) << FRACTION_BITS;
	return n.value;
}

double ldexp(double x, int twos)
{
	union number n, scale;
	int exponent;

	n.value = frexp(x, &exponent);
	if (x == 0 || FIELD(n) == ALL_ONES)
		return x;
	exponent += twos > 4 * BIAS ? 4 * BIAS : twos < -4 * BIAS ? -4 * BIAS : twos;
	if (exponent > BIAS + 1) {
		errno = ERANGE;
		return x * HUGE_VAL;
	}
	if (exponent > 1 - BIAS) {
		n.bits += (unsigned long long)exponent << FRACTION_BITS;
		return n.value;
	}
	/* One multiplication, so that a result too small to be normal is rounded only once. */
	n.bits += (unsigned long long)((exponent < -2000 ? -2000 : exponent) + 1000) << FRACTION_BITS;
	scale.bits = (unsigned long long)(BIAS - 1000) << FRACTION_BITS;
	if ((x = n.value * scale.value) == 0)
		errno = ERANGE;
	return x;
}

double modf(double x, double *whole)
{
	union number n, zero;
	int spare;

	n.value = x;
	zero.bits = n.bits & 1ULL << 63;
	spare = BIAS + FRACTION_BITS - FIELD(n);
	if (spare > FRACTION_BITS)
		n = zero;
	else if (spare > 0)
		n.bits = n.bits >> spare << spare;
	*whole = n.value;
	return x == n.value ? zero.value : x - n.value;
}
