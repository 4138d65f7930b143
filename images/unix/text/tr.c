/* tr: translate, delete or squeeze bytes. */
#include "lines.h"
#include "regex.h"
#include <stdlib.h>
#include <string.h>

static int parse_byte(const char **text)
{
	const char *p = *text;
	int c = (unsigned char)*p++, digits;

	if (c == '\\' && *p >= '0' && *p <= '7') {
		for (c = digits = 0; digits < 3 && *p >= '0' && *p <= '7' && c < 32; digits++)
			c = c * 8 + (*p++ - '0');
	} else if (c == '\\' && *p != '\0') {
		c = (unsigned char)*p++;
		if (control_escape(c) >= 0)
			c = control_escape(c);
	}
	*text = p;
	return c;
}

static void add_members(struct string *bytes, const unsigned char *set, int wanted)
{
	int c;

	for (c = 0; c < 256; c++)
		if ((IN_SET(set, c) != 0) == wanted)
			string_add_char(bytes, c);
}

/* Each of these reads one bracketed form, and returns what follows it or NULL. */

static const char *parse_class(const char *p, struct string *bytes)
{
	unsigned char set[SET_BYTES] = {0};
	const char *close = strncmp(p, "[:", 2) == 0 ? strstr(p + 2, ":]") : NULL;

	if (strncmp(p, "[=", 2) == 0 && p[2] != '\0' && strncmp(p + 3, "=]", 2) == 0) {
		string_add_char(bytes, p[2]);
		return p + 5;
	}
	if (close == NULL)
		return NULL;
	if (!add_named_class(set, p + 2, close - p - 2))
		die("%.*s: unknown character class", (int)(close + 2 - p), p);
	add_members(bytes, set, 1);
	return close + 2;
}

static void parse_set(const char *p, size_t padded_length, struct string *bytes);

/* [c*n], or [c*] for as many as bring the whole to `padded_length`. */
static const char *parse_repeat(const char *p, size_t padded_length, struct string *bytes)
{
	struct string rest = {0};
	char *end;
	long count;
	int c;

	if (*p++ != '[' || *p == '\0')
		return NULL;
	c = parse_byte(&p);
	if (*p++ != '*' || (count = strtol(p, &end, *p == '0' ? 8 : 10)) < 0 || *end++ != ']')
		return NULL;
	if (count == 0 && padded_length > 0) {
		parse_set(end, 0, &rest);
		count = (long)padded_length - (long)bytes->length - (long)rest.length;
		string_free(&rest);
	}
	while (count-- > 0 && bytes->length < 8192)
		string_add_char(bytes, c);
	return end;
}

static void parse_set(const char *p, size_t padded_length, struct string *bytes)
{
	string_cut(bytes, 0);
	while (*p != '\0') {
		const char *start = p;
		int low, high;

		if ((p = parse_class(start, bytes)) != NULL || (p = parse_repeat(start, padded_length, bytes)) != NULL)
			continue;
		p = start;
		low = high = parse_byte(&p);
		if (*p == '-' && p[1] != '\0') {
			p++;
			if ((high = parse_byte(&p)) < low)
				die("%.*s: the range runs backwards", (int)(p - start), start);
		}
		while (low <= high)
			string_add_char(bytes, low++);
	}
}

static void complement(struct string *bytes)
{
	unsigned char set[SET_BYTES] = {0};
	size_t i;

	for (i = 0; i < bytes->length; i++)
		ADD_TO_SET(set, (unsigned char)bytes->text[i]);
	string_cut(bytes, 0);
	add_members(bytes, set, 0);
}

#define DELETED (-1)

int main(int argc, char **argv)
{
	static struct string from, to;
	static int image[256];
	static char is_squeezed[256];
	const struct string *last_set = &from;
	int complements = 0, deletes = 0, squeezes = 0, truncates = 0, previous = DELETED, c;
	size_t i;

	start_command("tr", argv, "[-cdst] set1 [set2]");
	while ((c = next_option("+Ccdst", "complement=c delete=d squeeze-repeats=s truncate-set1=t")) != 0)
		*(c == 'd' ? &deletes : c == 's' ? &squeezes : c == 't' ? &truncates : &complements) = 1;
	if (operand_count < (deletes == squeezes ? 2 : 1) || operand_count > (deletes && !squeezes ? 1 : 2))
		usage();
	parse_set(operands[0], 0, &from);
	if (complements)
		complement(&from);
	if (operand_count == 2) {
		parse_set(operands[1], from.length, &to);
		last_set = &to;
		if (!deletes && !truncates && to.length == 0 && from.length > 0)
			die("the second set is empty");
	}
	for (c = 0; c < 256; c++)
		image[c] = c;
	for (i = 0; i < from.length; i++)
		if (deletes)
			image[(unsigned char)from.text[i]] = DELETED;
		else if (i < to.length || (to.length > 0 && !truncates))
			image[(unsigned char)from.text[i]] = (unsigned char)to.text[i < to.length ? i : to.length - 1];
	for (i = 0; squeezes && i < last_set->length; i++)
		is_squeezed[(unsigned char)last_set->text[i]] = 1;
	while ((c = getchar()) != EOF) {
		if ((c = image[c]) == DELETED || (c == previous && is_squeezed[c]))
			continue;
		if (putchar(previous = c) == EOF)
			break;
	}
	close_input(stdin, "standard input");
	return finish();
}
