/* :set */
#include "vi.h"
#include <string.h>

struct options options = {0, 0, 0, 0, 0, 0, 8, 1, 8, 1};

static const struct option {
	const char *name, *abbreviation;
	int *value, is_number;
} table[] = {
	{"autoindent", "ai", &options.autoindent},
	{"expandtab", "et", &options.expandtab},
	{"ignorecase", "ic", &options.ignorecase},
	{"list", "list", &options.list},
	{"number", "nu", &options.number},
	{"readonly", "ro", &options.readonly},
	{"shiftwidth", "sw", &options.shiftwidth, 1},
	{"showmode", "smd", &options.showmode},
	{"tabstop", "ts", &options.tabstop, 1},
	{"wrapscan", "ws", &options.wrapscan},
};

static const struct option *find(const char *name)
{
	const struct option *option;

	for (option = table; option < table + COUNT(table); option++)
		if (strcmp(name, option->name) == 0 || strcmp(name, option->abbreviation) == 0)
			return option;
	return NULL;
}

static const char *spell(const struct option *option)
{
	static char text[24];

	if (option->is_number)
		sprintf(text, "%s=%d", option->name, *option->value);
	else
		sprintf(text, "%s%s", *option->value ? "" : "no", option->name);
	return text;
}

static void set_option(char *word)
{
	char *value = word + strcspn(word, "=?!");
	int mark = *value, is_negated;
	const struct option *option;
	long number;

	*value++ = '\0';
	is_negated = strncmp(word, "no", 2) == 0;
	if ((option = find(is_negated ? word + 2 : word)) == NULL)
		edit_fail("%s: no such option", word);
	if (mark == '?' || (option->is_number && mark != '='))
		set_message("%s", spell(option));
	else if (mark != '=')
		*option->value = mark == '!' ? !*option->value : !is_negated;
	else if (option->is_number && parse_number(value, 10, &number) && number > 0 && number <= WIDEST_TAB)
		*option->value = (int)number;
	else
		edit_fail("%s: not a value for %s", value, word);
	pattern_flags = options.ignorecase ? REGEX_IGNORE_CASE : 0;
	searches_wrap = options.wrapscan;
}

void set_options(char *words)
{
	char *word = strtok(words, " \t");
	int i;

	if (word == NULL || strcmp(word, "all") == 0)
		for (start_output(), i = 0; i < COUNT(table); i++)
			puts(spell(&table[i]));
	else
		for (; word != NULL; word = strtok(NULL, " \t"))
			set_option(word);
}
