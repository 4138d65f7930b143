/* Tries every path in turn. Only patterns with back-references come here. */
#include "program.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An untried path, or else a cell to restore on the way back to one. */
struct choice {
	int place; /* ~cell, for a cell */
	size_t value;
};

#define SLOTS (2 * REGEX_SPANS)

struct search {
	const struct regex *re;
	const struct subject *subject;
	size_t *cells; /* the slots, then where each loop last went round */
	struct choice *choices;
	size_t count, capacity;
};

static void push(struct search *s, int place, size_t value)
{
	s->choices = make_room(s->choices, s->count, &s->capacity, sizeof *s->choices);
	s->choices[s->count].place = place;
	s->choices[s->count++].value = value;
}

static void assign(struct search *s, int cell, size_t value)
{
	push(s, ~cell, s->cells[cell]);
	s->cells[cell] = value;
}

/* The position after a group's text, or NO_OFFSET. */
static size_t match_group(const struct search *s, int group, size_t position)
{
	const unsigned char *text = s->subject->text;
	size_t from = s->cells[2 * group], to = s->cells[2 * group + 1];

	if (to == NO_OFFSET || to - from > s->subject->length - position)
		return NO_OFFSET;
	for (; from < to; from++, position++)
		if (text[from] != text[position] &&
		    !(s->re->flags & REGEX_IGNORE_CASE && tolower(text[from]) == tolower(text[position])))
			return NO_OFFSET;
	return position;
}

/* Follows one path, noting those passed by. Returns where its match ends, or NO_OFFSET. */
static size_t try_path(struct search *s, int place, size_t position)
{
	for (; position != NO_OFFSET; place++) {
		const struct instruction *i = s->re->code + place;

		switch (i->operation) {
		case ACCEPT:
			return position;
		case FORK:
			push(s, place + i->argument, position);
			break;
		case LOOP:
			if (s->cells[SLOTS + place] == position)
				break; /* the last round took nothing */
			push(s, place + 1, position);
			assign(s, SLOTS + place, position);
			place += i->argument - 1;
			break;
		case JUMP:
			place += i->argument - 1;
			break;
		case SAVE:
			assign(s, i->argument, position);
			break;
		case REQUIRE:
			if (!(kind_at(s->re, s->subject, position) & i->argument))
				return NO_OFFSET;
			break;
		case REFERENCE:
			position = match_group(s, i->argument, position);
			break;
		default:
			if (position == s->subject->length || !TAKES(s->re, i, s->subject->text[position]))
				return NO_OFFSET;
			position++;
		}
	}
	return NO_OFFSET;
}

static int longest_from(struct search *s, size_t start, size_t *best)
{
	int is_found = 0;

	for (push(s, 0, start); s->count > 0;) {
		const struct choice *choice = &s->choices[--s->count];
		size_t end;

		if (choice->place < 0) {
			s->cells[~choice->place] = choice->value;
			continue;
		}
		end = try_path(s, choice->place, choice->value);
		if (end == NO_OFFSET || (is_found && end <= best[1]))
			continue;
		memcpy(best, s->cells, SLOTS * sizeof *best);
		best[0] = start;
		best[1] = end;
		is_found = 1;
		if (end == s->subject->length)
			break;
	}
	return is_found;
}

int run_backtracking(const struct regex *re, const struct subject *subject, size_t from, size_t *slots)
{
	size_t size = (SLOTS + re->length) * sizeof(size_t);
	struct search s = {0};

	s.re = re;
	s.subject = subject;
	s.cells = memset(reallocate(NULL, size), 0xff, size);
	while ((from = next_candidate(re, subject, from)) != NO_OFFSET && !longest_from(&s, from, slots))
		from++;
	free(s.cells);
	free(s.choices);
	return from != NO_OFFSET;
}
