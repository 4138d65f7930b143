/* The built-in commands that define names and tell what they are. */
#include "shell.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Arguments may belong to the tree, so a definition is split in a copy. */
static char *name_of(const char *definition, char **value)
{
	char *name = scratch_copy(definition, strlen(definition));

	*value = split_definition(name);
	return name;
}

static void print_definition(const struct entry *entry)
{
	fputs(entry->name, stdout);
	if (entry->value != NULL) {
		putchar('=');
		print_quoted(entry->value);
	}
	putchar('\n');
}

static void list_entries(struct table *table, const char *command, int flag)
{
	char **name;

	for (name = sorted_names(table); *name != NULL; name++) {
		const struct entry *entry = find_entry(table, *name);

		if (flag != 0 ? entry->flags & flag : entry->value != NULL) {
			fputs(command, stdout);
			print_definition(entry);
		}
	}
}

int do_export(char **arguments)
{
	int flag = **arguments == 'e' ? EXPORTED : READ_ONLY;
	char *name, *value;

	if (*(arguments = read_letters(arguments, "p")) == NULL)
		list_entries(&variables, flag == EXPORTED ? "export " : "readonly ", flag);
	for (; *arguments != NULL; arguments++) {
		name = name_of(*arguments, &value);
		set_variable(name, value, flag);
	}
	return 0;
}

int do_local(char **arguments)
{
	char *name, *value;

	if (locals == NULL)
		fail("not in a function");
	while (*++arguments != NULL) {
		save_variable(name = name_of(*arguments, &value), locals);
		set_variable(name, value, 0);
	}
	return 0;
}

int do_unset(char **arguments)
{
	for (arguments = read_letters(arguments, "fv"); *arguments != NULL; arguments++)
		if (letters_seen == 1)
			remove_function(*arguments);
		else if (is_name(*arguments))
			unset_variable(*arguments);
		else
			fail("%s: bad variable name", *arguments);
	return 0;
}

int do_set(char **arguments)
{
	if (*++arguments == NULL)
		list_entries(&variables, "", 0);
	else if (*(arguments = apply_settings(arguments, 0)) != NULL)
		set_parameters(arguments);
	return 0;
}

int do_shift(char **arguments)
{
	int count = arguments[1] != NULL ? parse_count(arguments[1]) : 1;

	if (count > parameters.count)
		fail("cannot shift that many");
	parameters.count -= count;
	parameters.values += count;
	return 0;
}

static int missing(const char *name)
{
	warn("%s: not found", name);
	return 1;
}

int do_alias(char **arguments)
{
	struct entry *entry;
	char *name, *value;
	int status = 0;

	if (arguments[1] == NULL)
		list_entries(&aliases, "", 0);
	while (*++arguments != NULL) {
		name = name_of(*arguments, &value);
		if (value != NULL && *name != '\0') {
			value = duplicate(value);
			remove_entry(&aliases, name);
			make_entry(&aliases, name)->value = value;
		} else if ((entry = find_entry(&aliases, name)) != NULL) {
			print_definition(entry);
		} else {
			status = missing(*arguments);
		}
	}
	return status;
}

int do_unalias(char **arguments)
{
	int status = 0;

	arguments = read_letters(arguments, "a");
	for (arguments = letters_seen ? sorted_names(&aliases) : arguments; *arguments; arguments++)
		if (find_entry(&aliases, *arguments) != NULL)
			remove_entry(&aliases, *arguments);
		else
			status = missing(*arguments);
	return status;
}

static const char *kind_of_command(const char *name)
{
	const struct builtin *builtin = find_builtin(name);

	if (reserved_word(name) != T_WORD)
		return "a shell keyword";
	if (builtin != NULL && builtin->flags & SPECIAL)
		return "a special shell builtin";
	if (find_entry(&functions, name) != NULL)
		return "a shell function";
	return builtin != NULL ? "a shell builtin" : NULL;
}

static const char *program_called(const char *name, const char *path)
{
	const char *file = search_path(name, path, X_OK);

	return file != NULL && access(file, F_OK) == 0 ? file : NULL;
}

static int describe_commands(char **names, const char *path, int is_wordy)
{
	int status = 0;

	for (; *names != NULL; names++) {
		const struct entry *alias = find_entry(&aliases, *names);
		const char *kind = kind_of_command(*names);
		const char *file = kind == NULL ? program_called(*names, path) : *names;

		if (alias != NULL && is_wordy) {
			printf("%s is an alias for %s\n", *names, (char *)alias->value);
		} else if (alias != NULL) {
			fputs("alias ", stdout);
			print_definition(alias);
		} else if (file == NULL) {
			printf(is_wordy ? "%s: not found\n" : "", *names);
			status = NOT_FOUND;
		} else if (is_wordy) {
			printf("%s is %s\n", *names, kind != NULL ? kind : file);
		} else {
			puts(file);
		}
	}
	return status;
}

int do_type(char **arguments)
{
	return describe_commands(arguments + 1, variable_or("PATH", DEFAULT_PATH), 1);
}

/* With no -v or -V, run_simple has dealt with it. */
int do_command(char **arguments)
{
	arguments = read_letters(arguments, "pVv");
	return describe_commands(arguments,
				 letters_seen & 1 ? DEFAULT_PATH : variable_or("PATH", DEFAULT_PATH),
				 letters_seen & 2);
}

/* PATH is searched afresh for every command, so there is nothing to remember or forget. */
int do_hash(char **arguments)
{
	int status = 0;

	for (arguments = read_letters(arguments, "r"); *arguments != NULL; arguments++)
		if (!kind_of_command(*arguments) && !program_called(*arguments, variable_or("PATH", DEFAULT_PATH)))
			status = missing(*arguments);
	return status;
}
