/* Addresses and patterns. */
#include "edit.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *command_text;
int is_ex, pattern_flags, searches_wrap = 1;

static struct string source; /* of the last pattern */
static struct regex *compiled;
static int compiled_flags;

int take(int c)
{
	if (*command_text != c)
		return 0;
	command_text++;
	return 1;
}

void skip_spaces(void) { command_text += strspn(command_text, " \t"); }

int parse_count(int absent)
{
	char *end;
	long count;

	if (!isdigit((unsigned char)*command_text))
		return absent;
	count = strtol(command_text, &end, 10);
	command_text = end;
	return count > INT_MAX / 2 ? INT_MAX / 2 : (int)count;
}

static void compile(const struct string *text)
{
	struct regex *re = regex_compile(text->text, text->length, pattern_flags);

	if (re == NULL)
		edit_fail("%s", regex_error);
	regex_free(compiled);
	compiled = re;
	compiled_flags = pattern_flags;
}

struct regex *last_pattern(void)
{
	if (compiled == NULL)
		edit_fail("No previous pattern");
	if (compiled_flags != pattern_flags)
		compile(&source);
	return compiled;
}

struct regex *parse_pattern(int delimiter)
{
	static struct string text;

	command_text = scan_pattern(command_text, delimiter, 0, &text);
	if (text.length > 0 && (compiled == NULL || strcmp(text.text, source.text) != 0)) {
		compile(&text);
		swap_strings(&text, &source);
	}
	return last_pattern();
}

static int search(int delimiter)
{
	static struct string text;
	struct regex *re = parse_pattern(delimiter);
	int line = current_line, left;

	take(delimiter);
	for (left = last_line; left > 0; left--) {
		check_signals();
		line += delimiter == '/' ? 1 : -1;
		if ((line < 1 || line > last_line) && !searches_wrap)
			break;
		line = line < 1 ? last_line : line > last_line ? 1 : line;
		get_line(line, &text);
		if (regex_test(re, text.text, text.length))
			return line;
	}
	edit_fail(is_ex ? "Pattern not found" : "No match");
	return 0;
}

int parse_address(int *line)
{
	const char *start;
	long sum = current_line;

	skip_spaces();
	start = command_text;
	if (take('$'))
		sum = last_line;
	else if (take('\''))
		sum = marked_line(*command_text == '\0' ? 0 : *command_text++);
	else if (*command_text == '/' || *command_text == '?')
		sum = search(*command_text++);
	else if (!take('.'))
		sum = parse_count(current_line);
	while (command_text != start || (*command_text != '\0' && strchr("+-^", *command_text) != NULL)) {
		skip_spaces();
		if (take('-') || take('^'))
			sum -= parse_count(1);
		else if (take('+') || isdigit((unsigned char)*command_text))
			sum += parse_count(1);
		else
			break;
		if (labs(sum) > INT_MAX / 2)
			edit_fail("Invalid address");
	}
	*line = (int)sum;
	return command_text != start;
}

static void add_address(struct range *range, int line)
{
	range->first = range->count == 0 ? line : range->last;
	range->last = line;
	range->count += range->count < 2;
}

/* In ed a missing first address is 1 before a comma, and then a missing second one is $. */
void parse_range(struct range *range)
{
	int line, is_given = parse_address(&line), fallback;

	range->first = range->last = current_line;
	range->count = 0;
	if (!is_given && take('%')) {
		add_address(range, 1);
		add_address(range, last_line);
		skip_spaces();
		return;
	}
	while (*command_text == ',' || *command_text == ';') {
		if (!is_given && range->count == 0 && !is_ex && *command_text == ',')
			line = 1;
		fallback = is_ex ? current_line : !is_given && range->count == 0 ? last_line : line;
		add_address(range, line);
		if (*command_text++ == ';') {
			if (line < 0 || line > last_line)
				edit_fail("Invalid address");
			current_line = line;
		}
		if ((is_given = parse_address(&line)) == 0)
			line = fallback;
	}
	if (is_given || range->count > 0)
		add_address(range, line);
}

void require_lines(const struct range *range, int least)
{
	if (range->first < least || range->first > range->last || range->last > last_line)
		edit_fail("Invalid address");
}

int parse_destination(void)
{
	struct range range;

	parse_range(&range);
	range.first = range.last;
	require_lines(&range, 0);
	return range.last;
}
