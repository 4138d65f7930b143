/* Reading makefiles. */
#include "make.h"
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define DEEPEST_INCLUDE 12

struct source {
	const char *name;
	FILE *file;
	long line_number;
	int open_conditions;
	int false_since; /* how many were open when one was false, or 0 */
	int is_decided;  /* that one has had its true branch */
};

static struct source *source;
static enum origin origin = MAKEFILE;

void stop(const char *format, ...)
{
	char problem[200];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(problem, sizeof problem, format, arguments);
	va_end(arguments);
	if (source != NULL)
		die("%s:%ld: %s", source->name, source->line_number, problem);
	die("%s", problem);
}

/* With the lines that continue it, less the tab that starts each. */
static int read_whole_line(struct string *line)
{
	static struct string part;
	size_t backslashes;

	for (string_cut(line, 0); read_script_line(source->file, &part, &source->line_number);
	    string_add_char(line, '\n')) {
		string_add(line, part.text + (line->length > 0 && *part.text == '\t'));
		for (backslashes = 0; backslashes < part.length && part.text[part.length - 1 - backslashes] == '\\';)
			backslashes++;
		if (backslashes % 2 == 0)
			return 1;
	}
	return line->length > 0;
}

/* Joins continued lines with one space, and cuts off a comment. */
static char *clean(const char *from)
{
	char *text = allocate(strlen(from) + 1), *to = text;

	while (*from != '\0' && *from != '#') {
		if (*from == '\\' && from[1] == '\n') {
			while (to > text && strchr(BLANKS, to[-1]) != NULL)
				to--;
			*to++ = ' ';
			from += 1 + strspn(from + 1, BLANKS);
		} else {
			from += *from == '\\' && from[1] == '#';
			*to++ = *from++;
		}
	}
	*to = '\0';
	return text;
}

/* What follows a directive, or NULL if the line is something else. */
static char *after_keyword(char *line, const char *keyword)
{
	size_t length = strlen(keyword);
	char *rest;

	if (strncmp(line, keyword, length) != 0 || strchr(" \t(", line[length]) == NULL)
		return NULL;
	rest = line + length + strspn(line + length, BLANKS);
	return *rest == '=' || *rest == ':' || (*rest != '\0' && rest[1] == '=') ? NULL : rest;
}

/* (a,b) or "a" "b" */
static int are_equal(char *text)
{
	char *end = strchr(text = trim(text), '\0') - 1, *middle = text, *second = NULL, *a, *b;
	int are_same;

	if (*text == '(' && *end == ')' && *(middle = find_unnested(text + 1, ",")) == ',')
		second = middle;
	else if ((*text == '"' || *text == '\'') && (middle = strchr(text + 1, *text)) != NULL)
		second = middle + 1 + strspn(middle + 1, BLANKS);
	if (second == NULL || second >= end)
		stop("a condition is (a,b) or \"a\" \"b\"");
	*middle = *end = '\0';
	a = expand(trim(text + 1));
	b = expand(trim(second + 1));
	are_same = strcmp(a, b) == 0;
	free(a);
	free(b);
	return are_same;
}

static int has_value(const char *text)
{
	char *name = expand(text);
	int is_set = *macro_named(trim(name))->value != '\0';

	free(name);
	return is_set;
}

/* -1 if the line is no condition. */
static int test_condition(char *line, int is_wanted)
{
	static const char *const keywords[] = {"ifeq", "ifneq", "ifdef", "ifndef"};
	char *rest;
	int i;

	for (i = 0; i < COUNT(keywords); i++)
		if ((rest = after_keyword(line, keywords[i])) != NULL)
			return is_wanted && (i < 2 ? are_equal(rest) : has_value(rest)) != i % 2;
	return -1;
}

