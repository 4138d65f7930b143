/* What Tab adds: the rest of a command's name, a variable's or a path. */
#include "shell.h"
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

#define NEEDS_QUOTING " \t\"'`$\\&;|()<>*?[]#~!{}"
#define MOST_CHOICES 400 /* to show; the common part takes in all */

/* The word before the cursor. */
struct stem {
	char *text; /* without its quoting */
	int quote;  /* the one that is open, or 0 */
	int is_command, is_variable;
};

struct search {
	const char *prefix;
	struct list found;
	char *common;
	int is_ambiguous;
};

static int keeps_command_position(const char *word)
{
	int token = reserved_word(word);

	return (token != T_WORD && token != T_FOR && token != T_CASE && token != T_IN) ||
	       (name_length(word) != 0 && word[name_length(word)] == '=');
}

static void find_stem(struct stem *stem, const char *at, const char *end)
{
	size_t start = text_length, dollar = 0;

	stem->quote = 0;
	stem->is_command = 1;
	for (; at < end; at++) {
		int c = (unsigned char)*at;

		if (c == '\\' && stem->quote != '\'' && at + 1 < end) {
			add_char(*++at);
		} else if (stem->quote != 0 ? c == stem->quote : c == '"' || c == '\'') {
			stem->quote ^= c;
		} else if (stem->quote != 0 || !(is_metacharacter(c) || c == '`')) {
			add_char(c);
			if (c == '$' && stem->quote != '\'')
				dollar = text_length;
		} else {
			if (c != ' ' && c != '\t')
				stem->is_command = c != '<' && c != '>';
			else if (text_length != start && !keeps_command_position(text_from(start)))
				stem->is_command = 0;
			cut_text(start);
			dollar = 0;
		}
	}
	stem->is_variable = dollar != 0 && name_length(text_from(dollar)) == text_length - dollar;
	stem->text = take_text(stem->is_variable ? dollar : start);
	cut_text(start);
}

static int has_prefix(const char *name, const char *prefix)
{
	return strncmp(name, prefix, strlen(prefix)) == 0;
}

static void offer(struct search *search, const char *name, const char *ending)
{
	size_t start = text_length, length = 0;
	char *choice;

	if (!has_prefix(name, search->prefix))
		return;
	add_text(name);
	add_text(ending);
	choice = text_from(start);
	if (search->common == NULL)
		search->common = scratch_copy(choice, strlen(choice));
	while (choice[length] != '\0' && choice[length] == search->common[length])
		length++;
	search->is_ambiguous |= choice[length] != search->common[length];
	/* Not in the middle of a character. */
	while (length > strlen(search->prefix) && (choice[length] & 0300) == 0200)
		length--;
	search->common[length] = '\0';
	if (search->found.count < MOST_CHOICES)
		append(&search->found, take_text(start));
	cut_text(start);
}

static void offer_names(struct search *search, struct table *table)
{
	char **name;

	for (name = sorted_names(table); *name != NULL; name++)
		offer(search, *name, "");
}

enum wanted { ANY_FILE, PROGRAM_OR_DIRECTORY, PROGRAM };

/* `path` is empty or ends with a slash. */
static void offer_files(struct search *search, const char *path, int wanted)
{
	DIR *directory = opendir(*path != '\0' ? path : ".");
	size_t start = text_length;
	struct dirent *entry;
	struct stat status;

	while (directory != NULL && (entry = readdir(directory)) != NULL) {
		const char *name = entry->d_name;
		int is_directory;

		if (!has_prefix(name, search->prefix) || (*name == '.' && *search->prefix != '.') ||
		    strcmp(name, ".") == 0 || (strcmp(name, "..") == 0 && strcmp(search->prefix, "..") != 0))
			continue;
		add_text(path);
		add_text(name);
		if (stat(text_from(start), &status) < 0)
			status.st_mode = 0;
		cut_text(start);
		is_directory = S_ISDIR(status.st_mode);
		if (is_directory ? wanted != PROGRAM : wanted == ANY_FILE || status.st_mode & 0111)
			offer(search, name, is_directory ? "/" : "");
	}
	if (directory != NULL)
		closedir(directory);
}

static void offer_commands(struct search *search)
{
	const char *path = variable_or("PATH", DEFAULT_PATH);
	const struct builtin *builtin;

	for (builtin = builtins; builtin->name != NULL; builtin++)
		offer(search, builtin->name, "");
	offer_names(search, &functions);
	offer_names(search, &aliases);
	while (path != NULL)
		offer_files(search, next_candidate(&path, ""), PROGRAM);
}

static void offer_paths(struct search *search, const struct stem *stem)
{
	const char *at = stem->text, *slash = strrchr(at, '/'), *home;
	size_t start = text_length;

	if (slash != NULL) {
		search->prefix = slash + 1;
		if (*at == '~' && (home = home_directory(at + 1, strcspn(at + 1, "/"))) != NULL) {
			add_text(home);
			at += strcspn(at, "/");
		}
		add_bytes(at, slash + 1 - at);
	}
	offer_files(search, take_text(start), stem->is_command ? PROGRAM_OR_DIRECTORY : ANY_FILE);
}

/* A name is typed as text, whatever it holds. */
static void add_quoted(const char *at, int quote)
{
	for (; *at != '\0'; at++) {
		if (*at == '\'' && quote == '\'')
			add_text("'\\'");
		else if (quote != '\'' && strchr(quote != 0 ? "\"`$\\" : NEEDS_QUOTING, *at) != NULL)
			add_char('\\');
		if ((*at == '\n' || *at == '\r') && quote == 0) {
			add_text(*at == '\n' ? "'\n'" : "'\r'");
			continue;
		}
		add_char(*at);
	}
}

/* Gives the text to insert after `length` bytes of the line, and the sorted names that fit. */
char *completion_of(const char *line, size_t length, char ***choices)
{
	static const struct search nothing;
	struct search search;
	struct stem stem;
	size_t start = text_length;

	find_stem(&stem, line, line + length);
	search = nothing;
	search.prefix = stem.text;
	if (stem.is_variable)
		offer_names(&search, &variables);
	else if (stem.is_command && strchr(stem.text, '/') == NULL)
		offer_commands(&search);
	if (!stem.is_variable && search.common == NULL)
		offer_paths(&search, &stem);
	if (search.common != NULL)
		add_quoted(search.common + strlen(search.prefix), stem.quote);
	if (search.common != NULL && !search.is_ambiguous && !strchr(search.common, '/') && !stem.is_variable) {
		if (stem.quote != 0)
			add_char(stem.quote);
		add_char(' ');
	}
	if (!search.is_ambiguous) {
		search.found.count = 0;
		search.found.last = NULL;
	}
	*choices = sorted_vector_of(&search.found);
	return take_text(start);
}
