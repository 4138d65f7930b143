/* Cuts a word into parts: quoted and plain text, and the expansions. */
#include "shell.h"
#include <ctype.h>
#include <string.h>

/* What ends the text being scanned. */
enum context { IN_WORD, IN_QUOTES, IN_BRACES, IN_ARITHMETIC, IN_DOCUMENT_LINE, IN_PROMPT };

/* Literal text waits on the stack of text, from `start`, until its quoting changes. */
struct builder {
	struct part *first, **end;
	size_t start;
	char flags, is_delimiter;
};

/* In the order of enum part_kind. */
static const char operators[] = "-=?+#%";

struct tree *growing_tree;

static void scan(struct builder *, int context, int flags);

struct part *new_part(int kind, int flags, const char *string)
{
	struct part *part = tree_memory(growing_tree, offsetof(struct part, text) + strlen(string) + 1);

	part->kind = kind;
	part->flags = flags;
	strcpy(part->text, string);
	return part;
}

static void begin(struct builder *builder)
{
	builder->first = NULL;
	builder->end = &builder->first;
	builder->start = text_length;
	builder->flags = builder->is_delimiter = 0;
}

/* Its text is what has been added since the last part. */
static struct part *add_part(struct builder *builder, int kind, int flags)
{
	struct part *part = new_part(kind, flags, text_from(builder->start));

	cut_text(builder->start);
	*builder->end = part;
	builder->end = &part->next;
	return part;
}

static struct part *flush(struct builder *builder)
{
	if (text_length != builder->start)
		add_part(builder, LITERAL, builder->flags);
	return builder->first;
}

static void add_literal(struct builder *builder, int c, int flags)
{
	if (flags != builder->flags) {
		flush(builder);
		builder->flags = flags;
	}
	add_char(c);
}

static struct part *scan_apart(int context, int flags)
{
	struct builder builder;

	check_depth();
	begin(&builder);
	scan(&builder, context, flags);
	return flush(&builder);
}

static int is_one_of(int c, const char *set) { return c != EOF && strchr(set, c) != NULL; }

int is_metacharacter(int c)
{
	return c == EOF || (c <= '>' && !isalnum(c) ? is_one_of(c, " \t\n\r;&()<>") : c == '|');
}

/* Adds a parameter's name to the text, if one comes next. */
static int scan_name(int is_braced)
{
	int c = peek_char();

	if (isalpha(c) || c == '_') {
		while (isalnum(c = peek_char()) || c == '_')
			add_char(next_raw());
	} else if (isdigit(c) || is_one_of(c, "@*#?-$!")) {
		do
			add_char(next_raw());
		while (is_braced && isdigit(c) && isdigit(peek_char()));
	} else {
		return 0;
	}
	return 1;
}

/* In ${#-} the # asks for a length, but in ${#-1} it is the name. */
static int scan_braced_name(int *operator)
{
	size_t start = text_length;

	if (!accept_char('#'))
		return scan_name(1) ? PARAMETER : MALFORMED;
	if (scan_name(1)) {
		if (peek_char() == '}' || !is_one_of(*text_from(start), operators))
			return LENGTH;
		*operator = *text_from(start);
		cut_text(start);
	}
	add_char('#');
	return PARAMETER;
}

static void scan_braces(struct builder *builder, int flags)
{
	int operator = 0, kind = scan_braced_name(&operator), colon = 0;

	if (operator == 0 && accept_char('}')) {
		add_part(builder, kind, flags);
		return;
	}
	if (operator == 0) {
		colon = accept_char(':') ? WITH_COLON : 0;
		if (is_one_of(peek_char(), operators))
			operator = next_raw();
	}
	if (kind != PARAMETER || operator == 0)
		kind = MALFORMED;
	else
		kind = DEFAULT + (int)(strchr(operators, operator) - operators);
	if (kind >= SHORT_PREFIX && colon)
		kind = MALFORMED;
	if (kind >= SHORT_PREFIX && accept_char(operator))
		kind += LONG_PREFIX - SHORT_PREFIX;
	{
		struct part *part = add_part(builder, kind, flags | colon);

		/* Quotes around the whole do not make a pattern literal. */
		part->inner.operand = scan_apart(IN_BRACES, kind >= SHORT_PREFIX ? 0 : flags);
	}
}

static void scan_dollar(struct builder *builder, int flags)
{
	struct part *part;
	int c = peek_char();

	if (!isalnum(c) && !is_one_of(c, "_@*#?-$!{(")) {
		add_literal(builder, '$', flags);
		return;
	}
	flush(builder);
	if (scan_name(0)) {
		add_part(builder, PARAMETER, flags);
	} else if (next_raw() == '{') {
		scan_braces(builder, flags);
	} else if (accept_char('(')) {
		part = add_part(builder, ARITHMETIC, flags);
		part->inner.operand = scan_apart(IN_ARITHMETIC, QUOTED);
	} else {
		part = add_part(builder, SUBSTITUTION, flags);
		part->inner.commands = parse_nested(T_CLOSE);
	}
}

