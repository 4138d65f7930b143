/* Operators, reserved words, aliases, and the here-documents that follow a line. */
#include "shell.h"
#include <ctype.h>
#include <string.h>

#define NO_TOKEN (-1)

/* In the order of enum redirection_kind, and then of enum token. */
static const char *const spellings[TOKENS] = {
	"<", "<>", "<&", "<<", "<<-", ">", ">|", ">>", ">&",
	"&&", "||", ";;", ";", "&", "|", "(", ")",
	"newline", "end of file", "word",
	"!", "{", "if", "while", "until", "for", "case", "in",
	"}", "then", "elif", "else", "fi", "do", "done", "esac",
};

struct document {
	struct document *next;
	struct redirection *redirection;
};

static int token = NO_TOKEN;
static struct part *token_parts;

int token_fd;
unsigned token_line;
struct document *awaited_documents;

void start_tokens(void)
{
	token = NO_TOKEN;
	awaited_documents = NULL;
}

void syntax_error(const char *what)
{
	line_number = input_line;
	builtin_name = NULL;
	fail(odd_space_line != 0 ? "syntax error: %s; line %u has a no-break space" : "syntax error: %s",
	     what, odd_space_line);
}

static void add_spelling(int which)
{
	int is_description = which >= T_NEWLINE && which <= T_WORD;

	add_text(is_description ? "" : "\"");
	add_text(spellings[which]);
	add_text(is_description ? "" : "\"");
}

/* `wanted` is negative if no one token was. */
void unexpected(int wanted)
{
	size_t start = text_length;

	add_spelling(token);
	add_text(" unexpected");
	if (wanted >= 0) {
		add_text(" (expecting ");
		add_spelling(wanted);
		add_char(')');
	}
	input_line = token_line;
	syntax_error(take_text(start));
}

static int token_spelled(const char *string, int first, int end)
{
	for (; first < end; first++)
		if (*spellings[first] == *string && strcmp(spellings[first], string) == 0)
			return first;
	return T_WORD;
}

int reserved_word(const char *string) { return token_spelled(string, T_NOT, TOKENS); }

/* Each operator's beginnings are operators too. */
static int read_operator(void)
{
	char spelling[5];
	int length = 0, found = T_WORD, longer;

	while (peek_char() != EOF) {
		spelling[length++] = peek_char();
		spelling[length] = '\0';
		if ((longer = token_spelled(spelling, 0, T_NEWLINE)) == T_WORD)
			break;
		found = longer;
		next_raw();
	}
	return found;
}

static void read_documents(void)
{
	struct document *document = awaited_documents;

	awaited_documents = NULL;
	for (; document != NULL; document = document->next) {
		struct redirection *redirection = document->redirection;
		const struct part *part;
		size_t start = text_length;
		int is_quoted = 0;

		for (part = redirection->target; part != NULL; part = part->next) {
			add_text(part->text);
			is_quoted |= part->flags;
		}
		redirection->target =
			scan_document(take_text(start), is_quoted, redirection->kind == INDENTED_DOCUMENT);
	}
}

static int read_word(int is_delimiter)
{
	size_t start = text_length;
	struct part *parts = scan_word(is_delimiter);
	int found = T_WORD, fd = -1;

	if (parts == NULL) {
		const char *plain;
		int is_before_redirection = peek_char() == '<' || peek_char() == '>';

		plain = text_from(start);
		if (is_before_redirection && isdigit((unsigned char)*plain) && plain[1] == '\0') {
			fd = *plain - '0';
			found = read_operator();
		} else if ((found = reserved_word(plain)) == T_WORD) {
			parts = new_part(LITERAL, 0, plain);
		}
		cut_text(start);
	}
	token_parts = parts;
	token_fd = fd;
	return found;
}

static int read_token(int is_delimiter)
{
	unsigned line;
	int c, found;

	follows_blank_alias = 0;
	while ((c = peek_char()) == ' ' || c == '\t' || c == '\r')
		next_raw();
	if (c == '#')
		while ((c = peek_raw()) != '\n' && c != EOF)
			next_raw();
	line = input_line;
	token_fd = -1;
	if (c == '\n' || c == EOF) {
		found = next_raw() == EOF ? T_END : T_NEWLINE;
		read_documents();
	} else {
		found = is_metacharacter(c) ? read_operator() : read_word(is_delimiter);
	}
	token_line = line;
	return found;
}

int peek_token(void)
{
	if (token == NO_TOKEN)
		token = read_token(0);
	return token;
}

void skip_token(void) { token = NO_TOKEN; }

int peek_command(void)
{
	while (peek_token() == T_WORD) {
		const char *name = plain_text(token_parts);
		const struct entry *alias = name != NULL ? find_entry(&aliases, name) : NULL;

		if (alias == NULL || is_alias_in_use(name))
			break;
		insert_input(alias->value, name);
		skip_token();
	}
	return token;
}

/* A reserved word is one like any other here. It has had no memory so far. */
struct part *take_word(void)
{
	int found = peek_token();

	if (found < T_WORD)
		unexpected(T_WORD);
	skip_token();
	return found == T_WORD ? token_parts : new_part(LITERAL, 0, spellings[found]);
}

void await_document(struct redirection *redirection)
{
	struct document *document = tree_memory(growing_tree, sizeof *document), **end;

	token = read_token(1);
	redirection->target = take_word();
	document->redirection = redirection;
	for (end = &awaited_documents; *end != NULL; end = &(*end)->next)
		continue;
	*end = document;
}
