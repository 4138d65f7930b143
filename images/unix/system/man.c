/* man: show the pages of the manual. */
#include "command.h"
#include "files.h"
#include "paths.h"
#include "run.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MANUAL "/usr/man"

static char **pages; /* such as "ls.1" */

/* The first line that is not a heading says what the page is about, as in "ls - list files". */
static void read_summary(const char *page, struct string *line)
{
	char *path = join_path(MANUAL, page);
	FILE *file = fopen(path, "r");

	string_cut(line, 0);
	while (file != NULL && read_line(file, line) && strstr(line->text, " - ") == NULL)
		continue;
	if (file != NULL)
		fclose(file);
	free(path);
}

static int contains(const char *text, const char *word)
{
	for (; *text != '\0'; text++)
		if (strncasecmp(text, word, strlen(word)) == 0)
			return 1;
	return 0;
}

static int is_page_for(const char *page, const char *name)
{
	return strncmp(page, name, strlen(name)) == 0 && page + strlen(name) == strrchr(page, '.');
}

/* Whether the names that start a summary, as in "true, false - ...", include this one. */
static int is_listed(const char *summary, const char *name)
{
	size_t length;

	for (; *(summary += strspn(summary, " \t,")) != '-' && *summary != '\0'; summary += length)
		if ((length = strcspn(summary, " \t,")) == strlen(name) && strncmp(summary, name, length) == 0)
			return 1;
	return 0;
}

static void summarise(const char *word, int is_exact)
{
	struct string line = {0};
	int has_any = 0;
	char **page;

	for (page = pages; *page != NULL; page++) {
		char *dash, *section = strrchr(*page, '.');

		read_summary(*page, &line);
		if (section == NULL || (dash = strstr(line.text, " - ")) == NULL ||
		    !(is_exact ? is_listed(line.text, word) : contains(line.text, word)))
			continue;
		*dash = '\0';
		printf("%s (%s) - %s\n", line.text + strspn(line.text, " \t"), section + 1, dash + 3);
		has_any = 1;
	}
	if (!has_any)
		complain("%s: nothing is about that", word);
	string_free(&line);
}

static const char *find_page(const char *name, const char *section)
{
	static struct string line;
	int by_summary;
	char **page;

	for (by_summary = 0; by_summary <= 1; by_summary++)
		for (page = pages; *page != NULL; page++) {
			if (section != NULL && strcmp(*page + strcspn(*page, ".") + (strchr(*page, '.') != NULL), section) != 0)
				continue;
			if (by_summary)
				read_summary(*page, &line);
			if (by_summary ? is_listed(line.text, name) : is_page_for(*page, name))
				return *page;
		}
	return NULL;
}

static void show_page(char *path)
{
	static char *command[] = {"/bin/sh", "-c", "exec ${PAGER:-more} \"$0\"", NULL, NULL};
	FILE *file;

	if (isatty(0) && isatty(1)) {
		command[3] = path;
		if (run_program(command, NULL) != 0)
			exit_status = 1;
	} else if ((file = open_input(path)) != NULL) {
		copy_data(fileno(file), path, 1, "write error");
		fclose(file);
	}
}

int main(int argc, char **argv)
{
	const char *section = NULL, *page;
	int option, mode = 0;

	start_command("man", argv, "[-w] [section] name... | -k word... | -f name...");
	while ((option = next_option("fkw", "whatis=f apropos=k where=w")) != 0)
		mode = option;
	if ((pages = list_directory(MANUAL)) == NULL)
		die_about(MANUAL);
	if (operand_count == 0)
		summarise("", 0);
	if (operand_count > 1 && isdigit((unsigned char)**operands))
		section = *operands++;
	for (; *operands != NULL; operands++) {
		if (mode == 'f' || mode == 'k')
			summarise(*operands, mode == 'f');
		else if ((page = find_page(*operands, section)) == NULL)
			complain("%s: there is no such page; plain `man' lists them all", *operands);
		else if (mode == 'w')
			puts(join_path(MANUAL, page));
		else
			show_page(join_path(MANUAL, page));
	}
	return finish();
}
