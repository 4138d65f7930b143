/* Compiles statements and functions. */
#include "bc.h"
#include "lines.h"
#include <stdlib.h>
#include <string.h>

/* Each break goes to a jump at the loop's head, whose target is known only at its end. */
struct loop {
	int exit, again;
};

static struct code *line_code;

static void parse_statement(const struct loop *);

void clear_code(struct code *old)
{
	while (old->length > 0)
		free(old->instructions[--old->length].text);
}

static void skip_newlines(void)
{
	while (accept("\n"))
		continue;
}

static void parse_block(const struct loop *loop)
{
	while (!accept("}"))
		if (!accept(";") && !accept("\n")) {
			parse_statement(loop);
			if (!sees(";") && !sees("\n") && !sees("}"))
				syntax_error();
		}
}

static void parse_body(const struct loop *loop)
{
	expect(")");
	skip_newlines();
	if (!sees(";"))
		parse_statement(loop);
}

static void parse_if(const struct loop *loop)
{
	int otherwise, end;

	expect("(");
	parse_expression();
	otherwise = emit_jump(JUMP_IF_ZERO);
	parse_body(loop);
	if (accept("else")) {
		end = emit_jump(JUMP);
		land(otherwise);
		skip_newlines();
		parse_statement(loop);
		otherwise = end;
	}
	land(otherwise);
}

static void parse_effect(const char *end)
{
	if (!sees(end)) {
		parse_expression();
		emit(DROP, 0);
	}
}

static void parse_loop(int is_for)
{
	struct loop loop;
	int test, done, body;

	expect("(");
	if (is_for) {
		parse_effect(";");
		expect(";");
	}
	test = code->length;
	if (is_for && sees(";"))
		emit_text(CONSTANT, "1");
	else
		parse_expression();
	done = emit_jump(JUMP_IF_ZERO);
	body = emit_jump(JUMP);
	loop.exit = emit_jump(JUMP);
	loop.again = code->length;
	if (is_for) {
		expect(";");
		parse_effect(")");
	}
	emit(JUMP, test);
	land(body);
	parse_body(&loop);
	emit(JUMP, loop.again);
	land(done);
	land(loop.exit);
}

static void parse_print(void)
{
	char *from, *to;

	do {
		if (token != TEXT) {
			parse_expression();
			emit(SHOW, 0);
			continue;
		}
		for (from = to = token_text.text; *from != '\0'; from++)
			if (*from != '\\' || from[1] == '\0')
				*to++ = *from;
			else
				*to++ = *++from == 'q' ? '"' : control_escape(*from) >= 0 ? control_escape(*from) : *from;
		*to = '\0';
		emit_text(SHOW_TEXT, token_text.text);
		scan();
	} while (accept(","));
}

static void parse_statement(const struct loop *loop)
{
	int first = *token_text.text;

	nest(1);
	if (token == TEXT) {
		emit_text(SHOW_TEXT, token_text.text);
		scan();
	} else if (accept("{")) {
		parse_block(loop);
	} else if (accept("if")) {
		parse_if(loop);
	} else if (accept("for") || accept("while")) {
		parse_loop(first == 'f');
	} else if (loop != NULL && (accept("break") || accept("continue"))) {
		emit(JUMP, first == 'b' ? loop->exit : loop->again);
	} else if (code != line_code && accept("return")) {
		if (sees(";") || sees("\n") || sees("}") || sees("else"))
			emit_text(CONSTANT, "0");
		else
			parse_expression();
		emit(RETURN, 0);
	} else if (accept("print")) {
		parse_print();
	} else if (accept("halt")) {
		emit(HALT, 0);
	} else if (sees("quit")) {
		if (nesting == 1)
			run(line_code); /* what came before it on the line */
		exit(finish());
	} else {
		emit(parse_expression() ? DROP : SHOW, 1);
	}
	nest(-1);
}

static void parse_locals(void)
{
	do {
		struct local local;

		local.symbol = parse_name();
		if ((local.is_array = accept("[")) != 0)
			expect("]");
		code->locals = make_room(code->locals, code->local_count, &code->local_capacity, sizeof local);
		code->locals[code->local_count++] = local;
	} while (accept(","));
}

static void parse_definition(void)
{
	struct symbol *symbol = parse_name();

	if (symbol->function != NULL) {
		clear_code(symbol->function);
		free(symbol->function->instructions);
		free(symbol->function->locals);
		free(symbol->function);
		symbol->function = NULL;
	}
	code = allocate(sizeof *code);
	nest(1);
	expect("(");
	if (!sees(")"))
		parse_locals();
	code->parameter_count = code->local_count;
	expect(")");
	skip_newlines();
	expect("{");
	for (skip_newlines(); accept("auto"); skip_newlines()) {
		parse_locals();
		accept(";");
	}
	parse_block(NULL);
	emit_text(CONSTANT, "0");
	emit(RETURN, 0);
	nest(-1);
	symbol->function = code;
	code = line_code;
}

int parse_line(void)
{
	if (line_code == NULL)
		line_code = allocate(sizeof *line_code);
	clear_code(code = line_code);
	nesting = 0;
	for (scan(); token != END && !sees("\n");) {
		if (accept("define")) {
			parse_definition();
		} else if (!accept(";")) {
			parse_statement(NULL);
			if (token != END && !sees(";") && !sees("\n"))
				syntax_error();
		}
	}
	return token != END || code->length > 0;
}
