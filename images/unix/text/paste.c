/* paste: put lines side by side. */
#include "lines.h"

static struct string delimiters; /* NUL stands for none */
static struct string line;

static void parse_delimiters(const char *p)
{
	string_cut(&delimiters, 0);
	do {
		int c = *p;

		if (c == '\\' && p[1] != '\0') {
			c = *++p;
			c = c == '0' ? '\0' : control_escape(c) >= 0 ? control_escape(c) : c;
		}
		string_add_char(&delimiters, c);
	} while (*p != '\0' && *++p != '\0');
}

static void show_delimiter(long index)
{
	int c = delimiters.text[index % (long)delimiters.length];

	if (c != '\0')
		putchar(c);
}

static void paste_serially(FILE *file, const char *name)
{
	long count;

	for (count = 0; read_line(file, &line); count++) {
		if (count > 0)
			show_delimiter(count - 1);
		fwrite(line.text, 1, line.length, stdout);
	}
	putchar('\n');
}

/* False when every file has ended. */
static int paste_row(FILE **files, int count)
{
	int delimited = 0, has_text = 0, i;

	for (i = 0; i < count; i++) {
		if (!read_line(files[i], &line))
			continue;
		while (delimited < i)
			show_delimiter(delimited++);
		fwrite(line.text, 1, line.length, stdout);
		has_text = 1;
	}
	if (!has_text)
		return 0;
	while (delimited < count - 1)
		show_delimiter(delimited++);
	return putchar('\n') != EOF;
}

int main(int argc, char **argv)
{
	int is_serial = 0, option, i;
	FILE **files;

	start_command("paste", argv, "[-s] [-d delimiters] [file...]");
	parse_delimiters("\t");
	while ((option = next_option("d:s", "delimiters=d serial=s")) != 0)
		if (option == 'd')
			parse_delimiters(option_value);
		else
			is_serial = 1;
	if (is_serial) {
		for_each_input(operands, paste_serially);
		return finish();
	}
	if (operand_count == 0)
		operands[operand_count++] = "-";
	files = allocate(operand_count * sizeof *files);
	for (i = 0; i < operand_count; i++)
		files[i] = open_or_die(operands[i]);
	while (paste_row(files, operand_count))
		continue;
	for (i = 0; i < operand_count; i++)
		close_input(files[i], operands[i]);
	return finish();
}
