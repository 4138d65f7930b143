/*
 * A compiled pattern is a program for a machine that may be in several places at once.
 * Jumps are relative, so a piece can be moved or copied. For example, ab*\|c is
 *
 *	0 FORK +6   1 BYTE a   2 FORK +3   3 BYTE b   4 LOOP -1   5 JUMP +2   6 BYTE c   7 ACCEPT
 *
 * Three matchers run it: automaton.c says only whether there is a match,
 * threads.c says where, and backtrack.c alone can do back-references.
 */
#ifndef REGEX_PROGRAM_H
#define REGEX_PROGRAM_H

#include "regex.h"

enum operation {
	BYTE,      /* takes `byte` or `argument`, its other case */
	SET,       /* takes a member of set number `argument` */
	ANY,       /* takes any byte */
	ACCEPT,
	FORK,      /* goes on, or else jumps */
	LOOP,      /* jumps, or else goes on */
	JUMP,
	SAVE,      /* notes the position in slot `argument` */
	REQUIRE,   /* goes on if the position is of the kind `argument` */
	REFERENCE  /* takes the text of group `argument` */
};

/* Kinds of position. */
#define TEXT_START 1
#define TEXT_END 2
#define WORD_START 4
#define WORD_END 8
#define NO_WORD_EDGE 16
#define NO_WORD_BEFORE 32
#define NO_WORD_AFTER 64

/* What lies on one side of a position. */
enum neighbour { NOTHING, WORD_BYTE, OTHER_BYTE };

struct instruction {
	unsigned char operation, byte;
	int argument;
};

struct regex {
	struct instruction *code;
	int length;
	unsigned char *sets;
	int set_count;
	int groups, flags;
	int has_references;
	int conditions; /* all that any REQUIRE asks about */
	int is_anchored; /* can match only at the start of the text */
	int may_be_empty;
	unsigned char first[SET_BYTES]; /* the bytes that can start a match */
	char *literal;                  /* if the pattern is just length - 1 plain bytes */
	char **words;                   /* in place of the program, for a long list of them */
	size_t word_count;
	struct automaton *automaton;
};

#define SET_OF(re, i) ((re)->sets + (size_t)(i)->argument * SET_BYTES)
#define TAKES(re, i, c) \
	((i)->operation == BYTE ? (c) == (i)->byte || (c) == (i)->argument \
	 : (i)->operation == SET ? IN_SET(SET_OF(re, i), c) != 0 : (i)->operation == ANY)

struct subject {
	const unsigned char *text;
	size_t length;
};

/* The places where the machine waits for a byte, best first, each with `width` slots. */
struct threads {
	int count, width;
	int *places;
	size_t *slots;
};

/* classes.c */
const char *parse_bracket(const char *from, const char *end, int flags, unsigned char *set);

/* threads.c */
enum neighbour neighbour_of(int c);
int kind_between(enum neighbour before, enum neighbour after);
int kind_at(const struct regex *, const struct subject *, size_t position);
struct threads *start_threads(const struct regex *, int width);
void follow(const struct regex *, struct threads *, int place, size_t *slots, size_t position, int kind);
size_t next_candidate(const struct regex *, const struct subject *, size_t from);
int run_threads(const struct regex *, const struct subject *, size_t from, size_t *slots, int width);

/* backtrack.c */
int run_backtracking(const struct regex *, const struct subject *, size_t from, size_t *slots);

/* words.c */
int compile_words(struct regex *, const char *pattern, size_t length); /* false if it is no such list */
int find_word(const struct regex *, const struct subject *, size_t from, size_t *slots);

/* automaton.c */
enum verdict { NO_MATCH, MATCH, UNDECIDED };
enum verdict run_automaton(struct regex *, const struct subject *, size_t from);
void free_automaton(struct regex *);

#endif
