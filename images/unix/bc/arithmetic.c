/* Signs and scales. Results are cut short, never rounded. */
#include "number.h"
#include <limits.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

int scale;

/* `n` must be newly made. */
static owned label(owned n, int is_negative, long new_scale)
{
	if (new_scale > 2L * MOST_DIGITS)
		fail("number too long");
	n->is_negative = is_negative && n->length > 0;
	n->scale = (int)new_scale;
	return n;
}

owned rescale(owned n, int new_scale)
{
	if (n->scale != new_scale) {
		n = shift_digits(n, new_scale - n->scale);
		n->scale = new_scale;
	}
	return n;
}

long to_long(owned n)
{
	long value = 0;
	int i;

	for (n = rescale(n, 0), i = n->length; --i >= 0;)
		value = value >= LONG_MAX / (int)LIMB_BASE ? LONG_MAX : value * (int)LIMB_BASE + n->limbs[i];
	if (n->is_negative)
		value = -value;
	release(n);
	return value;
}

owned negate(owned n)
{
	n = shift_digits(n, 0);
	return label(n, !n->is_negative, (long)n->scale);
}

static owned combine(owned a, owned b, int is_b_negative)
{
	int common = MAX(a->scale, b->scale), is_a_negative = a->is_negative;

	a = rescale(a, common);
	b = rescale(b, common);
	if (is_a_negative == is_b_negative || compare_limbs(a, b) >= 0)
		return label(add_limbs(a, b, is_a_negative == is_b_negative ? 1 : -1), is_a_negative, (long)common);
	return label(add_limbs(b, a, -1), is_b_negative, (long)common);
}

owned add(owned a, owned b) { return combine(a, b, b->is_negative); }
owned subtract(owned a, owned b) { return combine(a, b, !b->is_negative); }

int compare(owned a, owned b)
{
	owned difference = subtract(a, b);
	int sign = difference->is_negative ? -1 : difference->length > 0;

	release(difference);
	return sign;
}

owned exact_product(owned a, owned b)
{
	int is_negative = a->is_negative != b->is_negative;
	long sum = (long)a->scale + b->scale;

	return label(a->length < b->length ? multiply_limbs(b, a) : multiply_limbs(a, b), is_negative, sum);
}

static owned at_most(owned n, int most) { return n->scale > most ? rescale(n, most) : n; }

owned multiply(owned a, owned b)
{
	int most = MAX(scale, MAX(a->scale, b->scale));

	return at_most(exact_product(a, b), most);
}

owned quotient(owned a, owned b, int wanted_scale)
{
	int is_negative = a->is_negative != b->is_negative;

	if (b->length == 0)
		fail("division by zero");
	if ((long)wanted_scale + b->scale > 2L * MOST_DIGITS)
		fail("number too long");
	a = rescale(a, wanted_scale + b->scale);
	return label(divide_limbs(a, b), is_negative, (long)wanted_scale);
}

owned divide(owned a, owned b) { return quotient(a, b, scale); }

owned modulo(owned a, owned b)
{
	owned whole = divide(share(a), share(b));

	return subtract(a, exact_product(whole, b));
}

owned power(owned base, owned exponent)
{
	int most = MAX(scale, base->scale), digits = MAX(count_digits(base) - 1, base->scale), is_growing;
	owned result = from_long(1L);
	long count, left;

	is_growing = compare_limbs(base, result) > 0;
	if (compare(share(exponent), rescale(share(exponent), 0)) != 0)
		complain("the exponent's fraction is ignored");
	count = to_long(exponent);
	left = count < 0 ? -count : count;
	if (left == LONG_MAX || (digits > 0 && left > 2L * MOST_DIGITS / digits) ||
	    (is_growing && left / 7 > (long)MOST_DIGITS))
		fail("exponent too large");
	for (; left > 0; left >>= 1) {
		if (left & 1)
			result = exact_product(result, share(base));
		if (left > 1)
			base = exact_product(base, share(base));
	}
	release(base);
	return count < 0 ? divide(from_long(1L), result) : at_most(result, most);
}

/* Newton's method on whole numbers, from above, until it stops falling. */
owned square_root(owned n)
{
	int wanted_scale = MAX(scale, n->scale);
	owned root, next;

	if (n->is_negative)
		fail("square root of a negative number");
	if (n->length == 0)
		return rescale(n, 0);
	if (wanted_scale > (int)MOST_DIGITS)
		fail("number too long");
	n = rescale(n, 2 * wanted_scale);
	for (root = shift_digits(from_long(1L), (count_digits(n) + 1) / 2);; root = next) {
		next = divide_limbs(add_limbs(divide_limbs(share(n), share(root)), share(root), 1), from_long(2L));
		if (compare_limbs(next, root) >= 0)
			break;
		release(root);
	}
	release(next);
	release(n);
	return label(root, 0, (long)wanted_scale);
}
