/* Chooses the quickest matcher that can answer. */
#include "program.h"
#include <string.h>

static int find_literal(const struct regex *re, const struct subject *s, size_t from, size_t *slots)
{
	size_t length = re->length - 1;
	const unsigned char *p = s->text + from, *last;
	unsigned char first = re->literal[0], final = re->literal[length - 1];

	if (s->length - from < length)
		return 0;
	for (last = s->text + s->length - length; p <= last; p++)
		if (*p == first && p[length - 1] == final && memcmp(p, re->literal, length) == 0) {
			slots[0] = p - s->text;
			slots[1] = slots[0] + length;
			return 1;
		}
	return 0;
}

int regex_search(struct regex *re, const char *text, size_t length, size_t from, struct span *spans, int wanted)
{
	size_t slots[2 * REGEX_SPANS];
	int known = wanted <= re->groups ? wanted : re->groups + 1, is_found, i;
	struct subject s;

	if (from > length)
		return 0;
	s.text = (const unsigned char *)text;
	s.length = length;
	if (re->literal != NULL) {
		is_found = find_literal(re, &s, from, slots);
	} else if (re->words != NULL) {
		is_found = find_word(re, &s, from, slots);
	} else if (re->has_references) {
		is_found = run_backtracking(re, &s, from, slots);
	} else {
		enum verdict verdict = run_automaton(re, &s, from);

		if (verdict == NO_MATCH || (verdict == MATCH && wanted == 0))
			return verdict == MATCH;
		is_found = run_threads(re, &s, from, slots, known == 0 ? 2 : 2 * known);
	}
	for (i = 0; is_found && i < wanted; i++) {
		int took_part = i < known && slots[2 * i + 1] != NO_OFFSET;

		spans[i].start = took_part ? slots[2 * i] : 0;
		spans[i].end = took_part ? slots[2 * i + 1] : 0;
	}
	return is_found;
}

int regex_test(struct regex *re, const char *text, size_t length) { return regex_search(re, text, length, 0, NULL, 0); }
