/* Arithmetic on whole numbers, by the methods of school. */
#include "number.h"
#include <stdlib.h>

#define BASE ((int)LIMB_BASE)
#define DIGITS ((int)LIMB_DIGITS)

static const int powers_of_ten[] = {1, 10, 100, 1000};

static owned make(long length)
{
	struct number *n;

	if (length > 2L * MOST_DIGITS / DIGITS || (n = calloc(1, sizeof *n + (size_t)length * sizeof *n->limbs)) == NULL) {
		fail("number too long");
		return NULL;
	}
	n->references = 1;
	n->length = (int)length;
	return n;
}

static owned trim(owned n)
{
	while (n->length > 0 && n->limbs[n->length - 1] == 0)
		n->length--;
	n->is_negative &= n->length > 0;
	return n;
}

static owned replace(owned a, owned b, owned result)
{
	release(a);
	release(b);
	return trim(result);
}

owned share(struct number *n)
{
	n->references++;
	return n;
}

void release(owned n)
{
	if (n != NULL && --n->references == 0)
		free(n);
}

owned from_long(long value)
{
	owned n = make(20L / DIGITS);

	for (n->length = 0; value > 0; value /= BASE)
		n->limbs[n->length++] = (short)(value % BASE);
	return n;
}

int compare_limbs(const struct number *a, const struct number *b)
{
	int i = a->length;

	if (i != b->length)
		return i - b->length;
	while (--i >= 0)
		if (a->limbs[i] != b->limbs[i])
			return a->limbs[i] - b->limbs[i];
	return 0;
}

owned add_limbs(owned a, owned b, int sign)
{
	owned sum = make((a->length > b->length ? a->length : b->length) + 1L);
	int carry = 0, i;

	for (i = 0; i < sum->length; i++) {
		int limb = carry + (i < a->length ? a->limbs[i] : 0) + (i < b->length ? sign * b->limbs[i] : 0);

		carry = limb < 0 ? -1 : limb >= BASE;
		sum->limbs[i] = limb - carry * BASE;
	}
	return replace(a, b, sum);
}

/* Adds `count` limbs times `factor`, which may be negative, to those at `to`. Returns the carry. */
static int add_multiple(short *to, const short *from, int count, int factor)
{
	int carry = 0;

	while (--count >= 0) {
		int limb = *to + *from++ * factor + carry;

		carry = limb >= 0 ? limb / BASE : -((BASE - 1 - limb) / BASE);
		*to++ = limb - carry * BASE;
	}
	return carry;
}

owned multiply_limbs(owned a, owned b)
{
	owned product = make((long)a->length + b->length);
	int i;

	for (i = 0; i < b->length; i++) {
		check_interrupt();
		if (b->limbs[i] != 0)
			product->limbs[i + a->length] = add_multiple(product->limbs + i, a->limbs, a->length, b->limbs[i]);
	}
	return replace(a, b, product);
}

/* Has a limb to spare at the top, even if that is 0. */
static owned scaled_copy(const struct number *n, int zero_limbs, int factor)
{
	owned copy = make(n->length + 1L + zero_limbs);

	copy->limbs[copy->length - 1] = add_multiple(copy->limbs + zero_limbs, n->limbs, n->length, factor);
	return copy;
}

static owned divide_by_limb(const struct number *n, int dropped_limbs, int divisor)
{
	owned result = make(n->length > dropped_limbs ? (long)n->length - dropped_limbs : 0L);
	int rest = 0, i;

	for (i = result->length; --i >= 0; rest %= divisor) {
		rest = rest * BASE + n->limbs[i + dropped_limbs];
		result->limbs[i] = rest / divisor;
	}
	return result;
}

/* With the divisor's top limb made large, a guess from the top limbs is at most two too high. */
owned divide_limbs(owned a, owned b)
{
	int count = b->length, factor = BASE / (b->limbs[count - 1] + 1), i;
	owned rest, divisor, result;

	if (count == 1 || a->length < count)
		return replace(a, b, count == 1 ? divide_by_limb(a, 0, b->limbs[0]) : make(0L));
	rest = scaled_copy(a, 0, factor);
	divisor = scaled_copy(b, 0, factor);
	result = make(a->length - count + 1L);
	for (i = result->length; --i >= 0;) {
		short *part = rest->limbs + i;
		int guess = (part[count] * BASE + part[count - 1]) / divisor->limbs[count - 1];

		check_interrupt();
		if (guess >= BASE)
			guess = BASE - 1;
		for (part[count] += add_multiple(part, divisor->limbs, count, -guess); part[count] < 0; guess--)
			part[count] += add_multiple(part, divisor->limbs, count, 1);
		result->limbs[i] = guess;
	}
	release(rest);
	release(divisor);
	return replace(a, b, result);
}

owned shift_digits(owned n, int places)
{
	owned result = places >= 0 ? scaled_copy(n, places / DIGITS, powers_of_ten[places % DIGITS])
	                           : divide_by_limb(n, -places / DIGITS, powers_of_ten[-places % DIGITS]);

	result->scale = n->scale;
	result->is_negative = n->is_negative;
	return replace(n, NULL, result);
}

int digit_at(const struct number *n, int place)
{
	return place / DIGITS < n->length ? n->limbs[place / DIGITS] / powers_of_ten[place % DIGITS] % 10 : 0;
}

int count_digits(const struct number *n)
{
	int count = n->length * DIGITS;

	while (count > 0 && digit_at(n, count - 1) == 0)
		count--;
	return count;
}