static void scan_backquotes(struct builder *builder, int flags)
{
	struct part *part;
	struct mark mark;
	int c;

	flush(builder);
	part = add_part(builder, SUBSTITUTION, flags);
	line_number = input_line;
	while ((c = next_char()) != '`') {
		if (c == EOF)
			syntax_error("missing closing `");
		if (c == '\\' && is_one_of(peek_raw(), flags & QUOTED ? "$`\\\"" : "$`\\"))
			c = next_raw();
		add_char(c);
	}
	set_mark(&mark);
	read_from_string(take_text(builder->start));
	part->inner.commands = parse_nested(T_END);
	release(&mark);
}

static void scan_quotes(struct builder *builder, int quote)
{
	int c;

	if ((quote == '"' ? peek_char() : peek_raw()) == quote) {
		next_raw();
		flush(builder);
		add_part(builder, LITERAL, QUOTED);
	} else if (quote == '"') {
		scan(builder, IN_QUOTES, QUOTED);
	} else {
		while ((c = next_raw()) != quote) {
			if (c == EOF)
				syntax_error("unterminated quoted string");
			add_literal(builder, c, QUOTED);
		}
	}
}

static void scan_backslash(struct builder *builder, int context, int flags)
{
	int c = peek_raw();
	int escapes = !(flags & QUOTED) || is_one_of(c, "$`\\") ||
		      (c == '"' && context < IN_DOCUMENT_LINE) || (c == '}' && context == IN_BRACES);

	add_literal(builder, c != EOF && escapes ? next_raw() : '\\', QUOTED);
}

static void scan(struct builder *builder, int context, int flags)
{
	static const char *const unfinished[] = {
		NULL, "unterminated quoted string", "missing '}'", "missing '))'", NULL, NULL,
	};
	int c, parentheses = 0;

	while ((c = peek_char()) != EOF) {
		if (context == IN_WORD && is_metacharacter(c))
			return;
		next_raw();
		if ((c == '"' && context == IN_QUOTES) || (c == '}' && context == IN_BRACES))
			return;
		if (context == IN_ARITHMETIC) {
			if (c == ')' && parentheses == 0 && accept_char(')'))
				return;
			parentheses += c == '(' ? 1 : c == ')' && parentheses > 0 ? -1 : 0;
		}
		if (c == '\\')
			scan_backslash(builder, context, flags);
		else if (c == '"' ? context < IN_DOCUMENT_LINE : c == '\'' && !(flags & QUOTED))
			scan_quotes(builder, c);
		else if (c == '$' && !builder->is_delimiter)
			scan_dollar(builder, flags);
		else if (c == '`' && !builder->is_delimiter)
			scan_backquotes(builder, flags);
		else
			add_literal(builder, c, flags);
		if (c == '\n' && context == IN_DOCUMENT_LINE)
			return;
	}
	if (unfinished[context] != NULL)
		syntax_error(unfinished[context]);
}

/* A word of plain text alone is left on the stack of text, and the result is NULL. */
struct part *scan_word(int is_delimiter)
{
	struct builder builder;

	begin(&builder);
	builder.is_delimiter = is_delimiter;
	scan(&builder, IN_WORD, 0);
	return builder.first == NULL && builder.flags == 0 ? NULL : flush(&builder);
}

struct part *scan_prompt(void) { return scan_apart(IN_PROMPT, QUOTED); }

/* Parts are kept short, since a long one would be in memory twice. */
#define DOCUMENT_PIECE 400

struct part *scan_document(const char *delimiter, int is_quoted, int is_indented)
{
	struct builder builder;
	size_t length = strlen(delimiter);
	unsigned near_miss = 0;
	int c;

	begin(&builder);
	builder.flags = QUOTED;
	while (peek_raw() != EOF) {
		size_t line = text_length;
		const char *bare;

		while (is_indented && peek_raw() == '\t')
			next_raw();
		while ((c = next_raw()) != '\n' && c != EOF)
			add_char(c);
		if (strcmp(text_from(line), delimiter) == 0) {
			cut_text(line);
			return flush(&builder);
		}
		bare = text_from(line) + strspn(text_from(line), " \t");
		if (strncmp(bare, delimiter, length) == 0 && bare[length + strspn(bare + length, " \t\r")] == '\0')
			near_miss = input_line - (c == '\n');
		if (c == '\n')
			add_char(c);
		if (!is_quoted && strpbrk(text_from(line), "$`\\") != NULL) {
			insert_input(text_from(line), "");
			cut_text(line);
			scan(&builder, IN_DOCUMENT_LINE, QUOTED);
		}
		if (text_length - builder.start > DOCUMENT_PIECE)
			flush(&builder);
	}
	if (near_miss != 0) {
		line_number = near_miss;
		warn("blanks keep %s from ending the here-document", delimiter);
	}
	return flush(&builder);
}
