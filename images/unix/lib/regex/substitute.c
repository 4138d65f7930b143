/* The s command, as sed, ed and vi share it. */
#include "regex.h"
#include <ctype.h>
#include <string.h>

static int is_end(int c) { return c == '\0' || c == '\n'; }

/* What follows a bracket expression, or just its [ if it is not closed. */
static const char *skip_bracket(const char *open)
{
	const char *p = open + 1;

	p += *p == '^';
	p += *p == ']';
	for (; *p != ']'; p++) {
		if (*p == '[' && (p[1] == ':' || p[1] == '.' || p[1] == '=')) {
			int mark = p[1];

			for (p += 3; !is_end(p[-1]) && !(p[-1] == mark && *p == ']');)
				p++;
			if (is_end(p[-1]))
				return open + 1;
		}
		if (is_end(*p))
			return open + 1;
	}
	return p + 1;
}

const char *scan_pattern(const char *p, int delimiter, int flags, struct string *pattern)
{
	const char *special = flags & REGEX_EXTENDED ? ".*[^$+?|(){" : ".*[^$";

	string_cut(pattern, 0);
	while (*p != delimiter && !is_end(*p)) {
		const char *after = *p == '[' ? skip_bracket(p) : *p == '\\' && p[1] != '\0' ? p + 2 : p + 1;

		if (*p == '\\' && p[1] == delimiter && strchr(special, delimiter) == NULL)
			p++;
		string_add_bytes(pattern, p, after - p);
		p = after;
	}
	return p;
}

const char *scan_replacement(const char *p, int delimiter, struct string *replacement)
{
	string_cut(replacement, 0);
	while (*p != delimiter && !is_end(*p)) {
		if (*p == '\\' && p[1] != '\0' && (*++p != delimiter || delimiter == '&'))
			string_add_char(replacement, '\\');
		string_add_char(replacement, *p++);
	}
	return p;
}

int highest_group(const struct string *replacement)
{
	const char *p, *end = replacement->text + replacement->length;
	int highest = 0;

	for (p = replacement->text; p < end; p++)
		if (*p == '\\' && isdigit((unsigned char)*++p) && *p - '0' > highest)
			highest = *p - '0';
	return highest;
}

struct casing {
	int once, lasting; /* the letter of the escape in force, or 0 */
};

static void add_cased(struct string *result, const char *bytes, size_t length, struct casing *casing)
{
	for (; length > 0; length--) {
		int c = (unsigned char)*bytes++, letter = casing->once != 0 ? casing->once : casing->lasting;

		string_add_char(result, letter == 0 ? c : letter == 'u' ? toupper(c) : tolower(c));
		casing->once = 0;
	}
}

static void expand(const struct string *replacement, const char *text, const struct span *spans, struct string *result)
{
	const char *p, *end = replacement->text + replacement->length;
	struct casing casing = {0, 0};

	for (p = replacement->text; p < end; p++) {
		int group = *p == '&' ? 0 : -1, escape = *p == '\\' && p + 1 < end ? (unsigned char)*++p : 0;

		if (isdigit(escape))
			group = escape - '0';
		if (group >= 0)
			add_cased(result, text + spans[group].start, spans[group].end - spans[group].start, &casing);
		else if (escape == 'u' || escape == 'l')
			casing.once = escape;
		else if (escape == 'U' || escape == 'L' || escape == 'E')
			casing.lasting = escape == 'E' ? 0 : tolower(escape);
		else
			add_cased(result, p, 1, &casing);
	}
}

int substitute(struct regex *re, const struct substitution *how, const struct string *text, struct string *result)
{
	struct span spans[REGEX_SPANS];
	size_t from = 0, copied = 0, previous_end = NO_OFFSET;
	int wanted = highest_group(&how->replacement) + 1;
	long count = 0;

	while (regex_search(re, text->text, text->length, from, spans, wanted)) {
		from = spans->end + (spans->start == spans->end);
		if (spans->end == previous_end)
			continue; /* an empty match may not touch the one before */
		previous_end = spans->end;
		if (++count < how->occurrence)
			continue;
		if (count == how->occurrence)
			string_cut(result, 0);
		string_add_bytes(result, text->text + copied, spans->start - copied);
		expand(&how->replacement, text->text, spans, result);
		copied = spans->end;
		if (!how->is_global)
			break;
	}
	if (count < how->occurrence)
		return 0;
	string_add_bytes(result, text->text + copied, text->length - copied);
	return 1;
}
