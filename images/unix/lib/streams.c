/* Reading operands. */
#include "command.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int read_line(FILE *from, struct string *line)
{
	char *next, *last;
	int c;

	string_cut(line, 0);
	for (;;) {
		next = line->text + line->length;
		last = line->text + line->capacity - 1;
		while ((c = getc(from)) != '\n' && c != EOF && next != last)
			*next++ = c;
		*next = '\0';
		line->length = next - line->text;
		if (c == '\n')
			return LINE_ENDED;
		if (c == EOF)
			return line->length > 0 ? LINE_UNENDED : 0;
		string_add_char(line, c);
	}
}

FILE *open_input(const char *name)
{
	struct stat status;
	FILE *file;

	if (strcmp(name, "-") == 0)
		return stdin;
	if ((file = fopen(name, "r")) != NULL) {
		if (fstat(fileno(file), &status) < 0 || !S_ISDIR(status.st_mode))
			return file;
		fclose(file);
		errno = EISDIR;
	}
	complain_about(name);
	return NULL;
}

int close_input(FILE *file, const char *name)
{
	int is_whole = !ferror(file) || complain_about(name);

	if (file == stdin)
		clearerr(file);
	else
		fclose(file);
	return is_whole;
}

void for_each_input(char **names, void (*reader)(FILE *, const char *))
{
	static char *only_stdin[] = {"-", NULL};

	for (names = *names == NULL ? only_stdin : names; *names != NULL; names++) {
		FILE *file = open_input(*names);

		if (file != NULL) {
			reader(file, *names);
			close_input(file, *names);
		}
	}
}
