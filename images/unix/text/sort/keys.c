/* What part of a line counts, and how. */
#include "sort.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define IS_BLANK(c) ((c) == ' ' || (c) == '\t')
#define LINE_END (-1L)

struct position {
	long field, bytes; /* to pass over; at a key's end, 0 bytes means the whole field */
	int skips_blanks;
};

struct key {
	struct position start, end;
	int has_ordering, is_reversed, folds_case;
	int filter; /* 'd', 'i' or 0 */
	comparison *compare;
};

static const struct {
	char letter;
	comparison *compare;
} orders[] = {
	{'n', compare_numbers}, {'h', compare_sizes}, {'g', compare_floats}, {'M', compare_months}, {'V', compare_versions},
};

int separator = BLANKS, breaks_ties = 1;
static struct key whole_line = {{0}, {LINE_END}}, *keys;
static size_t key_count, key_capacity;

static int apply_letter(struct key *key, struct position *position, int letter)
{
	int i;

	key->has_ordering = 1;
	for (i = 0; i < COUNT(orders); i++)
		if (orders[i].letter == letter) {
			key->compare = orders[i].compare;
			return 1;
		}
	switch (letter) {
	case 'b': position->skips_blanks = 1; break;
	case 'd': key->filter = 'd'; break;
	case 'f': key->folds_case = 1; break;
	case 'i': key->filter = key->filter == 'd' ? 'd' : 'i'; break;
	case 'r': key->is_reversed = 1; break;
	default: return 0;
	}
	return 1;
}

void set_ordering(int letter)
{
	apply_letter(&whole_line, &whole_line.start, letter);
	whole_line.end.skips_blanks = whole_line.start.skips_blanks;
}

static struct key *new_key(void)
{
	struct key *key;

	keys = make_room(keys, key_count, &key_capacity, sizeof *keys);
	key = memset(&keys[key_count++], 0, sizeof *key);
	key->end.field = LINE_END;
	return key;
}

/* Reads FIELD[.BYTE][LETTERS] as written, up to a comma or the end. */
static const char *parse_position(const char *text, struct key *key, struct position *position, long usual_byte)
{
	char *p;

	position->field = strtol(text, &p, 10);
	position->bytes = *p == '.' && isdigit((unsigned char)p[1]) ? strtol(p + 1, &p, 10) : usual_byte;
	for (; *p != '\0' && *p != ','; p++)
		if (!apply_letter(key, position, *p))
			break;
	if (!isdigit((unsigned char)*text) || (*p != '\0' && *p != ','))
		die("%s: not a position such as 2, 2.3 or 2n", text);
	return p;
}

void add_key(const char *definition)
{
	struct key *key = new_key();
	const char *p = parse_position(definition, key, &key->start, 1L);

	if (--key->start.field < 0 || --key->start.bytes < 0 ||
	    (*p == ',' && (*parse_position(p + 1, key, &key->end, 0L) != '\0' || --key->end.field < 0)))
		die("%s: a key is START[,END], counted from 1", definition);
}

void add_old_key(const char *start, const char *end)
{
	struct key *key = new_key();

	parse_position(start, key, &key->start, 0L);
	if (end != NULL)
		parse_position(end, key, &key->end, 0L);
	if (end != NULL && key->end.bytes == 0 && key->end.field > 0)
		key->end.field--;
}

void finish_keys(void)
{
	struct key *key;

	if (key_count == 0)
		new_key();
	for (key = keys; key < keys + key_count; key++)
		if (!key->has_ordering) {
			struct position start = key->start, end = key->end;

			start.skips_blanks = end.skips_blanks = whole_line.start.skips_blanks;
			*key = whole_line;
			key->start = start;
			key->end = end;
		}
}

static const char *end_of_field(const char *p, const char *end)
{
	if (separator != BLANKS) {
		while (p < end && (unsigned char)*p != separator)
			p++;
		return p;
	}
	while (p < end && IS_BLANK(*p))
		p++;
	while (p < end && !IS_BLANK(*p))
		p++;
	return p;
}

static const char *locate(const struct position *position, const struct record *record, int is_end)
{
	const char *p = record->text, *end = record->end;
	long n;

	if (position->field == LINE_END)
		return end;
	for (n = position->field; n > 0 && p < end; n--)
		if ((p = end_of_field(p, end)) < end && separator != BLANKS)
			p++;
	if (is_end && position->bytes == 0)
		return end_of_field(p, end);
	while (position->skips_blanks && p < end && IS_BLANK(*p))
		p++;
	return position->bytes < (long)(size_t)(end - p) ? p + (size_t)position->bytes : end;
}

static void find_key(const struct key *key, struct record *record)
{
	record->key = locate(&key->start, record, 0);
	if ((record->key_end = locate(&key->end, record, 1)) < record->key)
		record->key_end = record->key;
}

void make_record(struct record *record, const char *text, size_t length)
{
	record->text = text;
	record->end = text + length;
	find_key(keys, record);
}

static int next_kept(const struct key *key, const char **p, const char *end)
{
	while (*p < end) {
		int c = (unsigned char)*(*p)++;

		if (key->filter == 'd' ? isalnum(c) || IS_BLANK(c) : isprint(c))
			return key->folds_case ? toupper(c) : c;
	}
	return EOF;
}

static int compare_key(const struct key *key, const struct record *x, const struct record *y)
{
	const char *a = x->key, *b = y->key;
	int order, c;

	if (key->compare != NULL)
		order = key->compare(a, x->key_end, b, y->key_end);
	else if (key->filter == 0)
		order = compare_bytes(a, x->key_end - a, b, y->key_end - b, key->folds_case);
	else
		do
			c = next_kept(key, &a, x->key_end);
		while ((order = c - next_kept(key, &b, y->key_end)) == 0 && c != EOF);
	return key->is_reversed ? -order : order;
}

int compare_records(const struct record *a, const struct record *b)
{
	int order = compare_key(keys, a, b);
	size_t i;

	for (i = 1; order == 0 && i < key_count; i++) {
		struct record x = *a, y = *b;

		find_key(&keys[i], &x);
		find_key(&keys[i], &y);
		order = compare_key(&keys[i], &x, &y);
	}
	if (order != 0 || !breaks_ties)
		return order;
	order = compare_bytes(a->text, a->end - a->text, b->text, b->end - b->text, 0);
	return whole_line.is_reversed ? -order : order;
}