static int parse_conditional(char *line)
{
	char *rest = after_keyword(line, "else");
	int truth, is_innermost = source->false_since == source->open_conditions;

	if (rest == NULL && after_keyword(line, "endif") == NULL) {
		if ((truth = test_condition(line, source->false_since == 0)) < 0)
			return 0;
		source->open_conditions++;
		if (!truth && source->false_since == 0) {
			source->false_since = source->open_conditions;
			source->is_decided = 0;
		}
	} else if (source->open_conditions == 0) {
		stop("%s without if", line);
	} else if (rest == NULL) {
		source->open_conditions--;
		source->false_since = is_innermost ? 0 : source->false_since;
	} else if (source->false_since == 0) {
		source->false_since = source->open_conditions;
		source->is_decided = 1;
	} else if (is_innermost && !source->is_decided && test_condition(rest, 1) != 0) {
		source->false_since = 0;
	}
	return 1;
}

/* Returns the macro, or NULL if the line is not a definition. */
struct macro *parse_definition(char *line, enum origin from)
{
	char *mark = find_unnested(line, ":="), *equals = mark + strspn(mark, ":"), *name;
	struct macro *macro;
	int operator;

	if (*equals != '=')
		return NULL;
	if (*mark == '=' && mark > line && strchr("+?!", mark[-1]) != NULL)
		mark--;
	operator = *mark;
	*mark = '\0';
	name = expand(line);
	if (*trim(name) == '\0')
		stop("a macro needs a name");
	define(trim(name), operator, equals + 1 + strspn(equals + 1, BLANKS), from);
	macro = macro_named(trim(name));
	free(name);
	return macro;
}

/* A command after a semicolon is taken from the line as written, since # is not special there. */
static void parse_rule(char *line, const char *written)
{
	const char *command = find_unnested(written, ";#");
	char *text, *colon;

	*find_unnested(line, ";") = '\0';
	if ((colon = strchr(text = expand(line), ':')) != NULL) {
		*colon++ = '\0';
		if (strchr(colon, '=') != NULL)
			stop("a macro cannot be set for one target");
		add_rule(text, colon + (*colon == ':'), *colon == ':');
		if (*command == ';')
			add_command(command + 1);
	} else if (*trim(text) != '\0') {
		stop(*written == ' ' ? "a command must start with a tab, not spaces"
		     : *written == '\t' ? "a command comes before any rule" : "neither a rule nor a macro");
	}
	free(text);
}

static void parse_directive(int letter, char *rest)
{
	struct macro *macro = letter == 'e' ? parse_definition(rest, origin) : NULL;
	char *words, *word;

	if (macro != NULL) {
		macro->is_exported = 1;
		return;
	}
	for (rest = words = expand(rest); (word = next_word(&rest)) != NULL;)
		if (letter == 'e')
			macro_named(word)->is_exported = 1;
		else
			read_makefile(word, letter == '-');
	free(words);
}

static void parse_line(const char *written)
{
	int is_skipped = source->false_since != 0;
	char *text, *line, *rest;

	if (*written == '\t' && (is_skipped || add_command(written + 1)))
		return;
	line = text = clean(written);
	line += strspn(line, BLANKS);
	if (*line != '\0' && !parse_conditional(line) && !is_skipped) {
		end_rule();
		if ((rest = after_keyword(line, "include")) != NULL || (rest = after_keyword(line, "-include")) != NULL ||
		    (rest = after_keyword(line, "export")) != NULL)
			parse_directive(*line, rest);
		else if (parse_definition(line, origin) == NULL)
			parse_rule(line, written);
	}
	free(text);
}

void read_makefile(const char *name, int may_be_missing)
{
	static int depth;
	struct source here = {0}, *outer = source;
	struct string line = {0};

	if ((here.file = strcmp(here.name = name, "-") == 0 ? stdin : fopen(name, "r")) == NULL) {
		if (!may_be_missing)
			stop("%s: %s", name, strerror(errno));
		return;
	}
	if (++depth > DEEPEST_INCLUDE)
		stop("includes nested too deeply");
	for (source = &here; read_whole_line(&line);)
		parse_line(line.text);
	if (here.open_conditions > 0)
		stop("missing endif");
	end_rule();
	if (!close_input(here.file, name))
		exit(failure_status);
	string_free(&line);
	source = outer;
	depth--;
}

void read_built_in(const char *const *lines)
{
	struct source here = {"built-in rules"};

	origin = BUILT_IN;
	for (source = &here; *lines != NULL; lines++)
		parse_line(*lines);
	end_rule();
	source = NULL;
	origin = MAKEFILE;
}
