/* From a script's text to a list of commands. */
#include "sed.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *script, *next;
static int syntax;

static void refuse(const char *problem)
{
	const char *start = script, *p;
	int line = 1;

	for (p = script; p + 1 < next && p[1] != '\0'; p++)
		if (*p == '\n') {
			start = p + 1;
			line++;
		}
	die("line %d of the script: %s: %.*s", line, problem, (int)strcspn(start, "\n"), start);
}

static void skip(const char *characters) { next += strspn(next, characters); }

static int accept(int c)
{
	if (*next != c)
		return 0;
	next++;
	return 1;
}

static long parse_count(long absent)
{
	char *end;
	long count;

	if (!isdigit((unsigned char)*next))
		return absent;
	count = strtol(next, &end, 10);
	next = end;
	return count;
}

/* The byte that \t, \x41, \o101 or \d065 stands for, or -1. Steps over it. */
static int parse_escape(const char **text)
{
	const char *p = *text + 1;
	int base = *p == 'x' ? 16 : *p == 'o' ? 8 : *p == 'd' ? 10 : 0, c;
	char digits[4] = {0}, *end;

	if (base == 0) {
		if ((c = *p == 'b' ? -1 : control_escape(*p)) >= 0)
			*text = p + 1;
		return c;
	}
	c = (int)strtol(strncpy(digits, p + 1, base == 16 ? 2 : 3), &end, base);
	if (end == digits || !isxdigit((unsigned char)*digits))
		return -1;
	*text = p + 1 + (end - digits);
	return c & 0xff;
}

/* Replaces such escapes in place. A byte among `special` keeps a backslash; other pairs stay. */
static void convert_escapes(struct string *s, const char *special)
{
	const char *from = s->text;
	char *to = s->text;

	while (*from != '\0') {
		int c = *from == '\\' ? parse_escape(&from) : -1;

		if (c < 0 && *from == '\\' && from[1] != '\0')
			*to++ = *from++;
		else if (c > 0 && strchr(special, c) != NULL)
			*to++ = '\\';
		*to++ = c < 0 ? *from++ : c;
	}
	string_cut(s, to - s->text);
}

static int parse_delimiter(void)
{
	if (*next == '\n' || *next == '\\')
		refuse("missing delimiter");
	return *next++;
}

static void expect_delimiter(int delimiter)
{
	if (*next++ != delimiter)
		refuse("missing closing delimiter");
}

static void parse_pattern(int delimiter, struct string *pattern)
{
	next = scan_pattern(next, delimiter, syntax, pattern);
	expect_delimiter(delimiter);
	convert_escapes(pattern, "");
}

static struct regex *compile(struct string *pattern, int flags)
{
	struct regex *re = NULL;

	if (pattern->length > 0 && (re = regex_compile(pattern->text, pattern->length, syntax | flags)) == NULL)
		refuse(regex_error);
	string_free(pattern);
	return re;
}

static void parse_address(struct address *address)
{
	struct string pattern = {0};

	if (accept('$')) {
		address->kind = LAST_LINE;
	} else if (isdigit((unsigned char)*next)) {
		address->number = parse_count(0L);
		address->step = accept('~') ? parse_count(0L) : 0;
		address->kind = address->step > 0 ? STEPPED : LINE_NUMBER;
	} else if (*next == '/' || accept('\\')) {
		parse_pattern(parse_delimiter(), &pattern);
		address->kind = PATTERN;
		address->pattern = compile(&pattern, accept('I') ? REGEX_IGNORE_CASE : 0);
	}
	skip(" \t");
}

static void parse_range(struct command *command)
{
	parse_address(&command->from);
	if (command->from.kind != NO_ADDRESS && accept(',')) {
		skip(" \t");
		if (*next == '+' || *next == '~') {
			command->to.kind = *next++ == '+' ? RELATIVE : NEXT_MULTIPLE;
			command->to.number = parse_count(0L);
		} else {
			parse_address(&command->to);
		}
		if (command->to.kind == NO_ADDRESS)
			refuse("missing address");
	}
	if (command->from.kind == LINE_NUMBER && command->from.number == 0 && command->to.kind != PATTERN)
		refuse("there is no line 0");
	skip(" \t");
	command->is_negated = accept('!');
	skip(" \t");
}

static void parse_word(const char *stops, struct string *word)
{
	size_t length;

	skip(" \t");
	length = strcspn(next, stops);
	string_add_bytes(word, next, length);
	next += length;
}

static const char *parse_file_name(struct command *command)
{
	parse_word("\n", &command->text);
	if (command->text.length == 0)
		refuse("missing file name");
	return command->text.text;
}

/* For a, i and c: on the lines after a backslash, or on the same line. */
static void parse_text(struct string *text)
{
	skip(" \t");
	if (*next == '\n')
		refuse("missing text");
	if (accept('\\') && next[strspn(next, " \t")] == '\n')
		next = strchr(next, '\n') + 1;
	string_cut(text, 0);
	if (*next == '\0')
		return;
	while (*next != '\n' && *next != '\0') {
		int c = *next == '\\' ? parse_escape(&next) : -1;

		if (c < 0 && accept('\\') && next[1] == '\0')
			break;
		string_add_char(text, c < 0 ? *next++ : c);
	}
	string_add_char(text, '\n');
}

