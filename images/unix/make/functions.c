/* The commonest of GNU make's functions. */
#include "make.h"
#include "paths.h"
#include "wildcard.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_ARGUMENTS 3

void add_replaced_words(struct string *result, const char *pattern, const char *replacement, char *words)
{
	struct string replaced = {0};
	char *word, *stem;

	for (string_reserve(result, 0); (word = next_word(&words)) != NULL; free(stem)) {
		string_cut(&replaced, 0);
		if ((stem = match_stem(pattern, word)) != NULL)
			add_with_stem(&replaced, replacement, stem);
		add_word(result, stem != NULL ? replaced.text : word);
	}
	string_free(&replaced);
}

void add_shell_output(struct string *result, const char *command)
{
	FILE *output = (fflush(stdout), popen(command, "r"));
	struct string line = {0};

	if (output == NULL)
		die_about(command);
	while (read_line(output, &line))
		add_word(result, line.text);
	pclose(output);
	string_free(&line);
}

/* Adds the files that `rest` matches after the directory in `path`. */
static void add_files_below(struct string *result, struct string *path, const char *rest)
{
	size_t length = strcspn(rest, "/"), kept = path->length;
	char *part = copy_bytes(rest, length), *only[2] = {NULL, NULL}, **names = only, **name;

	only[0] = part;
	if (strpbrk(part, "*?[") != NULL)
		names = list_directory(kept == 0 ? "." : path->text);
	for (name = names; names != NULL && *name != NULL; name++) {
		if (names != only && (!matches_wildcard(part, *name) || (**name == '.' && *part != '.')))
			continue;
		string_cut(path, kept);
		string_add(path, *name);
		if (rest[length] == '/') {
			string_add_char(path, '/');
			add_files_below(result, path, rest + length + 1);
		} else if (access(path->text, F_OK) == 0) {
			add_word(result, path->text);
		}
	}
	if (names != NULL && names != only)
		free_names(names);
	free(part);
}

void add_matching_files(struct string *result, const char *pattern)
{
	struct string path = {0};

	add_files_below(result, &path, pattern);
	string_free(&path);
}

static void subst(char **arguments, struct string *result)
{
	const char *p = arguments[2], *found;

	for (; *arguments[0] != '\0' && (found = strstr(p, arguments[0])) != NULL; p = found + strlen(arguments[0])) {
		string_add_bytes(result, p, found - p);
		string_add(result, arguments[1]);
	}
	string_add(result, p);
}

static void patsubst(char **arguments, struct string *result)
{
	add_replaced_words(result, arguments[0], arguments[1], arguments[2]);
}

static void shell(char **arguments, struct string *result) { add_shell_output(result, arguments[0]); }
static void error(char **arguments, struct string *result) { stop("%s", arguments[0]); }
static void info(char **arguments, struct string *result) { puts(arguments[0]); }

static void words(char **arguments, struct string *result)
{
	char *rest = arguments[0], text[sizeof "-2147483648"];
	long count = 0;

	while (next_word(&rest) != NULL)
		count++;
	sprintf(text, "%ld", count);
	string_add(result, text);
}

static void findstring(char **arguments, struct string *result)
{
	string_add(result, strstr(arguments[1], arguments[0]) != NULL ? arguments[0] : "");
}

/* These treat one word of the last argument; `first` is the one before. */

static void wildcard(const char *first, char *word, struct string *result) { add_matching_files(result, word); }
static void strip(const char *first, char *word, struct string *result) { add_word(result, word); }

static void firstword(const char *first, char *word, struct string *result)
{
	add_word(result, result->length == 0 ? word : "");
}

static void addprefix(const char *first, char *word, struct string *result)
{
	add_word(result, *first == '\0' ? word : first);
	string_add(result, *first == '\0' ? "" : word);
}

static void addsuffix(const char *first, char *word, struct string *result)
{
	add_word(result, word);
	string_add(result, first);
}

static char *after_slash(char *word) { return strrchr(word, '/') == NULL ? word : strrchr(word, '/') + 1; }
static void notdir(const char *first, char *word, struct string *result) { add_word(result, after_slash(word)); }

static void dir(const char *first, char *word, struct string *result)
{
	*after_slash(word) = '\0';
	add_word(result, *word == '\0' ? "./" : word);
}

static void drop_suffix(const char *first, char *word, struct string *result)
{
	char *dot = strrchr(after_slash(word), '.');

	if (dot != NULL)
		*dot = '\0';
	add_word(result, word);
}

static int matches_any(const char *list, const char *word)
{
	char *patterns = copy_string(list), *rest = patterns, *pattern, *stem = NULL;

	while (stem == NULL && (pattern = next_word(&rest)) != NULL)
		stem = match_stem(pattern, word);
	free(patterns);
	if (stem == NULL)
		return 0;
	free(stem);
	return 1;
}

static void filter(const char *first, char *word, struct string *result)
{
	add_word(result, matches_any(first, word) ? word : "");
}

static void filter_out(const char *first, char *word, struct string *result)
{
	add_word(result, matches_any(first, word) ? "" : word);
}

static const struct function {
	const char *name;
	int argument_count;
	void (*each_word)(const char *first, char *word, struct string *result);
	void (*whole)(char **arguments, struct string *result);
} functions[] = {
	{"addprefix", 2, addprefix}, {"addsuffix", 2, addsuffix}, {"basename", 1, drop_suffix}, {"dir", 1, dir},
	{"filter", 2, filter}, {"filter-out", 2, filter_out}, {"notdir", 1, notdir}, {"strip", 1, strip},
	{"firstword", 1, firstword}, {"wildcard", 1, wildcard},
	{"error", 1, NULL, error}, {"info", 1, NULL, info}, {"patsubst", 3, NULL, patsubst}, {"shell", 1, NULL, shell},
	{"findstring", 2, NULL, findstring}, {"subst", 3, NULL, subst}, {"words", 1, NULL, words},
};

int call_function(char *reference, struct string *result)
{
	char *rest = find_unnested(reference, " \t:"), *arguments[MOST_ARGUMENTS], *word;
	const struct function *function = functions;
	struct string value = {0};
	int i;

	if (*rest == '\0' || *rest == ':')
		return 0;
	for (*rest++ = '\0'; strcmp(function->name, reference) != 0;)
		if (++function == functions + COUNT(functions))
			stop("%s: no such function", reference);
	for (rest += strspn(rest, BLANKS), i = 0; i < function->argument_count; i++) {
		int is_last = i + 1 == function->argument_count;
		char *end = find_unnested(rest, is_last ? "" : ",");

		if (*end == '\0' && !is_last)
			stop("%s: too few arguments", reference);
		*end = '\0';
		arguments[i] = expand(rest);
		rest = end + 1;
	}
	string_cut(&value, 0);
	if (function->whole != NULL)
		function->whole(arguments, &value);
	else
		for (rest = arguments[i - 1]; (word = next_word(&rest)) != NULL;)
			function->each_word(arguments[0], word, &value);
	string_add(result, value.text);
	string_free(&value);
	while (i > 0)
		free(arguments[--i]);
	return 1;
}
