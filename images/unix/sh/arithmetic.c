/* $((...)): C's integer operators on the widest integers there are, which wrap around. */
#include "shell.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum operation {
	EITHER, BOTH, EQUAL, UNEQUAL, AT_MOST, AT_LEAST,
	LEFT, RIGHT, BIT_OR, BIT_XOR, BIT_AND, ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER,
	LESS, GREATER, NO_OPERATION
};

/* In that order, which has each spelling before any that starts it. */
static const struct {
	char spelling[3], precedence;
} operators[NO_OPERATION] = {
	{ "||", 1 }, { "&&", 2 }, { "==", 6 }, { "!=", 6 }, { "<=", 7 }, { ">=", 7 },
	{ "<<", 8 }, { ">>", 8 }, { "|", 3 }, { "^", 4 }, { "&", 5 }, { "+", 9 }, { "-", 9 },
	{ "*", 10 }, { "/", 10 }, { "%", 10 }, { "<", 7 }, { ">", 7 },
};

static char *expression, *at;
static int is_skipping; /* the side of &&, || or ?: that is not taken */

static intmax_t assignment(void);

static void reject(const char *cause) { fail("arithmetic expression: %s: \"%s\"", cause, expression); }

static int next_symbol(void)
{
	while (isspace((unsigned char)*at))
		at++;
	return *at;
}

static void pass_symbol(int c, const char *complaint)
{
	if (next_symbol() != c)
		reject(complaint);
	at++;
}

static int next_operation(void)
{
	int c = next_symbol(), i;

	for (i = c == '\0' ? NO_OPERATION : 0; i < NO_OPERATION; i++) {
		const char *spelling = operators[i].spelling;

		if (spelling[0] == c && (spelling[1] == '\0' || spelling[1] == at[1]))
			break;
	}
	return i;
}

static int spelled_length(int operation) { return operators[operation].spelling[1] ? 2 : 1; }

/* Numbers up to twice the largest are taken as bit patterns, as in 0xffffffff. */
static intmax_t read_number(const char *string, char **end)
{
	uintmax_t value;
	int small = 0, i;

	/* Most are short and decimal, and wide integers are slow. */
	for (i = 0; i < 4 && isdigit((unsigned char)string[i]); i++)
		small = small * 10 + (string[i] - '0');
	if (i != 0 && *string != '0' && !isalnum((unsigned char)string[i])) {
		*end = (char *)string + i;
		return small;
	}
	errno = 0;
	value = strtoumax(string, end, 0);
	if (errno == ERANGE)
		reject("number too large");
	return (intmax_t)value;
}

static intmax_t value_of(const char *name)
{
	const char *string = variable(name);
	char *end;
	intmax_t value;

	if (is_skipping)
		return 0;
	if (string == NULL && settings[NOUNSET])
		fail("%s: parameter not set", name);
	if (string == NULL)
		return 0;
	value = read_number(string, &end);
	while (isspace((unsigned char)*end))
		end++;
	if (*end != '\0')
		fail("illegal number: %s", string);
	return value;
}

static intmax_t apply(int operation, intmax_t left, intmax_t right)
{
	uintmax_t a = left, b = right;

	switch (operation) {
	case ADD: return a + b;
	case SUBTRACT: return a - b;
	case MULTIPLY: return a * b;
	case EITHER: return left || right;
	case BOTH: return left && right;
	case EQUAL: return left == right;
	case UNEQUAL: return left != right;
	case AT_MOST: return left <= right;
	case AT_LEAST: return left >= right;
	case LESS: return left < right;
	case GREATER: return left > right;
	case LEFT: return b < 8 * sizeof a ? a << (int)b : 0;
	case RIGHT: return left >> (int)(b < 8 * sizeof a ? b : 8 * sizeof a - 1);
	case BIT_OR: return a | b;
	case BIT_XOR: return a ^ b;
	case BIT_AND: return a & b;
	}
	if (right == 0 && !is_skipping)
		reject("division by zero");
	if (right == 0 || right == -1)
		return operation == DIVIDE ? -a : 0;
	return operation == DIVIDE ? left / right : left % right;
}

static intmax_t operand(void)
{
	int c = next_symbol();
	size_t length = name_length(at);
	intmax_t value;

	check_depth();
	if (length != 0) {
		at += length;
		return value_of(scratch_copy(at - length, length));
	}
	if (isdigit((unsigned char)c))
		return read_number(at, &at);
	if (c == '\0' || strchr("(+-!~", c) == NULL)
		reject("expecting an operand");
	at++;
	if (c == '(') {
		value = assignment();
		pass_symbol(')', "expecting ')'");
		return value;
	}
	value = operand();
	return c == '-' ? (intmax_t)-(uintmax_t)value : c == '!' ? !value : c == '~' ? ~value : value;
}

/* Takes the operators that bind more tightly than `precedence`. */
static intmax_t binary(int precedence)
{
	intmax_t left = operand();
	int operation;

	while ((operation = next_operation()) != NO_OPERATION &&
	       operators[operation].precedence > precedence) {
		int skips = operation == EITHER ? left != 0 : operation == BOTH && left == 0;
		intmax_t right;

		at += spelled_length(operation);
		is_skipping += skips;
		right = binary(operators[operation].precedence);
		is_skipping -= skips;
		left = apply(operation, left, right);
	}
	return left;
}

static intmax_t branch(int is_taken)
{
	intmax_t value;

	is_skipping += !is_taken;
	value = assignment();
	is_skipping -= !is_taken;
	return value;
}

static intmax_t conditional(void)
{
	intmax_t value = binary(0), chosen, other;

	if (next_symbol() != '?')
		return value;
	at++;
	chosen = branch(value != 0);
	pass_symbol(':', "expecting ':'");
	other = branch(value == 0);
	return value != 0 ? chosen : other;
}

static intmax_t assignment(void)
{
	char *name;
	size_t length;
	int operation;
	intmax_t value;

	check_depth();
	next_symbol();
	name = at;
	at += length = name_length(at);
	operation = length != 0 ? next_operation() : EITHER;
	if (operation >= LEFT && operation <= REMAINDER)
		at += spelled_length(operation);
	else if (operation != NO_OPERATION)
		length = 0;
	if (length == 0 || *at++ != '=') {
		at = name;
		return conditional();
	}
	name = scratch_copy(name, length);
	value = assignment();
	if (operation != NO_OPERATION)
		value = apply(operation, value_of(name), value);
	if (!is_skipping)
		set_number(name, value);
	return value;
}

intmax_t evaluate_arithmetic(const char *string)
{
	intmax_t value;

	expression = at = (char *)string;
	is_skipping = 0;
	value = assignment();
	if (next_symbol() != '\0')
		reject("expecting an operator");
	return value;
}