static void parse_substitution(struct command *command)
{
	struct substitution *how = command->substitution = allocate(sizeof *how);
	struct string pattern = {0};
	int delimiter = parse_delimiter(), flags = 0;

	parse_pattern(delimiter, &pattern);
	next = scan_replacement(next, delimiter, &how->replacement);
	expect_delimiter(delimiter);
	convert_escapes(&how->replacement, "\\&");
	for (how->occurrence = 1;;) {
		if (accept('g'))
			how->is_global = 1;
		else if (accept('p'))
			command->prints = 1;
		else if (accept('i') || accept('I'))
			flags = REGEX_IGNORE_CASE;
		else if (accept('w'))
			command->output = find_output(parse_file_name(command));
		else if (!isdigit((unsigned char)*next))
			break;
		else if ((how->occurrence = parse_count(0L)) == 0)
			refuse("matches are counted from 1");
	}
	command->pattern = compile(&pattern, flags);
	if (command->pattern != NULL && highest_group(&how->replacement) > regex_groups(command->pattern))
		refuse("the replacement names a group that the pattern lacks");
}

static void parse_bytes(int delimiter, struct string *bytes)
{
	while (*next != delimiter && *next != '\n' && *next != '\0') {
		int c = -1;

		if (*next == '\\' && (next[1] == delimiter || next[1] == '\\' || next[1] == '\n'))
			next++;
		else if (*next == '\\')
			c = parse_escape(&next);
		string_add_char(bytes, c < 0 ? *next++ : c);
	}
	expect_delimiter(delimiter);
}

static void parse_transliteration(struct string *table)
{
	struct string from = {0}, to = {0};
	int delimiter = parse_delimiter(), c;

	parse_bytes(delimiter, &from);
	parse_bytes(delimiter, &to);
	if (from.length != to.length)
		refuse("the strings differ in length");
	table->text = allocate(256);
	for (c = 0; c < 256; c++)
		table->text[c] = c;
	while (from.length-- > 0)
		table->text[(unsigned char)from.text[from.length]] = to.text[from.length];
	free(from.text);
	free(to.text);
}

static void parse_arguments(struct command *command)
{
	switch (command->letter) {
	case 'a': case 'i': case 'c':
		parse_text(&command->text);
		return;
	case ':': case 'b': case 't': case 'T':
		parse_word(command->letter == ':' ? "; \t\n" : "; \t\n}", &command->text);
		if (command->letter == ':' && (command->text.length == 0 || command->from.kind != NO_ADDRESS))
			refuse("a label needs a name and no address");
		return;
	case '{':
		return;
	case 'l': case 'q': case 'Q':
		skip(" \t");
		command->number = (int)parse_count(command->letter == 'l' ? 70L : 0L);
		break;
	case 'r': parse_file_name(command); break;
	case 'w': case 'W': command->output = find_output(parse_file_name(command)); break;
	case 's': parse_substitution(command); break;
	case 'y': parse_transliteration(&command->text); break;
	default:
		if (command->letter == '\0' || strchr("}=DFGHNPdghnpxz", command->letter) == NULL)
			refuse("unknown command");
	}
	skip(" \t");
	if (strchr(";\n}#", *next) == NULL)
		refuse("extra characters after a command");
}

/* A branch with no label keeps a NULL target, which is the end. */
static void resolve_branches(struct command *first)
{
	struct command *branch, *label;

	for (branch = first; branch != NULL; branch = branch->next) {
		if (strchr("btT", branch->letter) == NULL || branch->text.length == 0)
			continue;
		for (label = first; label != NULL; label = label->next)
			if (label->letter == ':' && strcmp(label->text.text, branch->text.text) == 0)
				break;
		if ((branch->target = label) == NULL)
			die("%s: no such label", branch->text.text);
	}
}

/* The text ends with a newline. While a { is open, its target is the { around it. */
struct command *parse_script(const char *text, int regex_flags)
{
	struct command *first = NULL, **tail = &first, *open = NULL, *command, *outer;

	syntax = regex_flags;
	for (script = next = text; skip(" \t\n;"), *next != '\0';) {
		if (*next == '#') {
			next += strcspn(next, "\n");
			continue;
		}
		*tail = command = allocate(sizeof *command);
		tail = &command->next;
		parse_range(command);
		command->letter = *next++;
		parse_arguments(command);
		if (command->letter == '{') {
			command->target = open;
			open = command;
		} else if (command->letter == '}') {
			if (open == NULL)
				refuse("unmatched }");
			outer = open->target;
			open->target = command;
			open = outer;
		}
	}
	if (open != NULL)
		refuse("unmatched {");
	resolve_branches(first);
	return first;
}
