/* expr: evaluate an expression. Every value is text, and some text is a number. */
#include "regex.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define DEEPEST 100

/* From the loosest to the tightest. */
static const char *const levels[] = {" | ", " & ", " < <= = == != >= > ", " + - ", " * / % ", " : "};

static char **next;
static int depth;
static int is_skipping; /* in an operand of | or & that cannot matter */

static const char *from_number(long number)
{
	char digits[24];

	sprintf(digits, "%ld", number);
	return copy_string(digits);
}

static int is_integer(const char *text)
{
	text += *text == '-';
	return *text != '\0' && text[strspn(text, "0123456789")] == '\0';
}

static long to_number(const char *text)
{
	long number;

	if (!is_integer(text))
		die("%s: not an integer", text);
	if (!parse_number(text, 10, &number))
		die("%s: out of range", text);
	return number;
}

static int is_null(const char *text) { return *text == '\0' || (is_integer(text) && text[strspn(text, "-0")] == '\0'); }

static const char *compare(const char *a, const char *operator, const char *b)
{
	int order = strcmp(a, b);

	if (is_integer(a) && is_integer(b))
		order = to_number(a) < to_number(b) ? -1 : to_number(a) > to_number(b);
	if (*operator == '!')
		return order != 0 ? "1" : "0";
	return strchr(operator, order < 0 ? '<' : order > 0 ? '>' : '=') != NULL ? "1" : "0";
}

static int overflows(long a, int operator, long b)
{
	if (operator == '+')
		return b > 0 ? a > LONG_MAX - b : a < LONG_MIN - b;
	if (operator == '-')
		return b > 0 ? a < LONG_MIN + b : a > LONG_MAX + b;
	if (b == -1)
		return a == LONG_MIN && operator != '%';
	return operator == '*' && b != 0 && (long)((unsigned long)a * b) / b != a;
}

static long calculate(long a, int operator, long b)
{
	if (b == 0 && (operator == '/' || operator == '%'))
		die("division by zero");
	if (overflows(a, operator, b))
		die("%ld %c %ld: out of range", a, operator, b);
	switch (operator) {
	case '+': return a + b;
	case '-': return a - b;
	case '*': return a * b;
	case '/': return a / b;
	default: return b == -1 ? 0 : a % b;
	}
}

static const char *match(const char *text, const char *pattern)
{
	struct regex *re = regex_compile(pattern, strlen(pattern), REGEX_AT_START);
	struct span spans[2];

	if (re == NULL)
		die("%s: %s", pattern, regex_error);
	if (!regex_search(re, text, strlen(text), 0, spans, 2))
		return regex_groups(re) > 0 ? "" : "0";
	return regex_groups(re) > 0 ? copy_bytes(text + spans[1].start, spans[1].end - spans[1].start)
	    : from_number((long)spans->end);
}

static const char *substring(const char *text, const char *from, const char *count)
{
	long length = strlen(text), start, wanted;

	if (!parse_number(from, 10, &start) || !parse_number(count, 10, &wanted) || start < 1 || start > length ||
	    wanted < 1)
		return "";
	return copy_bytes(text + start - 1, (size_t)(wanted > length - start ? length - start + 1 : wanted));
}

static const char *apply(const char *a, const char *operator, const char *b)
{
	switch (is_skipping ? '\0' : *operator) {
	case '\0': return a;
	case '|': return !is_null(a) ? a : !is_null(b) ? b : "0";
	case '&': return is_null(a) || is_null(b) ? "0" : a;
	case ':': return match(a, b);
	case '<': case '=': case '!': case '>': return compare(a, operator, b);
	default: return from_number(calculate(to_number(a), *operator, to_number(b)));
	}
}

static int accept(const char *word)
{
	if (*next == NULL || strcmp(*next, word) != 0)
		return 0;
	next++;
	return 1;
}

static const char *expression(int level);

static const char *primary(void)
{
	const char *value, *second;

	if (++depth > DEEPEST)
		die("nested too deeply");
	if (accept("(")) {
		value = expression(0);
		if (!accept(")"))
			die("syntax error: missing )");
	} else if (accept("length")) {
		value = from_number((long)strlen(primary()));
	} else if (accept("match")) {
		value = primary();
		value = apply(value, ":", primary());
	} else if (accept("index")) {
		value = primary();
		second = strpbrk(value, primary());
		value = from_number(second == NULL ? 0L : second - value + 1L);
	} else if (accept("substr")) {
		value = primary();
		second = primary();
		value = substring(value, second, primary());
	} else {
		if ((!accept("+") && accept(")")) || *next == NULL)
			die("syntax error: missing operand");
		value = *next++;
	}
	depth--;
	return value;
}

static int is_operator(const char *word, int level)
{
	char padded[5];

	if (word == NULL || strlen(word) > 2 || strchr(word, ' ') != NULL)
		return 0;
	sprintf(padded, " %s ", word);
	return strstr(levels[level], padded) != NULL;
}

static const char *expression(int level)
{
	const char *value;

	if (level == COUNT(levels))
		return primary();
	for (value = expression(level + 1); is_operator(*next, level);) {
		const char *operator = *next++, *right;
		int was_skipping = is_skipping;

		is_skipping |= *operator == (is_null(value) ? '&' : '|');
		right = expression(level + 1);
		is_skipping = was_skipping;
		value = apply(value, operator, right);
	}
	return value;
}

int main(int argc, char **argv)
{
	const char *value;

	failure_status = 2;
	start_command("expr", argv, "expression");
	next = argv + 1;
	accept("--");
	if (*next == NULL)
		usage();
	value = expression(0);
	if (*next != NULL)
		die("syntax error: unexpected %s", *next);
	puts(value);
	return finish() != 0 ? exit_status : is_null(value);
}
