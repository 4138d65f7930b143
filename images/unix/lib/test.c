#include "basic.h"
#include "command.h"
#include "paths.h"
#include <ctype.h>
#include <string.h>
#include <unistd.h>

#define MISUSE 2
#define MOST_NESTING 50

/* In the order of `comparisons`. */
enum comparison { SAME, DIFFERENT, BEFORE, AFTER, EQ, NE, LT, GT, LE, GE, NEWER, OLDER, LINKED, ALSO_SAME };

static const char comparisons[][4] = {
	"=", "!=", "<", ">", "-eq", "-ne", "-lt", "-gt", "-le", "-ge", "-nt", "-ot", "-ef", "==",
};

struct test {
	char **next, **end;
	int depth, has_failed;
};

static int either(struct test *);

static int reject(struct test *test, const char *format, const char *word)
{
	if (!test->has_failed)
		complain(format, word);
	test->has_failed = 1;
	test->next = test->end;
	return 0;
}

static int is(const char *word, const char *spelling)
{
	return *word == *spelling && strcmp(word, spelling) == 0;
}

static int comparison_of(const char *word)
{
	int i;

	for (i = 0; i < COUNT(comparisons); i++)
		if (word[0] == comparisons[i][0] && word[1] == comparisons[i][1] && is(word, comparisons[i]))
			return i;
	return -1;
}

static int is_unary(const char *word)
{
	return word[0] == '-' && word[1] != '\0' && word[2] == '\0' &&
	       strchr("bcdefghknprstuwxzGLOS", word[1]) != NULL;
}

/* Numbers are compared as digits, so they may be of any size. */
struct number {
	const char *digits;
	size_t length;
	int sign;
};

static void read_number(struct test *test, const char *word, struct number *number)
{
	const char *at = word, *first;

	while (isspace((unsigned char)*at))
		at++;
	number->sign = *at == '-' ? -1 : 1;
	for (first = at += *at == '-' || *at == '+'; *at == '0';)
		at++;
	for (number->digits = at; isdigit((unsigned char)*at);)
		at++;
	if ((number->length = at - number->digits) == 0)
		number->sign = 0;
	while (at != first && isspace((unsigned char)*at))
		at++;
	if (at == first || *at != '\0')
		reject(test, "illegal number: %s", word);
}

static int compare_numbers(struct test *test, const char *left, const char *right)
{
	struct number a, b;

	read_number(test, left, &a);
	read_number(test, right, &b);
	if (a.sign != b.sign)
		return a.sign - b.sign;
	if (a.length != b.length)
		return a.length < b.length ? -a.sign : a.sign;
	return memcmp(a.digits, b.digits, a.length) * a.sign;
}

/* A file that is there is newer than one that is not. */
static int compare_files(const char *left, int comparison, const char *right)
{
	struct stat a, b;
	int has_a = stat(left, &a) == 0, has_b = stat(right, &b) == 0;

	if (comparison == LINKED)
		return has_a && has_b && SAME_FILE(&a, &b);
	if (comparison == NEWER)
		return has_a && (!has_b || a.st_mtime > b.st_mtime);
	return has_b && (!has_a || a.st_mtime < b.st_mtime);
}

static int binary(struct test *test, const char *left, int comparison, const char *right)
{
	int order;

	if (comparison >= NEWER && comparison <= LINKED)
		return compare_files(left, comparison, right);
	order = comparison >= EQ && comparison <= GE ? compare_numbers(test, left, right) : strcmp(left, right);
	switch (comparison) {
	case DIFFERENT: case NE: return order != 0;
	case BEFORE: case LT: return order < 0;
	case AFTER: case GT: return order > 0;
	case LE: return order <= 0;
	case GE: return order >= 0;
	default: return order == 0;
	}
}

