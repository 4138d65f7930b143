/* From a pattern to a program. */
#include "program.h"
#include <ctype.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define MOST_INSTRUCTIONS (sizeof(int) == 2 ? 2500L : 120000L)
#define MOST_REPEATS 32767
#define DEEPEST 100
#define UNBOUNDED (-1)

struct compiler {
	struct regex *re;
	size_t capacity;
	const char *next, *end;
	int depth, groups;
	int closed_groups; /* a bit for each */
	jmp_buf failure;
};

static void refuse(struct compiler *c, const char *reason)
{
	regex_error = reason;
	longjmp(c->failure, 1);
}

static void insert(struct compiler *c, int place, enum operation operation, int argument)
{
	struct regex *re = c->re;
	struct instruction *at;

	if (re->length >= MOST_INSTRUCTIONS)
		refuse(c, "regular expression too big");
	re->code = make_room(re->code, re->length, &c->capacity, sizeof *re->code);
	at = re->code + place;
	memmove(at + 1, at, (re->length++ - place) * sizeof *at);
	at->operation = operation;
	at->byte = 0;
	at->argument = argument;
	if (operation == REQUIRE)
		re->conditions |= argument;
}

static void emit(struct compiler *c, enum operation operation, int argument)
{
	insert(c, c->re->length, operation, argument);
}

static void emit_byte(struct compiler *c, int byte)
{
	int folds = c->re->flags & REGEX_IGNORE_CASE;

	emit(c, BYTE, folds ? toupper(byte) : byte);
	c->re->code[c->re->length - 1].byte = folds ? tolower(byte) : byte;
}

static const char *emit_bracket(struct compiler *c, const char *from, const char *end)
{
	struct regex *re = c->re;
	unsigned char *set;

	re->sets = reallocate(re->sets, (size_t)(re->set_count + 1) * SET_BYTES);
	set = memset(re->sets + (size_t)re->set_count * SET_BYTES, 0, SET_BYTES);
	if ((from = parse_bracket(from, end, re->flags, set)) == NULL)
		refuse(c, regex_error);
	emit(c, SET, re->set_count++);
	return from;
}

/* Where an operator that is spelled \x in basic patterns and x in extended ones ends, or NULL. */
static const char *after_operator(const struct compiler *c, const char *p, int operator)
{
	if (!(c->re->flags & REGEX_EXTENDED) && operator != '*' && (p == c->end || *p++ != '\\'))
		return NULL;
	return p < c->end && *p == operator ? p + 1 : NULL;
}

static int accept(struct compiler *c, int operator)
{
	const char *after = after_operator(c, c->next, operator);

	if (after != NULL)
		c->next = after;
	return after != NULL;
}

static int ends_branch(const struct compiler *c)
{
	return c->next == c->end || after_operator(c, c->next, '|') != NULL ||
	       (c->depth > 0 && after_operator(c, c->next, ')') != NULL);
}

static int parse_count(struct compiler *c, int absent)
{
	long count = 0;

	if (c->next == c->end || !isdigit((unsigned char)*c->next))
		return absent;
	while (c->next < c->end && isdigit((unsigned char)*c->next))
		if ((count = count * 10 + (*c->next++ - '0')) > MOST_REPEATS)
			refuse(c, "regular expression too big");
	return (int)count;
}

static int parse_repetition(struct compiler *c, int *least, int *most)
{
	const char *start = c->next;

	*least = accept(c, '+');
	*most = UNBOUNDED;
	if (*least == 1 || accept(c, '*'))
		return 1;
	*most = 1;
	if (accept(c, '?'))
		return 1;
	if (!accept(c, '{'))
		return 0;
	*most = *least = parse_count(c, UNBOUNDED);
	if (c->next < c->end && *c->next == ',') {
		c->next++;
		*most = parse_count(c, UNBOUNDED);
		if (*least == UNBOUNDED)
			*least = 0;
	}
	if (!accept(c, '}')) {
		if (!(c->re->flags & REGEX_EXTENDED))
			refuse(c, "unmatched \\{");
		c->next = start; /* an ordinary brace */
		return 0;
	}
	if (*least == UNBOUNDED || (*most != UNBOUNDED && *most < *least))
		refuse(c, "invalid interval");
	return 1;
}

