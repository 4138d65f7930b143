/* Words, sentences, paragraphs and brackets. A position may be on the newline that ends its line. */
#include "vi.h"
#include <string.h>

enum kind { SPACE, WORD, PUNCTUATION };

#define IS_ONE_OF(c, characters) ((c) != '\0' && strchr(characters, c) != NULL)

int character_at(struct position at)
{
	const struct string *text = text_of(at.line);

	return at.column < (int)text->length ? (unsigned char)text->text[at.column] : '\n';
}

int step(struct position *at, int direction)
{
	if (direction > 0 ? at->column < length_of(at->line) : at->column > 0) {
		at->column = beside(at->line, at->column, direction);
		return 1;
	}
	if (at->line == (direction > 0 ? final_line() : 1))
		return 0;
	at->line += direction;
	at->column = direction > 0 ? 0 : length_of(at->line);
	return 1;
}

static enum kind kind_of(int c, int is_big)
{
	return IS_BLANK(c) || c == '\n' ? SPACE : is_big || is_word_byte(c) || c & 0x80 ? WORD : PUNCTUATION;
}

static enum kind kind_at(struct position at, int is_big) { return kind_of(character_at(at), is_big); }

/* An empty line counts as a word. */
static int is_gap(struct position at) { return kind_at(at, 1) == SPACE && length_of(at.line) > 0; }

void next_word(struct position *at, int is_big, int stops_at_line_end)
{
	enum kind kind = kind_at(*at, is_big);

	do
		if (!step(at, 1))
			return;
	while (kind != SPACE && kind_at(*at, is_big) == kind);
	if (stops_at_line_end && at->column == 0)
		return;
	while (is_gap(*at) && !(stops_at_line_end && character_at(*at) == '\n') && step(at, 1))
		continue;
}

static void go_to_edge(struct position *at, int direction, int is_big)
{
	enum kind kind = kind_at(*at, is_big);
	struct position next = *at;

	while (kind != SPACE && step(&next, direction) && kind_at(next, is_big) == kind)
		*at = next;
}

void previous_word(struct position *at, int is_big)
{
	while (step(at, -1) && is_gap(*at))
		continue;
	go_to_edge(at, -1, is_big);
}

void end_of_word(struct position *at, int is_big, int may_stay)
{
	while (!may_stay && step(at, 1) && kind_at(*at, is_big) == SPACE)
		continue;
	go_to_edge(at, 1, is_big);
}

int start_of_word(const struct string *text, int column, int least)
{
	enum kind kind = SPACE;

	for (; column > least; column--) {
		enum kind before = kind_of((unsigned char)text->text[column - 1], 0);

		if (kind != SPACE && before != kind)
			break;
		kind = before;
	}
	return column;
}

void next_paragraph(struct position *at, int direction, int is_section)
{
	int has_text = length_of(at->line) > 0;

	for (at->column = 0; at->line != (direction > 0 ? final_line() : 1);) {
		int first = (at->line += direction, character_at(*at));

		if (first == '\f' || (is_section ? first == '{' : first == '\n' && has_text))
			return;
		has_text |= first != '\n';
	}
	if (direction > 0 && !is_section)
		at->column = length_of(at->line);
}

/* A sentence ends with . ? or !, any closing marks, and a space. The first empty line after text is one too. */
static int starts_sentence(struct position at)
{
	int spaces = 0, c;

	if (length_of(at.line) == 0)
		return at.line == 1 || length_of(at.line - 1) > 0;
	if (kind_at(at, 1) == SPACE)
		return 0;
	for (;; spaces++) {
		if (!step(&at, -1) || length_of(at.line) == 0)
			return 1;
		if (!is_gap(at))
			break;
	}
	while (c = character_at(at), IS_ONE_OF(c, ")]\"'") && step(&at, -1))
		continue;
	return spaces > 0 && IS_ONE_OF(c, ".?!");
}

void next_sentence(struct position *at, int direction)
{
	while (step(at, direction) && !starts_sentence(*at))
		continue;
}

void matching_bracket(struct position *at)
{
	static const char brackets[] = "()[]{}";
	int depth = 0, index, c;

	for (; c = character_at(*at), !IS_ONE_OF(c, brackets); at->column++)
		if (c == '\n')
			beep();
	index = strchr(brackets, c) - brackets;
	while (c = character_at(*at), (depth += (c == brackets[index]) - (c == brackets[index ^ 1])) > 0)
		if (!step(at, index & 1 ? -1 : 1))
			beep();
}
