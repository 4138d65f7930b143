/* The orders other than that of bytes. */
#include "sort.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define IS_DIGIT(p, end) ((p) < (end) && isdigit((unsigned char)*(p)))

/* Numbers are compared as text, so they may have any length. */
struct number {
	int sign;
	const char *whole, *fraction, *after;
	size_t whole_length, fraction_length; /* without the zeros at either end */
};

static const char *skip_blanks(const char *p, const char *end)
{
	while (p < end && (*p == ' ' || *p == '\t'))
		p++;
	return p;
}

static const char *scan_whole(const char *p, const char *end, struct number *n)
{
	while (p < end && *p == '0')
		p++;
	for (n->whole = p; IS_DIGIT(p, end);)
		p++;
	n->whole_length = p - n->whole;
	return p;
}

static void scan_number(const char *p, const char *end, struct number *n)
{
	p = skip_blanks(p, end);
	n->sign = p < end && *p == '-' ? -1 : 1;
	n->fraction = p = scan_whole(p + (n->sign < 0), end, n);
	if (p < end && *p == '.')
		for (n->fraction = ++p; IS_DIGIT(p, end);)
			p++;
	for (n->after = p; p > n->fraction && p[-1] == '0';)
		p--;
	n->fraction_length = p - n->fraction;
	if (n->whole_length == 0 && n->fraction_length == 0)
		n->sign = 0;
}

static int compare_wholes(const struct number *x, const struct number *y)
{
	if (x->whole_length != y->whole_length)
		return x->whole_length < y->whole_length ? -1 : 1;
	return memcmp(x->whole, y->whole, x->whole_length);
}

int compare_numbers(const char *a, const char *a_end, const char *b, const char *b_end)
{
	struct number x, y;
	int order;

	scan_number(a, a_end, &x);
	scan_number(b, b_end, &y);
	if (x.sign != y.sign)
		return x.sign - y.sign;
	if ((order = compare_wholes(&x, &y)) == 0)
		order = compare_bytes(x.fraction, x.fraction_length, y.fraction, y.fraction_length, 0);
	return x.sign < 0 ? -order : order;
}

static int magnitude(const char *p, const char *end)
{
	static const char units[] = "KMGTPE";
	const char *unit;
	struct number n;

	scan_number(p, end, &n);
	unit = n.after == end ? NULL : memchr(units, *n.after == 'k' ? 'K' : *n.after, sizeof units - 1);
	return unit == NULL ? 0 : n.sign * (int)(unit - units + 1);
}

int compare_sizes(const char *a, const char *a_end, const char *b, const char *b_end)
{
	int order = magnitude(a, a_end) - magnitude(b, b_end);

	return order != 0 ? order : compare_numbers(a, a_end, b, b_end);
}

static int scan_float(const char *p, const char *end, double *value)
{
	char *text = copy_bytes(p, end - p), *after;
	int is_number;

	*value = strtod(text, &after);
	is_number = after != text;
	free(text);
	return is_number;
}

int compare_floats(const char *a, const char *a_end, const char *b, const char *b_end)
{
	double x, y;
	int order = scan_float(a, a_end, &x) - scan_float(b, b_end, &y);

	return order != 0 ? order : x < y ? -1 : x > y;
}

static int month(const char *p, const char *end)
{
	static const char names[] = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC";
	int i;

	p = skip_blanks(p, end);
	for (i = 0; i < 12 && end - p >= 3; i++)
		if (compare_bytes(p, 3, names + 3 * i, 3, 1) == 0)
			return i + 1;
	return 0;
}

int compare_months(const char *a, const char *a_end, const char *b, const char *b_end)
{
	return month(a, a_end) - month(b, b_end);
}

/* Between numbers: ~, then the end, then letters, then the rest. */
static int version_rank(const char *p, const char *end)
{
	if (p == end || IS_DIGIT(p, end))
		return 0;
	return *p == '~' ? -1 : (unsigned char)*p + (isalpha((unsigned char)*p) ? 1 : 257);
}

int compare_versions(const char *a, const char *a_end, const char *b, const char *b_end)
{
	struct number x, y;
	int order = 0;

	while (order == 0 && (a < a_end || b < b_end)) {
		for (; (order = version_rank(a, a_end) - version_rank(b, b_end)) == 0 && version_rank(a, a_end) != 0; a++)
			b++;
		if (order == 0) {
			a = scan_whole(a, a_end, &x);
			b = scan_whole(b, b_end, &y);
			order = compare_wholes(&x, &y);
		}
	}
	return order;
}