static void copy_code(struct compiler *c, int from, int size)
{
	for (; size > 0; size--) {
		emit(c, ANY, 0);
		c->re->code[c->re->length - 1] = c->re->code[from++];
	}
}

/* Repeats the code from `start` on. x{2,4} becomes xx(xx?)?, and x* becomes (x+)?. */
static void repeat(struct compiler *c, int start, int least, int most)
{
	struct regex *re = c->re;
	int size = re->length - start, i;

	if (most == 0 || size == 0) {
		re->length = start;
		return;
	}
	for (i = 1; i < least; i++)
		copy_code(c, start, size);
	if (most == UNBOUNDED)
		emit(c, LOOP, -size);
	for (i = least > 0 ? least : 1; i < most; i++) {
		emit(c, FORK, (int)((long)(most - i) * (size + 1)));
		copy_code(c, start, size);
	}
	if (least == 0)
		insert(c, start, FORK, re->length + 1 - start);
}

static void parse_alternatives(struct compiler *);

static void parse_group(struct compiler *c)
{
	int group = ++c->groups;

	if (++c->depth > DEEPEST)
		refuse(c, "groups nested too deeply");
	if (group < REGEX_SPANS)
		emit(c, SAVE, 2 * group);
	parse_alternatives(c);
	if (!accept(c, ')'))
		refuse(c, "unmatched (");
	c->depth--;
	if (group < REGEX_SPANS) {
		emit(c, SAVE, 2 * group + 1);
		c->closed_groups |= 1 << group;
	}
	if (group > c->re->groups)
		c->re->groups = group;
}

static const struct {
	char letter, condition;
	const char *bracket;
} escapes[] = {
	{'<', WORD_START}, {'>', WORD_END}, {'b', WORD_START | WORD_END}, {'B', NO_WORD_EDGE},
	{'`', TEXT_START}, {'\'', TEXT_END},
	{'w', 0, "[:alnum:]_]"}, {'W', 0, "^[:alnum:]_]"}, {'s', 0, "[:space:]]"}, {'S', 0, "^[:space:]]"},
};

static void parse_escape(struct compiler *c)
{
	int letter, i;

	if (c->next == c->end)
		refuse(c, "trailing backslash");
	letter = (unsigned char)*c->next++;
	for (i = 0; i < COUNT(escapes) && escapes[i].letter != letter;)
		i++;
	if (i < COUNT(escapes) && escapes[i].bracket != NULL) {
		emit_bracket(c, escapes[i].bracket, strchr(escapes[i].bracket, '\0'));
	} else if (i < COUNT(escapes)) {
		emit(c, REQUIRE, escapes[i].condition);
	} else if (letter >= '1' && letter <= '9') {
		if (!(c->closed_groups & 1 << (letter - '0')))
			refuse(c, "invalid back-reference");
		emit(c, REFERENCE, letter - '0');
		c->re->has_references = 1;
	} else if (letter == ')' && !(c->re->flags & REGEX_EXTENDED)) {
		refuse(c, "unmatched )");
	} else {
		emit_byte(c, letter);
	}
}

static void parse_atom(struct compiler *c)
{
	int is_extended = c->re->flags & REGEX_EXTENDED, byte;

	if (accept(c, '(')) {
		parse_group(c);
		return;
	}
	byte = (unsigned char)*c->next++;
	if (byte == '.')
		emit(c, ANY, 0);
	else if (byte == '[')
		c->next = emit_bracket(c, c->next, c->end);
	else if (byte == '\\')
		parse_escape(c);
	else if (byte == '^' && is_extended)
		emit(c, REQUIRE, TEXT_START);
	else if (byte == '$' && (is_extended || ends_branch(c)))
		emit(c, REQUIRE, TEXT_END);
	else
		emit_byte(c, byte);
}

/* A repetition with nothing before it is ordinary text in a basic pattern, and void in an extended one. */
static void parse_branch(struct compiler *c)
{
	int least, most;

	if (c->re->flags & REGEX_EXTENDED) {
		while (parse_repetition(c, &least, &most))
			continue;
	} else if (c->next < c->end && *c->next == '^') {
		c->next++;
		emit(c, REQUIRE, TEXT_START);
	}
	while (!ends_branch(c)) {
		int start = c->re->length;

		parse_atom(c);
		while (parse_repetition(c, &least, &most))
			repeat(c, start, least, most);
	}
}

