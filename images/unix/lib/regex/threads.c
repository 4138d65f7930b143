/*
 * Runs every path through the program in step, one byte at a time. Of two threads that reach the
 * same place only the better goes on, so a step costs at most the program's length.
 */
#include "program.h"
#include <string.h>

/* Something to do on returning from a dead end: go to a place, or restore a slot. */
struct pending {
	int place; /* ~slot, for a slot */
	size_t value;
};

/* One working space serves all patterns. */
static struct threads lists[2];
static int current;
static struct pending *stack;
static unsigned *visited, generation;
static int most_places;
static long most_slots;

enum neighbour neighbour_of(int c) { return is_word_byte(c) ? WORD_BYTE : OTHER_BYTE; }

int kind_between(enum neighbour before, enum neighbour after)
{
	int kind = (before == NOTHING ? TEXT_START : 0) | (after == NOTHING ? TEXT_END : 0);

	if (before != WORD_BYTE)
		return kind | NO_WORD_BEFORE | (after == WORD_BYTE ? WORD_START : NO_WORD_AFTER | NO_WORD_EDGE);
	return kind | (after == WORD_BYTE ? NO_WORD_EDGE : NO_WORD_AFTER | WORD_END);
}

int kind_at(const struct regex *re, const struct subject *s, size_t position)
{
	if (!(re->conditions & ~(TEXT_START | TEXT_END)))
		return (position == 0 ? TEXT_START : 0) | (position == s->length ? TEXT_END : 0);
	return kind_between(position == 0 ? NOTHING : neighbour_of(s->text[position - 1]),
	                    position == s->length ? NOTHING : neighbour_of(s->text[position]));
}

static void *resize(void *block, long count, size_t size)
{
	if ((unsigned long)count > (size_t)-1 / size)
		die("out of memory");
	return reallocate(block, (size_t)count * size);
}

static struct threads *next_list(void)
{
	if (++generation == 0) {
		memset(visited, 0, most_places * sizeof *visited);
		generation = 1;
	}
	current = !current;
	lists[current].count = 0;
	return &lists[current];
}

/* An empty list, with room for the program. */
struct threads *start_threads(const struct regex *re, int width)
{
	long slots = (long)re->length * width;
	int i;

	for (i = 0; i < 2; i++) {
		if (re->length > most_places)
			lists[i].places = resize(lists[i].places, (long)re->length, sizeof(int));
		if (slots > most_slots)
			lists[i].slots = resize(lists[i].slots, slots, sizeof(size_t));
		lists[i].width = width;
	}
	if (slots > most_slots)
		most_slots = slots;
	if (re->length > most_places) {
		most_places = re->length;
		stack = resize(stack, (long)most_places, sizeof *stack);
		visited = resize(visited, (long)most_places, sizeof *visited);
		memset(visited, 0, most_places * sizeof *visited);
	}
	return next_list();
}

/* Adds all the threads that `place` leads to without taking a byte. `slots` end as they began. */
void follow(const struct regex *re, struct threads *list, int place, size_t *slots, size_t position, int kind)
{
	struct pending *top = stack;

	for (;;) {
		const struct instruction *i = re->code + place;

		if (visited[place] != generation) {
			visited[place] = generation;
			switch (i->operation) {
			case FORK:
				top++->place = place++ + i->argument;
				continue;
			case LOOP:
				top++->place = place + 1;
				place += i->argument;
				continue;
			case JUMP:
				place += i->argument;
				continue;
			case SAVE:
				if (i->argument < list->width) {
					top->place = ~i->argument;
					top++->value = slots[i->argument];
					slots[i->argument] = position;
				}
				place++;
				continue;
			case REQUIRE:
				if (!(kind & i->argument))
					break;
				place++;
				continue;
			default:
				if (list->width > 0) {
					size_t *copy = list->slots + list->count * list->width;
					int n = list->width;

					while (--n >= 0)
						copy[n] = slots[n];
				}
				list->places[list->count++] = place;
			}
		}
		do {
			if (top == stack)
				return;
			if ((place = (--top)->place) < 0)
				slots[~place] = top->value;
		} while (place < 0);
	}
}

/* The first position from `from` on where a match might start, or NO_OFFSET. */
size_t next_candidate(const struct regex *re, const struct subject *s, size_t from)
{
	if (from > s->length || (re->is_anchored && from > 0))
		return NO_OFFSET;
	if (re->may_be_empty)
		return from;
	for (; from < s->length; from++)
		if (IN_SET(re->first, s->text[from]))
			return from;
	return NO_OFFSET;
}

/* Slots 0 and 1 are the ends of the match. Threads that started earlier come earlier in a list. */
int run_threads(const struct regex *re, const struct subject *s, size_t position, size_t *best, int width)
{
	struct threads *now = start_threads(re, width), *next;
	size_t fresh[2 * REGEX_SPANS], *slots;
	int is_found = 0, kind = 0, n, c;

	memset(fresh, 0xff, width * sizeof *fresh);
	for (;; now = next, position++) {
		if (now->count == 0) {
			if (is_found || (position = next_candidate(re, s, position)) == NO_OFFSET)
				return is_found;
			now = next_list();
			kind = kind_at(re, s, position);
		}
		if (!is_found) {
			fresh[0] = position;
			follow(re, now, 0, fresh, position, kind);
		}
		next = next_list();
		c = position < s->length ? s->text[position] : EOF;
		if (c != EOF && re->conditions != 0)
			kind = kind_at(re, s, position + 1);
		for (n = 0, slots = now->slots; n < now->count; n++, slots += width) {
			const struct instruction *i = re->code + now->places[n];

			if (is_found && slots[0] > best[0])
				break;
			if (i->operation == ACCEPT) {
				memcpy(best, slots, width * sizeof *best);
				best[1] = position;
				is_found = 1;
			} else if (c != EOF && TAKES(re, i, c)) {
				follow(re, next, now->places[n] + 1, slots, position + 1, kind);
			}
		}
	}
}
