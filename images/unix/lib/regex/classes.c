/* Bracket expressions. */
#include "program.h"
#include <ctype.h>
#include <string.h>

static const struct {
	const char *name;
	int (*has)(int);
} classes[] = {
	{"alnum", isalnum}, {"alpha", isalpha}, {"blank", isblank}, {"cntrl", iscntrl},
	{"digit", isdigit}, {"graph", isgraph}, {"lower", islower}, {"print", isprint},
	{"punct", ispunct}, {"space", isspace}, {"upper", isupper}, {"xdigit", isxdigit},
};

const char *regex_error;

int is_word_byte(int c) { return isalnum(c & 0xff) || c == '_'; }

int add_named_class(unsigned char *set, const char *name, size_t length)
{
	int i, c;

	for (i = 0; i < COUNT(classes); i++) {
		if (strlen(classes[i].name) != length || memcmp(classes[i].name, name, length) != 0)
			continue;
		for (c = 0; c < 128; c++)
			if (classes[i].has(c))
				ADD_TO_SET(set, c);
		return 1;
	}
	return 0;
}

#define WHOLE_CLASS (-1)

/* Reads a byte, [.x.], [=x=] or [:class:]. A class goes straight into the set. */
static const char *parse_member(const char *p, const char *end, unsigned char *set, int *member)
{
	const char *name = p + 2, *close;

	*member = (unsigned char)*p;
	if (*p != '[' || p + 1 == end || (p[1] != ':' && p[1] != '.' && p[1] != '='))
		return p + 1;
	for (close = name; close + 1 < end; close++)
		if (close[0] == p[1] && close[1] == ']')
			break;
	if (close + 1 >= end)
		return end;
	*member = p[1] == ':' ? WHOLE_CLASS : (unsigned char)*name;
	if (p[1] == ':' ? add_named_class(set, name, close - name) : close == name + 1)
		return close + 2;
	regex_error = "unknown character class";
	return NULL;
}

/* `p` follows the [. Returns what follows the ], or NULL. */
const char *parse_bracket(const char *p, const char *end, int flags, unsigned char *set)
{
	int is_negated = p < end && *p == '^', low, high, c;
	const char *first = p += is_negated;

	while (p < end && (*p != ']' || p == first)) {
		if ((p = parse_member(p, end, set, &low)) == NULL)
			return NULL;
		high = low;
		if (p + 1 < end && *p == '-' && p[1] != ']') {
			if ((p = parse_member(p + 1, end, set, &high)) == NULL)
				return NULL;
			if (low == WHOLE_CLASS || high < low) {
				regex_error = "invalid range";
				return NULL;
			}
		}
		for (c = low; c != WHOLE_CLASS && c <= high; c++)
			ADD_TO_SET(set, c);
	}
	if (p == end) {
		regex_error = "unmatched [";
		return NULL;
	}
	for (low = 'a', high = 'A'; flags & REGEX_IGNORE_CASE && low <= 'z'; low++, high++)
		if (IN_SET(set, low) || IN_SET(set, high)) {
			ADD_TO_SET(set, low);
			ADD_TO_SET(set, high);
		}
	for (c = 0; is_negated && c < SET_BYTES; c++)
		set[c] = ~set[c];
	return p + 1;
}
