/*
 * Regular expressions: POSIX's basic and extended ones, with GNU's \+ \? \| \< \> \b \B \w \W \s \S.
 * The match is the leftmost and then the longest. Within it, earlier repetitions and alternatives
 * take all they can. Without back-references, time is at most the pattern's size times the text's.
 */
#ifndef REGEX_H
#define REGEX_H

#include "command.h"

#define REGEX_EXTENDED 1
#define REGEX_FIXED 2 /* no character is special */
#define REGEX_IGNORE_CASE 4
#define REGEX_LIST 8 /* each line of the pattern is an alternative */
#define REGEX_WHOLE_TEXT 16
#define REGEX_WHOLE_WORD 32
#define REGEX_AT_START 64

#define REGEX_SPANS 10 /* the whole match, then \1 to \9 */
#define NO_OFFSET ((size_t)-1)

struct regex;

struct span {
	size_t start, end; /* both 0 for a group that took no part */
};

/* NULL, with the reason in regex_error, for a bad pattern. */
struct regex *regex_compile(const char *pattern, size_t length, int flags);
extern const char *regex_error;
void regex_free(struct regex *);
int regex_groups(const struct regex *);

int regex_test(struct regex *, const char *text, size_t length);

/* Finds the first match that starts at `from` or later, and fills in `wanted` spans, at least one. */
int regex_search(struct regex *, const char *text, size_t length, size_t from, struct span *, int wanted);

/* For the editors' /pattern/replacement/: substitute.c. */

/* These copy up to the delimiter, an unescaped newline or NUL, and return where they stopped. */
const char *scan_pattern(const char *from, int delimiter, int flags, struct string *pattern);
const char *scan_replacement(const char *from, int delimiter, struct string *replacement);

struct substitution {
	struct string replacement; /* may hold & \0-\9 \u \l \U \L \E */
	long occurrence;           /* the first match to replace, from 1 */
	int is_global;             /* and all that follow */
};

int highest_group(const struct string *replacement);

/* True if anything was replaced; only then is `result` the new text. */
int substitute(struct regex *, const struct substitution *, const struct string *text, struct string *result);

/* Sets of bytes, which tr uses too: classes.c. */

#define SET_BYTES 32
#define IN_SET(set, c) ((set)[(c) >> 3] & 1 << ((c) & 7))
#define ADD_TO_SET(set, c) ((set)[(c) >> 3] |= 1 << ((c) & 7))

/* Adds a class such as "alpha". False if there is none of that name. */
int add_named_class(unsigned char *set, const char *name, size_t length);
int is_word_byte(int c);

#endif