static int unary(struct test *test, int letter, const char *word)
{
	struct stat file;
	long fd;

	if (letter == 'n' || letter == 'z')
		return (*word == '\0') == (letter == 'z');
	if (letter == 't' && !parse_number(word, 10, &fd))
		return reject(test, "illegal number: %s", word);
	if (letter == 't')
		return fd == (int)fd && isatty((int)fd);
	if (*word == '\0' || (letter == 'h' || letter == 'L' ? lstat : stat)(word, &file) < 0)
		return 0;
	switch (letter) {
	case 'b': return S_ISBLK(file.st_mode);
	case 'c': return S_ISCHR(file.st_mode);
	case 'd': return S_ISDIR(file.st_mode);
	case 'f': return S_ISREG(file.st_mode);
	case 'p': return S_ISFIFO(file.st_mode);
	case 'h': case 'L': return S_ISLNK(file.st_mode);
	case 'S': return (file.st_mode & S_IFMT) == S_IFSOCK;
	case 'u': return (file.st_mode & S_ISUID) != 0;
	case 'g': return (file.st_mode & S_ISGID) != 0;
	case 'k': return (file.st_mode & S_ISVTX) != 0;
	case 's': return file.st_size != 0;
	case 'O': return file.st_uid == (uid_t)geteuid();
	case 'G': return file.st_gid == (gid_t)getegid();
	case 'r': return access(word, R_OK) == 0;
	case 'w': return access(word, W_OK) == 0;
	case 'x': return access(word, X_OK) == 0 && (S_ISDIR(file.st_mode) || (file.st_mode & 0111) != 0);
	default: return 1;
	}
}

static int accept(struct test *test, const char *spelling)
{
	return test->next != test->end && is(*test->next, spelling) && test->next++ != NULL;
}

static int primary(struct test *test)
{
	int is_negated = 0, comparison, value;
	char **words;

	for (;; is_negated = !is_negated) {
		words = test->next;
		comparison = test->end - words >= 3 ? comparison_of(words[1]) : -1;
		if (comparison >= 0 || test->end - words < 2 || !accept(test, "!"))
			break;
	}
	if (words == test->end)
		return reject(test, "%s: an operand must follow", words[-1]);
	if (comparison >= 0) {
		test->next += 3;
		value = binary(test, words[0], comparison, words[2]);
	} else if (test->end - words >= 2 && is_unary(words[0])) {
		test->next += 2;
		value = unary(test, words[0][1], words[1]);
	} else if (test->end - words >= 2 && accept(test, "(")) {
		value = ++test->depth > MOST_NESTING ? reject(test, "%s", "nested too deeply") : either(test);
		test->depth--;
		if (!accept(test, ")"))
			reject(test, "missing %s", ")");
	} else {
		value = **test->next++ != '\0';
	}
	return value != is_negated;
}

static int both(struct test *test)
{
	int value = primary(test);

	while (accept(test, "-a"))
		value &= primary(test);
	return value;
}

static int either(struct test *test)
{
	int value = both(test);

	while (accept(test, "-o"))
		value |= both(test);
	return value;
}

/* With up to four words, their number tells operators from operands that look like them. */
static int by_count(struct test *test)
{
	char **words = test->next;
	int count = test->end - words, value;

	if (count == 0)
		return 0;
	if (count == 3 && (is(words[1], "-a") || is(words[1], "-o")))
		return words[1][1] == 'a' ? *words[0] && *words[2] : *words[0] || *words[2];
	if (count >= 2 && count <= 4 && (count != 3 || (*words[0] != '!' && *words[0] != '(') ||
					 comparison_of(words[1]) < 0)) {
		if (accept(test, "!"))
			return !by_count(test);
		if (count > 2 && is(words[count - 1], ")") && accept(test, "(")) {
			test->end--;
			return by_count(test);
		}
	}
	value = either(test);
	return test->next == test->end ? value : reject(test, "%s: unexpected", *test->next);
}

int test_command(char **arguments)
{
	struct test test;
	const char *name = arguments[0];
	int value;

	test.depth = test.has_failed = 0;
	for (test.next = test.end = arguments + 1; *test.end != NULL;)
		test.end++;
	if (*name != '\0' && name[strlen(name) - 1] == '[') {
		if (test.end == test.next || !is(*--test.end, "]"))
			reject(&test, "missing %s", "]");
	}
	value = by_count(&test);
	return test.has_failed ? MISUSE : !value;
}
