/*
 * A long list of plain words, as grep -f often has, is not compiled but sorted. Each byte of the
 * text then narrows the range of words that could match, so the list's length hardly matters.
 */
#include "program.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define FEWEST_WORDS 16

static int compare_words(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

static int fold(const struct regex *re, int c) { return re->flags & REGEX_IGNORE_CASE ? tolower(c) : c; }

int compile_words(struct regex *re, const char *pattern, size_t length)
{
	const char *special = re->flags & REGEX_FIXED ? "" : re->flags & REGEX_EXTENDED ? ".[\\*^$+?{|(" : ".[\\*^$";
	size_t count = 1, i;
	char *p;

	for (i = 0; i < length; i++) {
		if (strchr(special, pattern[i]) != NULL)
			return 0;
		count += pattern[i] == '\n';
	}
	if (count < FEWEST_WORDS)
		return 0;
	if (count > ((size_t)-2 - length) / sizeof p)
		die("out of memory");
	re->words = allocate(count * sizeof p + length + 1);
	re->words[re->word_count++] = p = (char *)(re->words + count);
	for (i = 0; i < length; i++, p++)
		if (pattern[i] == '\n')
			re->words[re->word_count++] = p + 1;
		else
			*p = fold(re, (unsigned char)pattern[i]);
	qsort(re->words, count, sizeof p, compare_words);
	re->conditions = re->flags & REGEX_WHOLE_WORD ? NO_WORD_BEFORE | NO_WORD_AFTER : 0;
	return 1;
}

/* The first of some words, alike before `depth`, whose byte there is at least `c`. */
static char **first_from(char **low, char **high, size_t depth, int c)
{
	while (low < high) {
		char **middle = low + (size_t)(high - low) / 2;

		if ((unsigned char)(*middle)[depth] < c)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Where the longest word that starts there ends, or NO_OFFSET. */
static size_t longest_word(const struct regex *re, const struct subject *s, size_t start, int end_kind)
{
	char **low = re->words, **high = low + re->word_count;
	size_t depth, end = NO_OFFSET;
	int c;

	for (depth = 0; low < high; depth++) {
		if ((*low)[depth] == '\0' && (end_kind == 0 || kind_at(re, s, start + depth) & end_kind))
			end = start + depth;
		if (start + depth == s->length || (c = fold(re, s->text[start + depth])) == '\0')
			break;
		low = first_from(low, high, depth, c);
		high = first_from(low, high, depth, c + 1);
	}
	return end;
}

int find_word(const struct regex *re, const struct subject *s, size_t from, size_t *slots)
{
	int is_whole = re->flags & REGEX_WHOLE_TEXT, is_word = re->flags & REGEX_WHOLE_WORD;
	int end_kind = is_whole ? TEXT_END : is_word ? NO_WORD_AFTER : 0;

	for (; from <= (is_whole ? 0 : s->length); from++)
		if ((!is_word || kind_at(re, s, from) & NO_WORD_BEFORE) &&
		    (slots[1] = longest_word(re, s, slots[0] = from, end_kind)) != NO_OFFSET)
			return 1;
	return 0;
}
