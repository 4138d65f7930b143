/* Tokens. Nothing past a newline is read until it is needed. */
#include "bc.h"
#include "lines.h"
#include <ctype.h>
#include <string.h>

enum token token;
struct string token_text;

static FILE *file;
static const char *file_name;
static const char *next; /* in the line */
static long line_number;

static const char keywords[] = " auto break continue define else for halt if length print quit read return sqrt while ";
static const char pairs[] = " ++ -- += -= *= /= %= ^= == <= >= != && || ";

void start_scanning(FILE *from, const char *name, const char *text)
{
	file = from;
	file_name = name;
	next = text == NULL ? "" : text;
	line_number = 0;
	token = MARK;
}

void describe_place(char *text, size_t size) { snprintf(text, size, "%s:%ld", file_name, line_number); }

static int peek(void)
{
	static struct string line;

	if (*next == '\0' && file != NULL) {
		fflush(stdout);
		if (read_script_line(file, &line, &line_number)) {
			string_add_char(&line, '\n');
			next = line.text;
		}
		check_interrupt();
	}
	return (unsigned char)*next;
}

static int pass(const char *text)
{
	size_t length = strlen(text);

	if (peek() != *text || strncmp(next, text, length) != 0)
		return 0;
	next += length;
	return 1;
}

static void skip_space(void)
{
	for (;;) {
		if (pass("#")) {
			next += strcspn(next, "\n");
		} else if (pass("/*")) {
			for (; !pass("*/"); next++)
				if (peek() == '\0')
					fail("unfinished comment");
		} else if (!pass(" ") && !pass("\t") && !pass("\\\n")) {
			return;
		}
	}
}

static void keep(void) { string_add_char(&token_text, *next++); }

static int is_among(const char *list)
{
	const char *found = list;

	while ((found = strstr(found + 1, token_text.text)) != NULL)
		if (found[-1] == ' ' && found[token_text.length] == ' ')
			return 1;
	return 0;
}

static void scan_number(void)
{
	int has_point = 0, c;

	while (c = peek(), isdigit(c) || isupper(c) || (c == '.' && !has_point++) || pass("\\\n"))
		if (c != '\\')
			keep();
	token = strcmp(token_text.text, ".") == 0 ? NAME : NUMBER;
	if (token == NAME) {
		string_cut(&token_text, 0);
		string_add(&token_text, "last");
	}
}

void scan(void)
{
	int c;

	string_cut(&token_text, 0);
	token = MARK;
	skip_space();
	if ((c = peek()) == '\0') {
		token = END;
	} else if (isdigit(c) || isupper(c) || c == '.') {
		scan_number();
	} else if (islower(c)) {
		while (c = peek(), islower(c) || isdigit(c) || c == '_')
			keep();
		token = is_among(keywords) ? MARK : NAME;
	} else if (pass("\"")) {
		for (token = TEXT; !pass("\""); keep())
			if (peek() == '\0')
				fail("unfinished string");
	} else {
		string_add_bytes(&token_text, next, 2);
		string_cut(&token_text, next[1] != '\0' && is_among(pairs) ? 2 : 1);
		next += token_text.length;
	}
}

int sees(const char *mark) { return token == MARK && strcmp(token_text.text, mark) == 0; }

int accept(const char *mark)
{
	if (!sees(mark))
		return 0;
	scan();
	return 1;
}

void syntax_error(void)
{
	fail("syntax error at %s", token == END || sees("\n") ? "the end of the line" : token_text.text);
}

void expect(const char *mark)
{
	if (!accept(mark))
		syntax_error();
}

void skip_line(void) { next = ""; }
