/* read and getopts. */
#include "shell.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

int getopts_offset; /* within the argument before OPTIND, if it has more letters */

static const char *separators;
static int is_raw;

static int is_separator(int c) { return c != '\0' && strchr(separators, c) != NULL; }
static int is_blank_separator(int c) { return (c == ' ' || c == '\t' || c == '\n') && is_separator(c); }

static char *past_blanks(char *at)
{
	while (is_blank_separator(*at))
		at++;
	return at;
}

static char *past_character(char *at) { return at + (*at == '\\' && !is_raw && at[1] != '\0' ? 2 : 1); }

/* Ends the field that starts `at`, and gives the next. The last takes the rest of the line. */
static char *end_field(char *at, int is_last)
{
	char *end, *next;

	while (*at != '\0' && !is_separator(*at))
		at = past_character(at);
	end = at;
	next = past_blanks(at);
	if (is_separator(*next))
		next = past_blanks(next + 1);
	if (is_last && *next != '\0')
		for (; *at != '\0'; at = next) {
			next = past_character(at);
			if (!is_blank_separator(*at))
				end = next;
		}
	*end = '\0';
	return next;
}

static int ends_in_backslash(size_t start)
{
	size_t at = text_length;

	while (at > start && text_bytes[at - 1] == '\\')
		at--;
	return (text_length - at) % 2;
}

/* Leaves it on the stack of text, without its newline. False if it had none. */
static int gather_line(size_t start)
{
	int is_file = is_regular_file(STDIN_FILENO), outcome;

	for (;;) {
		size_t before = text_length, from, to;

		outcome = add_line_from(STDIN_FILENO, is_file);
		for (from = to = before; from < text_length; from++)
			if (text_bytes[from] != '\0')
				text_bytes[to++] = text_bytes[from];
		text_length = to;
		check_interrupt();
		if (outcome < 0 && errno == EINTR && trapped_signal() == 0)
			continue;
		if (outcome <= 0 || to == before || text_bytes[to - 1] != '\n')
			return 0;
		text_length--;
		if (is_raw || !ends_in_backslash(start))
			return 1;
		text_length--;
	}
}

static char **read_options(char **arguments)
{
	const char *at;

	is_raw = 0;
	while ((at = *++arguments) != NULL && *at++ == '-' && strcmp(at, "-") != 0) {
		for (; *at == 'r'; at++)
			is_raw = 1;
		if (*at == '\0')
			continue;
		if (*at != 'p')
			fail("illegal option -%c", *at);
		if (*++at == '\0' && (at = *++arguments) == NULL)
			fail("-p needs a prompt");
		if (isatty(STDIN_FILENO))
			write_all(STDERR_FILENO, at, strlen(at));
	}
	return at != NULL && strcmp(*arguments, "--") == 0 ? arguments + 1 : arguments;
}

int do_read(char **arguments)
{
	size_t start = text_length;
	char **names = read_options(arguments), *at;
	int is_whole;

	if (*names == NULL)
		fail("usage: read [-r] [-p prompt] name...");
	is_whole = gather_line(start);
	separators = variable_or("IFS", " \t\n");
	separators = scratch_copy(separators, strlen(separators));
	for (at = past_blanks(take_text(start)); *names != NULL; names++) {
		char *field = at;

		at = end_field(field, names[1] == NULL);
		set_variable(*names, is_raw ? field : remove_escapes(field), 0);
	}
	return !is_whole;
}

static int conclude(const char *name, int letter, const char *value, int index, int offset)
{
	char found[2];

	found[0] = letter;
	found[1] = '\0';
	if (value != NULL)
		set_variable("OPTARG", value, 0);
	else
		unset_variable("OPTARG");
	set_variable(name, found, 0);
	set_number("OPTIND", index + 1);
	getopts_offset = offset;
	return 0;
}

int do_getopts(char **arguments)
{
	const char *letters = arguments[1], *name, *at, *known;
	char **words, letter[2];
	int count = 0, index = parse_count(variable_or("OPTIND", "1")) - 1, offset = getopts_offset;

	if (letters == NULL || (name = arguments[2]) == NULL)
		fail("usage: getopts letters name [argument...]");
	words = arguments[3] != NULL ? arguments + 3 : parameters.values;
	while (words[count] != NULL)
		count++;
	if (index < 0 || index > count)
		index = offset = 0;
	if (offset == 0 || index == 0 || (size_t)offset >= strlen(words[index - 1])) {
		at = words[index];
		if (at == NULL || at[0] != '-' || at[1] == '\0' || strcmp(at, "--") == 0)
			return !conclude(name, '?', NULL, index + (at != NULL && strcmp(at, "--") == 0), 0);
		index++;
		offset = 1;
	}
	at = words[index - 1] + offset;
	letter[0] = *at++;
	letter[1] = '\0';
	offset = *at != '\0' ? offset + 1 : 0;
	known = *letter != ':' ? strchr(letters, *letter) : NULL;
	if (known != NULL && known[1] != ':')
		return conclude(name, *letter, "", index, offset);
	if (known != NULL && (*at != '\0' || index < count))
		return conclude(name, *letter, *at != '\0' ? at : words[index], index + (*at == '\0'), 0);
	if (*letters == ':')
		return conclude(name, known != NULL ? ':' : '?', letter, index, offset);
	fprintf(stderr, known != NULL ? "%s: -%s needs a value\n" : "%s: illegal option -%s\n", shell_name, letter);
	return conclude(name, '?', NULL, index, offset);
}
