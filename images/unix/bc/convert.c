/* Numbers to and from text, in any base. */
#include "number.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int line_width = 70;

/* A long line is broken with a backslash; that and the newline count towards the width. */
void print_character(int c)
{
	static int column;

	if (c == '\n') {
		column = 0;
	} else if (line_width > 2 && ++column > line_width - 2) {
		fputs("\\\n", stdout);
		column = 1;
	}
	putchar(c);
}

/* A digit alone has its own value in any base. Among others it is at most the base's largest. */
owned parse_constant(const char *text, int base)
{
	const char *point = strchr(text, '.');
	int places = point == NULL ? 0 : (int)strlen(point + 1), largest = text[1] == '\0' ? 35 : base - 1;
	owned n = NULL, unit;

	while (*text != '\0') {
		long part = 0, weight = 1;

		for (; *text != '\0' && weight < 10000000L; text++)
			if (*text != '.') {
				int digit = isdigit((unsigned char)*text) ? *text - '0' : *text - 'A' + 10;

				part = part * base + (digit < largest ? digit : largest);
				weight *= base;
			}
		n = n == NULL ? from_long(part) : add(exact_product(n, from_long(weight)), from_long(part));
	}
	if (base == 10 || places == 0) {
		n->scale = places;
		return n;
	}
	unit = power(from_long((long)base), from_long((long)places));
	return quotient(n, unit, places);
}

static void print_decimal(const struct number *n)
{
	int place = count_digits(n) > n->scale ? count_digits(n) : n->scale;

	while (--place >= 0) {
		if (place + 1 == n->scale)
			print_character('.');
		print_character('0' + digit_at(n, place));
	}
}

/* Above base 16 a digit is a decimal number, as wide as the largest. */
static void print_digit(int digit, int base, int is_spaced)
{
	char text[16], *p = text;

	if (base <= 16)
		sprintf(text, "%X", digit);
	else
		sprintf(text, is_spaced ? " %0*d" : "%0*d", sprintf(text, "%d", base - 1), digit);
	while (*p != '\0')
		print_character(*p++);
}

static void print_whole(owned n, int base)
{
	size_t count = 0, capacity = 0;
	int *digits = NULL;

	while (n->length > 0) {
		owned rest = quotient(share(n), from_long((long)base), 0);

		digits = make_room(digits, count, &capacity, sizeof *digits);
		digits[count++] = (int)to_long(subtract(n, exact_product(share(rest), from_long((long)base))));
		n = rest;
	}
	while (count > 0)
		print_digit(digits[--count], base, 1);
	free(digits);
	release(n);
}

/* As many digits as tell apart fractions of this scale. */
static void print_fraction(owned n, int base)
{
	owned weight = from_long(1L);
	int is_first;

	for (is_first = 1; count_digits(weight) <= n->scale; is_first = 0) {
		long digit;

		n = exact_product(n, from_long((long)base));
		digit = to_long(share(n));
		if (is_first)
			print_character('.');
		print_digit((int)digit, base, !is_first);
		n = subtract(n, from_long(digit));
		weight = exact_product(weight, from_long((long)base));
	}
	release(weight);
	release(n);
}

void print_number(owned n, int base)
{
	if (n->is_negative) {
		print_character('-');
		n = negate(n);
	}
	if (n->length == 0) {
		print_character('0');
	} else if (base == 10) {
		print_decimal(n);
	} else {
		owned whole = rescale(share(n), 0);

		print_whole(share(whole), base);
		print_fraction(subtract(share(n), whole), base);
	}
	release(n);
}
