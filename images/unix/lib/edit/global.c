/* The commands that apply a pattern to many lines: s, g and v. */
#include "edit.h"
#include <ctype.h>
#include <string.h>

int is_in_global;

static struct substitution last;
static struct string text;

static int parse_delimiter(void)
{
	if (strchr(" \n\\", *command_text) != NULL)
		edit_fail("Invalid pattern delimiter");
	return *command_text++;
}

/* In ex, ~ is the last replacement and \r breaks the line. In ed, only % alone is special. */
static void set_replacement(const struct string *typed)
{
	struct string result = {0};
	const char *p;

	if (!is_ex && strcmp(typed->text, "%") == 0) {
		if (last.replacement.text == NULL)
			edit_fail("No previous substitution");
		return;
	}
	for (string_cut(&result, 0), p = typed->text; *p != '\0'; p++) {
		int escape = *p == '\\' ? p[1] : '\0';

		if (is_ex && *p == '~')
			string_add(&result, last.replacement.text == NULL ? "" : last.replacement.text);
		else if (is_ex && (escape == 'r' || escape == 't'))
			string_add_char(&result, *++p == 'r' ? '\n' : '\t');
		else if (!is_ex && isalpha((unsigned char)escape))
			string_add_char(&result, *++p);
		else if (escape != '\0')
			string_add_bytes(&result, p++, 2);
		else
			string_add_char(&result, *p);
	}
	string_free(&last.replacement);
	last.replacement = result;
}

int parse_substitution(void)
{
	int is_repeat = strchr(is_ex ? "\n|gp0123456789" : "\ngp0123456789", *command_text) != NULL, is_unclosed = 0;

	if (!is_repeat) {
		int delimiter = parse_delimiter();

		parse_pattern(delimiter);
		if (!take(delimiter) && !is_ex)
			edit_fail("Missing pattern delimiter");
		command_text = scan_replacement(command_text, delimiter, &text);
		is_unclosed = !take(delimiter);
		set_replacement(&text);
	} else if (last.replacement.text == NULL) {
		edit_fail("No previous substitution");
	}
	if (!is_repeat || is_ex) {
		last.is_global = 0;
		last.occurrence = 1;
	}
	return is_unclosed;
}

int take_substitution_flag(void)
{
	if (take('g'))
		last.is_global = !last.is_global;
	else if (is_ex || !isdigit((unsigned char)*command_text))
		return 0;
	else if ((last.occurrence = parse_count(1)) == 0)
		edit_fail("Invalid command suffix");
	return 1;
}

int substitute_lines(const struct range *range)
{
	static struct string result;
	struct regex *re = last_pattern();
	int lines_after = last_line - range->last, has_matched = 0, line;

	if (highest_group(&last.replacement) > regex_groups(re))
		edit_fail("Invalid back reference");
	for (line = range->first; line <= last_line - lines_after; line++) {
		check_signals();
		get_line(line, &text);
		if (substitute(re, &last, &text, &result)) {
			current_line = line = replace_line(line, result.text, result.length);
			has_matched = 1;
		}
	}
	return has_matched;
}

void start_global(const struct range *range, int wants_match)
{
	struct regex *re;
	int delimiter, line;

	if (is_in_global)
		edit_fail("Cannot nest global commands");
	re = parse_pattern(delimiter = parse_delimiter());
	take(delimiter);
	is_in_global = 1;
	for (line = range->first; line <= range->last; line++) {
		check_signals();
		get_line(line, &text);
		if (regex_test(re, text.text, text.length) == wants_match)
			flag_line(line);
	}
}

int next_global_line(void)
{
	int line = take_flagged_line();

	check_signals();
	if (line != 0)
		current_line = line;
	return is_in_global = line != 0;
}

void end_global(void)
{
	while (take_flagged_line() != 0)
		continue;
	is_in_global = 0;
}
