/*
 * Says whether there is a match, at the cost of two look-ups a byte. A state is the set of places
 * that the machine is in after a byte. States are made when first reached, and forgotten if they
 * outgrow their allowance; the threads then decide for that text.
 */
#include "program.h"
#include <stdlib.h>
#include <string.h>

#define ALLOWANCE (sizeof(int) == 2 ? 8000L : 1000000L) /* bytes, for all patterns together */
#define BUCKETS (sizeof(int) == 2 ? 8 : 256)

struct state {
	struct state *same_hash;
	enum neighbour before;
	int count, *places;
	struct state *next[1]; /* for each class, then for the end of the text; NULL until needed */
};

struct automaton {
	unsigned char class_of[256]; /* bytes that the pattern cannot tell apart share a class */
	int classes;
	long size;
	struct state *starts[3], *buckets[BUCKETS];
};

static struct state matched, failed;
static long total_size;

/* Each boundary between a member and a non-member starts a class. */
static void mark_edges(unsigned char *edges, const unsigned char *set)
{
	int c;

	for (c = 1; c < 256; c++)
		if (!IN_SET(set, c) != !IN_SET(set, c - 1))
			edges[c] = 1;
}

static struct automaton *make_automaton(const struct regex *re)
{
	struct automaton *a;
	const struct instruction *i;
	unsigned char *edges;
	int c;

	if (total_size + (long)sizeof *a > ALLOWANCE || (a = calloc(1, sizeof *a)) == NULL)
		return NULL;
	total_size += sizeof *a;
	edges = a->class_of;
	for (i = re->code; i->operation != ACCEPT; i++)
		if (i->operation == BYTE)
			edges[i->byte] = edges[(i->byte + 1) & 0xff] = edges[i->argument] = edges[(i->argument + 1) & 0xff] = 1;
	for (c = 0; c < re->set_count; c++)
		mark_edges(edges, re->sets + (size_t)c * SET_BYTES);
	for (c = 1; re->conditions & ~(TEXT_START | TEXT_END) && c < 128; c++)
		edges[c] |= neighbour_of(c) != neighbour_of(c - 1);
	for (edges[0] = 0, c = 1; c < 256; c++)
		a->class_of[c] = a->class_of[c - 1] + edges[c];
	a->classes = a->class_of[255] + 1;
	return a;
}

static void forget_states(struct automaton *a)
{
	struct state *state;
	int i;

	for (i = 0; i < (int)BUCKETS; i++)
		while ((state = a->buckets[i]) != NULL) {
			a->buckets[i] = state->same_hash;
			free(state);
		}
	for (i = 0; i < COUNT(a->starts); i++)
		a->starts[i] = NULL;
	total_size -= a->size;
	a->size = 0;
}

void free_automaton(struct regex *re)
{
	if (re->automaton == NULL)
		return;
	forget_states(re->automaton);
	total_size -= sizeof *re->automaton;
	free(re->automaton);
}

/* NULL if there is no room. */
static struct state *find_state(struct automaton *a, enum neighbour before, const int *places, int count)
{
	size_t bytes = count * sizeof *places;
	size_t size = sizeof(struct state) + a->classes * sizeof(struct state *) + bytes;
	struct state **bucket, *state;
	unsigned hash = before;
	int i;

	for (i = 0; i < count; i++)
		hash = hash * 5 + places[i];
	bucket = &a->buckets[hash % BUCKETS];
	for (state = *bucket; state != NULL; state = state->same_hash)
		if (state->before == before && state->count == count && memcmp(state->places, places, bytes) == 0)
			return state;
	if (total_size + (long)size > ALLOWANCE || (state = calloc(1, size)) == NULL)
		return NULL;
	total_size += size;
	a->size += size;
	state->before = before;
	state->count = count;
	state->places = memcpy((char *)state + size - bytes, places, bytes);
	state->same_hash = *bucket;
	return *bucket = state;
}

/* The state after `c`, which is EOF at the end of the text. */
static struct state *step(const struct regex *re, const struct state *from, int c)
{
	enum neighbour after = c == EOF ? NOTHING : re->conditions & ~(TEXT_START | TEXT_END) ? neighbour_of(c)
	    : OTHER_BYTE;
	struct threads *threads = start_threads(re, 0);
	int kind = kind_between(from->before, after), count = 0, n;

	for (n = 0; n < from->count; n++)
		follow(re, threads, from->places[n], NULL, 0, kind);
	follow(re, threads, 0, NULL, 0, kind);
	for (n = 0; n < threads->count; n++) {
		const struct instruction *i = re->code + threads->places[n];

		if (i->operation == ACCEPT)
			return &matched;
		if (c != EOF && TAKES(re, i, c))
			threads->places[count++] = threads->places[n] + 1;
	}
	if (c == EOF || (count == 0 && re->is_anchored))
		return &failed;
	return find_state(re->automaton, after, threads->places, count);
}

enum verdict run_automaton(struct regex *re, const struct subject *s, size_t from)
{
	const unsigned char *p = s->text + from, *end = s->text + s->length;
	enum neighbour before = from == 0 ? NOTHING : neighbour_of(p[-1]);
	struct automaton *a = re->automaton;
	struct state *state, *next;
	int no_places = 0;

	if (a == NULL && (a = re->automaton = make_automaton(re)) == NULL)
		return UNDECIDED;
	if ((state = a->starts[before]) == NULL)
		state = a->starts[before] = find_state(a, before, &no_places, 0);
	for (; state != NULL; state = next, p++) {
		int class = p == end ? a->classes : a->class_of[*p];

		if ((next = state->next[class]) == NULL)
			next = state->next[class] = step(re, state, p == end ? EOF : *p);
		if (next == &matched)
			return MATCH;
		if (next == &failed)
			return NO_MATCH;
	}
	forget_states(a);
	return UNDECIDED;
}
