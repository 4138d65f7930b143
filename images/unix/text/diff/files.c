/* The passes over two files that find what changed. */
#include "diff.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void take_line(struct side *side)
{
	if ((side->ending = read_line(side->file, &side->line)) == 0)
		die("%s: changed while it was being read", side->name);
	side->at++;
}

void go_to_line(struct side *side, long lines_before)
{
	if (lines_before < side->at) {
		rewind(side->file);
		side->at = 0;
	}
	while (side->at < lines_before)
		take_line(side);
}

int are_identical(struct side *sides, int *is_binary)
{
	int c[2], last[2] = {'\n', '\n'}, are_same = 1, i;

	do {
		for (i = 0; i < 2; i++) {
			FILE *file = sides[i].file;

			c[i] = file == NULL ? EOF : getc(file);
			if (c[i] == '\n' || (c[i] == EOF && last[i] != '\n' && last[i] != EOF))
				sides[i].lines++;
			else if (c[i] == '\0')
				*is_binary = 1;
			last[i] = c[i];
		}
		if (c[0] != c[1])
			are_same = 0;
	} while (c[0] != EOF || c[1] != EOF);
	for (i = 0; i < 2; i++) {
		if (sides[i].file != NULL && ferror(sides[i].file))
			die_about(sides[i].name);
		sides[i].at = sides[i].lines;
	}
	return are_same;
}

/* Reads a line, and leaves only what the options compare. */
static const struct string *take_essence(struct side *side)
{
	const char *from, *end;
	char *to;

	take_line(side);
	if (side->ending == LINE_UNENDED && !settings.blanks)
		string_add_char(&side->line, '\n');
	if (!settings.blanks && !settings.ignores_case)
		return &side->line;
	for (from = to = side->line.text, end = from + side->line.length; from < end; from++) {
		int c = (unsigned char)*from;

		if (!settings.blanks || !isspace(c))
			*to++ = settings.ignores_case ? tolower(c) : c;
		else if (settings.blanks == 'b' && from + 1 < end && !isspace((unsigned char)from[1]))
			*to++ = ' ';
	}
	side->line.length = to - side->line.text;
	return &side->line;
}

static int next_lines_agree(struct side *sides)
{
	const struct string *a = take_essence(&sides[0]), *b = take_essence(&sides[1]);

	return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

static line_hash hash_of(const struct string *line)
{
	const unsigned char *p = (const unsigned char *)line->text, *end = p + line->length;
	unsigned short high = 1, low = 1; /* two short sums are quicker than a long one on the PDP-11 */

	for (; p < end; p++) {
		low = (low ^ *p) * 403U + (low >> 9);
		high = high * 31421U + low;
	}
	return high == 0 && low == 0 ? 1 : (line_hash)high << 16 | low;
}

static void load(struct side *side, long head, long tail)
{
	long count = side->lines - head - tail;
	int i;

	if ((unsigned long)count >= (size_t)-1 / sizeof(line_hash) || count > INT_MAX / 2)
		die("%s: too many lines between the first and last differences", side->name);
	side->skipped = head;
	side->count = (int)count;
	side->hashes = reallocate(NULL, side->count * sizeof(line_hash));
	side->changed = (char *)allocate(side->count + 2) + 1;
	go_to_line(side, head);
	for (i = 0; i < side->count; i++)
		side->hashes[i] = hash_of(take_essence(side));
}

/* Different lines may share a hash. */
static void check_pairs(struct side *sides)
{
	int x = 0, y = 0;

	for (;; x++, y++) {
		while (sides[0].changed[x])
			x++;
		while (sides[1].changed[y])
			y++;
		if (x == sides[0].count)
			return;
		go_to_line(&sides[0], sides[0].skipped + x);
		go_to_line(&sides[1], sides[1].skipped + y);
		if (!next_lines_agree(sides))
			sides[0].changed[x] = sides[1].changed[y] = 1;
	}
}

int find_changes(struct side *sides)
{
	long shorter = sides[0].lines < sides[1].lines ? sides[0].lines : sides[1].lines, head = 0, tail = 0, left;
	int i;

	for (i = 0; i < 2; i++)
		go_to_line(&sides[i], 0L);
	while (head < shorter && next_lines_agree(sides))
		head++;
	if (head == sides[0].lines && head == sides[1].lines)
		return 0;
	if (settings.format == 'q')
		return 1;
	for (i = 0; i < 2; i++)
		go_to_line(&sides[i], sides[i].lines - (shorter - head));
	for (left = shorter - head; left > 0; left--)
		tail = next_lines_agree(sides) ? tail + 1 : 0;
	for (i = 0; i < 2; i++) /* the context stays in, as room for runs to slide */
		load(&sides[i], head > settings.context ? head - settings.context : 0,
		    tail > settings.context ? tail - settings.context : 0);
	align(sides);
	for (i = 0; i < 2; i++)
		free(sides[i].hashes);
	check_pairs(sides);
	return 1;
}
