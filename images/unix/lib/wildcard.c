#include "wildcard.h"
#include "command.h"
#include <ctype.h>
#include <string.h>

static int is_blank(int c) { return c == ' ' || c == '\t'; }

static const struct {
	const char *name;
	int (*test)(int);
} classes[] = {
	{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", is_blank}, {"[:cntrl:]", iscntrl},
	{"[:digit:]", isdigit}, {"[:graph:]", isgraph}, {"[:lower:]", islower}, {"[:print:]", isprint},
	{"[:punct:]", ispunct}, {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit},
};

static int literal(const char **pattern)
{
	if (**pattern == '\\' && (*pattern)[1] != '\0')
		++*pattern;
	return (unsigned char)*(*pattern)++;
}

/* Reads one member of a set: a class, a range or a character. */
static int member_has(const char **pattern, int c)
{
	int i, low;

	for (i = 0; **pattern == '[' && i < COUNT(classes); i++)
		if (strncmp(*pattern, classes[i].name, strlen(classes[i].name)) == 0) {
			*pattern += strlen(classes[i].name);
			return classes[i].test(c) != 0;
		}
	low = literal(pattern);
	if (**pattern != '-' || (*pattern)[1] == ']' || (*pattern)[1] == '\0')
		return c == low;
	++*pattern;
	return c <= literal(pattern) && c >= low;
}

/* Reads what stands for one character. A bracket that is never closed stands for itself. */
static int element_has(const char **pattern, int c)
{
	const char *set = *pattern + 1;

	if (**pattern == '?') {
		++*pattern;
		return 1;
	}
	if (**pattern == '[') {
		int is_negated = *set == '!' || *set == '^', is_found = 0;

		for (set += is_negated; *set != '\0';) {
			is_found |= member_has(&set, c);
			if (*set == ']') {
				*pattern = set + 1;
				return is_found != is_negated;
			}
		}
	}
	return literal(pattern) == c;
}

/* Only the latest star need ever take more, so the time is at worst the product of the lengths. */
int matches_wildcard(const char *pattern, const char *text)
{
	const char *after_star = NULL, *star_end = NULL;

	while (*text != '\0') {
		if (*pattern == '*') {
			after_star = ++pattern;
			star_end = text;
		} else if (*pattern != '\0' && element_has(&pattern, (unsigned char)*text)) {
			text++;
		} else if (after_star != NULL) {
			pattern = after_star;
			text = ++star_end;
		} else {
			return 0;
		}
	}
	return pattern[strspn(pattern, "*")] == '\0';
}
