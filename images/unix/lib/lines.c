#include "lines.h"
#include "paths.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char escape_letters[] = "abfnrtv", escaped_bytes[] = "\a\b\f\n\r\t\v";

int compare_bytes(const char *a, size_t a_length, const char *b, size_t b_length, int ignores_case)
{
	const unsigned char *p = (const unsigned char *)a, *q = (const unsigned char *)b;
	size_t left;

	for (left = a_length < b_length ? a_length : b_length; left > 0; left--, p++, q++)
		if (*p != *q) {
			int difference = ignores_case ? toupper(*p) - toupper(*q) : *p - *q;

			if (difference != 0)
				return difference;
		}
	return a_length < b_length ? -1 : a_length > b_length;
}

void put_line(const struct string *line, FILE *to)
{
	fwrite(line->text, 1, line->length, to);
	putc('\n', to);
}

void swap_strings(struct string *a, struct string *b)
{
	struct string kept = *a;

	*a = *b;
	*b = kept;
}

void list_line(const struct string *line, int width, int escapes_dollar, FILE *to)
{
	int column = 0;
	size_t i;

	for (i = 0; i < line->length; i++) {
		int c = (unsigned char)line->text[i], length;
		const char *known = c == '\0' ? NULL : strchr(escaped_bytes, c);
		char spelling[5];

		if (known != NULL || c == '\\' || (c == '$' && escapes_dollar))
			length = sprintf(spelling, "\\%c", known != NULL ? escape_letters[known - escaped_bytes] : c);
		else
			length = sprintf(spelling, isprint(c) ? "%c" : "\\%03o", c);
		if (width > 1 && (column += length) >= width) {
			fputs("\\\n", to);
			column = length;
		}
		fputs(spelling, to);
	}
	fputs("$\n", to);
}

int control_escape(int letter)
{
	const char *known = letter == '\0' ? NULL : strchr(escape_letters, letter);

	return known == NULL ? -1 : escaped_bytes[known - escape_letters];
}

int read_script_line(FILE *file, struct string *line, long *line_number)
{
	static const char mark[] = "\357\273\277";

	if (!read_line(file, line))
		return 0;
	if (++*line_number == 1 && strncmp(line->text, mark, strlen(mark)) == 0)
		memmove(line->text, line->text + strlen(mark), line->length -= strlen(mark));
	string_cut(line, line->length - (line->length > 0 && line->text[line->length - 1] == '\r'));
	return 1;
}

FILE *open_or_die(const char *name)
{
	FILE *file = open_input(name);

	if (file == NULL)
		exit(failure_status);
	return file;
}

int is_open_as(const char *name, FILE *file)
{
	struct stat named, open;

	return stat(name, &named) == 0 && S_ISREG(named.st_mode) && fstat(fileno(file), &open) == 0 && SAME_FILE(&named, &open);
}

long size_or_die(const char *text, int base)
{
	char *end;
	long count = strtol(text, &end, base);
	long unit = *end == 'b' ? 512 : *end == 'k' || *end == 'K' ? 1024 : *end == 'm' || *end == 'M' ? 1048576L : 1;

	if (!isdigit((unsigned char)*text) || end[unit != 1] != '\0')
		die("%s: not a count", text);
	return count > LONG_MAX / unit ? LONG_MAX : count * unit;
}

int open_scratch(void)
{
	static const char pattern[] = "/tmpXXXXXX";
	const char *directory = getenv("TMPDIR");
	char *name;
	int fd;

	if (directory == NULL || *directory == '\0')
		directory = "/tmp";
	if ((name = malloc(strlen(directory) + sizeof pattern)) == NULL)
		return -1;
	if ((fd = mkstemp(strcat(strcpy(name, directory), pattern))) >= 0)
		unlink(name);
	free(name);
	return fd;
}

FILE *scratch_or_die(void)
{
	int fd = open_scratch();
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (file == NULL)
		die_about("temporary file");
	return file;
}

long fill_scratch(FILE *scratch, FILE *from)
{
	long size;
	int c;

	while ((c = getc(from)) != EOF && putc(c, scratch) != EOF)
		continue;
	if (fflush(scratch) == EOF || ferror(scratch))
		die_about("temporary file");
	size = ftell(scratch);
	rewind(scratch);
	return size;
}
