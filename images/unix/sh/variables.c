/* Variables, the positional parameters and the environment. */
#include "shell.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct parameters parameters;
const char *shell_name;
pid_t shell_pid;
struct saved_variable **locals;

struct saved_variable {
	struct saved_variable *next;
	char *value, flags;
	char name[1];
};

size_t name_length(const char *string)
{
	const unsigned char *at = (const unsigned char *)string;

	if (!isdigit(*at))
		while (isalnum(*at) || *at == '_')
			at++;
	return (const char *)at - string;
}

int is_name(const char *string) { return *string != '\0' && string[name_length(string)] == '\0'; }

char *decimal(intmax_t value)
{
	static char digits[3 * sizeof value + 2];
	char *at = digits + sizeof digits - 1;
	uintmax_t rest = value < 0 ? -(uintmax_t)value : (uintmax_t)value;
	int small;

	/* Dividing wide integers is slow. */
	for (; rest > 32767; rest /= 10)
		*--at = '0' + (int)(rest % 10);
	small = (int)rest;
	do
		*--at = '0' + small % 10;
	while ((small /= 10) != 0);
	if (value < 0)
		*--at = '-';
	return at;
}

char *variable(const char *name)
{
	struct entry *entry = find_entry(&variables, name);

	if (entry != NULL)
		return entry->value;
	return strcmp(name, "LINENO") == 0 ? decimal(line_number) : NULL;
}

const char *variable_or(const char *name, const char *otherwise)
{
	const char *value = variable(name);

	return value != NULL ? value : otherwise;
}

static void check_writable(const struct entry *entry)
{
	if (entry->flags & READ_ONLY)
		fail("%s: is read only", entry->name);
}

void set_variable(const char *name, const char *value, int flags)
{
	struct entry *entry;

	if (!is_name(name))
		fail("%s: bad variable name", name);
	entry = make_entry(&variables, name);
	if (value != NULL) {
		size_t size = strlen(value) + 1;

		check_writable(entry);
		entry->value = memcpy(resize(entry->value, size), value, size);
		if (settings[ALLEXPORT])
			flags |= EXPORTED;
		if (*name == 'O' && strcmp(name, "OPTIND") == 0)
			getopts_offset = 0;
	}
	entry->flags |= flags;
}

void set_number(const char *name, intmax_t value) { set_variable(name, decimal(value), 0); }

void unset_variable(const char *name)
{
	struct entry *entry = find_entry(&variables, name);

	if (entry != NULL)
		check_writable(entry);
	remove_entry(&variables, name);
}

char *split_definition(char *definition)
{
	char *equals = strchr(definition, '=');

	if (equals != NULL)
		*equals++ = '\0';
	return equals;
}

/* Only the first saving of a name counts, so `local` in a loop takes no more memory. */
void save_variable(const char *name, struct saved_variable **list)
{
	struct entry *entry = find_entry(&variables, name);
	struct saved_variable *saved;
	char *value = NULL;

	for (saved = *list; saved != NULL; saved = saved->next)
		if (strcmp(saved->name, name) == 0)
			return;
	if (entry != NULL && entry->value != NULL)
		value = duplicate(entry->value);
	saved = resize(NULL, sizeof *saved + strlen(name));
	saved->next = *list;
	saved->value = value;
	saved->flags = entry != NULL ? entry->flags : 0;
	strcpy(saved->name, name);
	*list = saved;
}

void restore_variables(void *argument)
{
	struct saved_variable **list = argument, *saved;

	while ((saved = *list) != NULL) {
		*list = saved->next;
		if (saved->value == NULL && saved->flags == 0) {
			remove_entry(&variables, saved->name);
		} else {
			struct entry *entry = make_entry(&variables, saved->name);

			free(entry->value);
			entry->value = saved->value;
			entry->flags = saved->flags;
		}
		free(saved);
	}
}

void set_parameters(char **values)
{
	size_t size = sizeof *values;
	char **copies, *next;
	int count, i;

	for (count = 0; values[count] != NULL; count++)
		size += sizeof *values + strlen(values[count]) + 1;
	copies = resize(NULL, size);
	next = (char *)(copies + count + 1);
	for (i = 0; i < count; i++) {
		copies[i] = strcpy(next, values[i]);
		next += strlen(next) + 1;
	}
	copies[count] = NULL;
	free(parameters.memory);
	parameters.memory = parameters.values = copies;
	parameters.count = count;
}

void import_environment(void)
{
	char **each;

	for (each = environ; *each != NULL; each++) {
		char *equals = *each + name_length(*each);

		if (equals != *each && *equals == '=') {
			*equals = '\0';
			set_variable(*each, equals + 1, EXPORTED);
			*equals = '=';
		}
	}
}

char **exported_environment(void)
{
	struct list definitions = { 0 };
	struct entry *entry;
	size_t start = text_length;
	int i;

	for (i = 0; i < BUCKETS; i++)
		for (entry = variables.buckets[i]; entry != NULL; entry = entry->next)
			if (entry->flags & EXPORTED && entry->value != NULL) {
				add_text(entry->name);
				add_char('=');
				add_text(entry->value);
				append(&definitions, take_text(start));
			}
	return vector_of(&definitions);
}