/* Until the last alternative is known, the jump that ends each holds the place of the one before. */
static int end_alternative(struct compiler *c, int start, int earlier_jump)
{
	insert(c, start, FORK, c->re->length + 2 - start);
	emit(c, JUMP, earlier_jump);
	return c->re->length - 1;
}

static void join_alternatives(struct regex *re, int jump)
{
	while (jump >= 0) {
		int earlier = re->code[jump].argument;

		re->code[jump].argument = re->length - jump;
		jump = earlier;
	}
}

static void parse_alternatives(struct compiler *c)
{
	int jump = -1;

	for (;;) {
		int start = c->re->length;

		parse_branch(c);
		if (!accept(c, '|'))
			break;
		jump = end_alternative(c, start, jump);
	}
	join_alternatives(c->re, jump);
}

static void parse_list(struct compiler *c, const char *end)
{
	int flags = c->re->flags, jump = -1;

	for (;; c->next++) {
		int start = c->re->length;

		if (!(flags & REGEX_LIST) || (c->end = memchr(c->next, '\n', end - c->next)) == NULL)
			c->end = end;
		c->groups = c->closed_groups = 0;
		while (flags & REGEX_FIXED && c->next < c->end)
			emit_byte(c, (unsigned char)*c->next++);
		parse_alternatives(c);
		if (c->next == end)
			break;
		jump = end_alternative(c, start, jump);
	}
	join_alternatives(c->re, jump);
}

/* Notes what lets a search skip text. */
static void study(struct regex *re)
{
	struct threads *threads = start_threads(re, 0);
	int i, c;

	follow(re, threads, 0, NULL, 0, ~TEXT_START);
	re->is_anchored = threads->count == 0;
	threads = start_threads(re, 0);
	follow(re, threads, 0, NULL, 0, ~0);
	for (i = 0; i < threads->count; i++) {
		const struct instruction *first = re->code + threads->places[i];

		if (first->operation == BYTE) {
			ADD_TO_SET(re->first, first->byte);
			ADD_TO_SET(re->first, first->argument);
		} else if (first->operation == SET || first->operation == ANY) {
			for (c = 0; c < SET_BYTES; c++)
				re->first[c] |= first->operation == SET ? SET_OF(re, first)[c] : 0xff;
		} else {
			re->may_be_empty = 1;
		}
	}
	for (i = 0; re->code[i].operation == BYTE && re->code[i].byte == re->code[i].argument;)
		i++;
	if (i > 0 && i == re->length - 1)
		for (re->literal = allocate(i); --i >= 0;)
			re->literal[i] = re->code[i].byte;
}

struct regex *regex_compile(const char *pattern, size_t length, int flags)
{
	struct regex *volatile re = allocate(sizeof *re);
	struct compiler c;

	memset(&c, 0, sizeof c);
	c.re = re;
	c.next = pattern;
	re->flags = flags;
	if (flags & REGEX_LIST && compile_words(re, pattern, length))
		return re;
	if (setjmp(c.failure) != 0) {
		regex_free(re);
		return NULL;
	}
	if (flags & (REGEX_WHOLE_TEXT | REGEX_AT_START | REGEX_WHOLE_WORD))
		emit(&c, REQUIRE, flags & (REGEX_WHOLE_TEXT | REGEX_AT_START) ? TEXT_START : NO_WORD_BEFORE);
	parse_list(&c, pattern + length);
	if (flags & (REGEX_WHOLE_TEXT | REGEX_WHOLE_WORD))
		emit(&c, REQUIRE, flags & REGEX_WHOLE_TEXT ? TEXT_END : NO_WORD_AFTER);
	emit(&c, ACCEPT, 0);
	re->code = reallocate(re->code, re->length * sizeof *re->code);
	study(re);
	return re;
}

void regex_free(struct regex *re)
{
	if (re == NULL)
		return;
	free_automaton(re);
	free(re->code);
	free(re->sets);
	free(re->literal);
	free(re->words);
	free(re);
}

int regex_groups(const struct regex *re) { return re->groups; }
