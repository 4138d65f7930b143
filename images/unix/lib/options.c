/* The command line. */
#include "command.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

char *option_value;
char **operands;
int operand_count;

static const char *synopsis;
static char **unread;      /* operands are gathered behind this, in the same array */
static char *cluster = ""; /* the letters still to come in the current argument */

void start_command(const char *name, char **argv, const char *text)
{
	command_name = name;
	synopsis = text;
	operands = unread = *argv == NULL ? argv : argv + 1;
}

static void show_synopsis(FILE *to) { fprintf(to, "usage: %s %s\n", command_name, synopsis); }

void usage(void)
{
	show_synopsis(stderr);
	exit(2);
}

static void refuse(const char *problem, const char *option)
{
	complain("%s: %s", option, problem);
	usage();
}

static int takes_value(const char *letters, int letter)
{
	const char *known = strchr(letters, letter);

	return known != NULL && known[1] == ':';
}

static void take_next_as_value(const char *option)
{
	if (*unread == NULL)
		refuse("needs a value", option);
	option_value = *unread++;
}

static int long_option(char *option, const char *letters, const char *names)
{
	char *name = option + 2;
	size_t length = strcspn(name, "=");

	for (; names != NULL && *names != '\0'; names += strspn(names, " ")) {
		if (strncmp(names, name, length) == 0 && names[length] == '=') {
			int letter = names[length + 1];

			if (name[length] == '=' && !takes_value(letters, letter))
				refuse("takes no value", option);
			if (name[length] == '=')
				option_value = name + length + 1;
			else if (takes_value(letters, letter))
				take_next_as_value(option);
			return letter;
		}
		names += strcspn(names, " ");
	}
	if (strcmp(name, "help") != 0)
		refuse("unknown option", option);
	show_synopsis(stdout);
	exit(finish());
	return 0;
}

static int short_option(const char *letters)
{
	static char option[] = "-?";
	int letter = option[1] = *cluster++;

	if (strchr(":+#", letter) != NULL || strchr(letters, letter) == NULL)
		refuse("unknown option", option);
	if (takes_value(letters, letter)) {
		if (*cluster == '\0')
			take_next_as_value(option);
		else
			option_value = cluster;
		cluster = "";
	}
	return letter;
}

int next_option(const char *letters, const char *long_names)
{
	if (*cluster != '\0')
		return short_option(letters);
	while (*unread != NULL) {
		char *argument = *unread++;

		if (strcmp(argument, "--") == 0)
			break;
		if (argument[0] != '-' || argument[1] == '\0') {
			operands[operand_count++] = argument;
			if (*letters == '+')
				break;
		} else if (argument[1] == '-') {
			return long_option(argument, letters, long_names);
		} else if (isdigit((unsigned char)argument[1]) && strchr(letters, '#') != NULL) {
			option_value = argument + 1;
			return '#';
		} else {
			cluster = argument + 1;
			return short_option(letters);
		}
	}
	while (*unread != NULL)
		operands[operand_count++] = *unread++;
	operands[operand_count] = NULL;
	return 0;
}
