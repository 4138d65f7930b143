/* Compiles expressions. */
#include "bc.h"
#include <string.h>

#define DEEPEST 200

/* How tightly an operator binds. Assignment binds more tightly than comparison. */
enum level { EITHER, BOTH, RELATION, SUM, PRODUCT, EXPONENT, UNARY };

static const struct operator {
	const char *mark;
	enum level level;
	int argument;
} operators[] = {
	{"||", EITHER}, {"&&", BOTH},
	{"<", RELATION, IF_LESS}, {"<=", RELATION, IF_LESS | IF_EQUAL}, {"==", RELATION, IF_EQUAL},
	{">", RELATION, IF_GREATER}, {">=", RELATION, IF_GREATER | IF_EQUAL}, {"!=", RELATION, IF_LESS | IF_GREATER},
	{"+", SUM, '+'}, {"-", SUM, '-'},
	{"*", PRODUCT, '*'}, {"/", PRODUCT, '/'}, {"%", PRODUCT, '%'},
	{"^", EXPONENT, '^'},
};

struct code *code;
int nesting;

struct symbol *symbol_named(const char *name)
{
	static struct symbol *buckets[32];
	struct symbol **link;
	unsigned hash = 0;
	const char *p;

	for (p = name; *p != '\0'; p++)
		hash += *p;
	for (link = &buckets[hash % COUNT(buckets)]; *link != NULL; link = &(*link)->next)
		if (strcmp((*link)->name, name) == 0)
			return *link;
	*link = allocate(sizeof **link);
	(*link)->name = copy_string(name);
	return *link;
}

struct instruction *emit(enum operation operation, int argument)
{
	struct instruction *i;

	code->instructions = make_room(code->instructions, code->length, &code->capacity, sizeof *i);
	i = memset(&code->instructions[code->length++], 0, sizeof *i);
	i->operation = operation;
	i->argument = argument;
	return i;
}

void emit_text(enum operation operation, const char *text) { emit(operation, 0)->text = copy_string(text); }

int emit_jump(enum operation operation)
{
	emit(operation, 0);
	return code->length - 1;
}

void land(int jump) { code->instructions[jump].argument = code->length; }

void nest(int levels)
{
	if ((nesting += levels) > DEEPEST)
		fail("nested too deeply");
}

struct symbol *parse_name(void)
{
	struct symbol *symbol;

	if (token != NAME)
		syntax_error();
	symbol = symbol_named(token_text.text);
	scan();
	return symbol;
}

static int parse_level(enum level);

int parse_expression(void) { return parse_level(EITHER); }

static void parse_bracketed(const char *close)
{
	parse_expression();
	expect(close);
}

/* Loads a variable or element that will be stored again. */
static void emit_fetch(struct symbol *symbol, int is_element)
{
	if (is_element)
		emit(DUPLICATE, 0);
	emit(is_element ? LOAD_ELEMENT : LOAD, 0)->symbol = symbol;
}

static void emit_step(struct symbol *symbol, int is_element, int operator)
{
	emit_fetch(symbol, is_element);
	emit_text(CONSTANT, "1");
	emit(ARITHMETIC, operator);
	emit(is_element ? STORE_ELEMENT : STORE, 0)->symbol = symbol;
}

static int starts_argument; /* the name about to be read does, and so may be a whole array */

static void parse_call(struct symbol *symbol)
{
	int count = 0;

	if (!sees(")"))
		do {
			starts_argument = token == NAME;
			parse_expression();
			count++;
		} while (accept(","));
	expect(")");
	emit(CALL, count)->symbol = symbol;
}

/* Everything that starts with a name. True for an assignment. */
static int parse_named(void)
{
	struct symbol *symbol = parse_name();
	int may_be_array = starts_argument, is_element, operator;

	starts_argument = 0;
	if (strcmp(symbol->name, "scale") == 0 && accept("(")) {
		parse_bracketed(")");
		emit(SCALE_OF, 0);
		return 0;
	}
	if (accept("(")) {
		parse_call(symbol);
		return 0;
	}
	if ((is_element = accept("[")) != 0 && may_be_array && accept("]")) {
		if (!sees(",") && !sees(")"))
			syntax_error();
		emit(PASS_ARRAY, 0)->symbol = symbol;
		return 0;
	}
	if (is_element)
		parse_bracketed("]");
	operator = token == MARK ? *token_text.text : 0;
	if (accept("++") || accept("--")) {
		emit_step(symbol, is_element, operator);
		emit_text(CONSTANT, "1");
		emit(ARITHMETIC, operator == '+' ? '-' : '+');
		return 0;
	}
	if (!sees("=") && (operator == 0 || token_text.text[1] != '=' || strchr("+-*/%^", operator) == NULL)) {
		emit(is_element ? LOAD_ELEMENT : LOAD, 0)->symbol = symbol;
		return 0;
	}
	scan();
	if (operator != '=')
		emit_fetch(symbol, is_element);
	parse_level(SUM);
	if (operator != '=')
		emit(ARITHMETIC, operator);
	emit(is_element ? STORE_ELEMENT : STORE, 0)->symbol = symbol;
	return 1;
}

static int parse_operand(void)
{
	int first = *token_text.text;

	if (token == NAME)
		return parse_named();
	if (token == NUMBER) {
		emit_text(CONSTANT, token_text.text);
		scan();
	} else if (accept("-") || accept("!")) {
		parse_level(first == '-' ? UNARY : RELATION);
		emit(first == '-' ? NEGATE : NOT, 0);
	} else if (accept("++") || accept("--")) {
		struct symbol *symbol = parse_name();
		int is_element = accept("[");

		if (is_element)
			parse_bracketed("]");
		emit_step(symbol, is_element, first);
	} else if (accept("length") || accept("sqrt")) {
		expect("(");
		parse_bracketed(")");
		emit(first == 'l' ? LENGTH : ROOT, 0);
	} else if (accept("read")) {
		expect("(");
		expect(")");
		emit(READ, 0);
	} else {
		expect("(");
		parse_bracketed(")");
	}
	return 0;
}

/* The right side is passed over if the left decides. */
static void parse_logical(enum level level)
{
	int decided, end;

	if (level == EITHER)
		emit(NOT, 0);
	decided = emit_jump(JUMP_IF_ZERO);
	parse_level(level + 1);
	emit(NOT, 0);
	emit(NOT, 0);
	end = emit_jump(JUMP);
	land(decided);
	emit_text(CONSTANT, level == EITHER ? "1" : "0");
	land(end);
}

static int parse_level(enum level least)
{
	const struct operator *o;
	int is_assignment;

	nest(1);
	for (is_assignment = parse_operand();; is_assignment = 0) {
		for (o = operators; o < operators + COUNT(operators) && (o->level < least || !accept(o->mark));)
			o++;
		if (o == operators + COUNT(operators))
			break;
		if (o->level < RELATION) {
			parse_logical(o->level);
		} else {
			parse_level(o->level == EXPONENT ? EXPONENT : o->level + 1);
			emit(o->level == RELATION ? COMPARE : ARITHMETIC, o->argument);
		}
	}
	nest(-1);
	return is_assignment;
}
