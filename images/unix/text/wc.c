/* wc: count lines, words and bytes. */
#include "command.h"
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINES, WORDS, CHARACTERS, BYTES, WIDEST, KINDS };

static const char letters[] = "lwmcL";
static int is_wanted[KINDS], wanted_count, width = 1;
static long totals[KINDS];

static void show(const long *counts, const char *name)
{
	const char *gap = "";
	int kind;

	for (kind = 0; kind < KINDS; kind++)
		if (is_wanted[kind]) {
			printf("%s%*ld", gap, width, counts[kind]);
			gap = " ";
		}
	printf(operand_count > 0 ? " %s\n" : "\n", name);
}

static long next_column(long column, int c)
{
	if (c == '\t')
		return (column | 7) + 1;
	return c == '\n' || c == '\r' || c == '\f' ? 0 : column + (isprint(c) != 0);
}

static void count(FILE *file, const char *name)
{
	static unsigned char block[4096];
	long counts[KINDS] = {0}, column = 0;
	int is_in_word = 0, kind;
	unsigned char *p, *end;

	while ((end = block + fread(block, 1, sizeof block, file)) != block) {
		int lines = 0, words = 0;

		for (p = block; p < end; p++)
			if (isspace(*p)) {
				is_in_word = 0;
				lines += *p == '\n';
			} else if (!is_in_word && isgraph(*p)) {
				is_in_word = 1;
				words++;
			}
		for (p = block; is_wanted[WIDEST] && p < end; p++)
			if ((column = next_column(column, *p)) > counts[WIDEST])
				counts[WIDEST] = column;
		counts[LINES] += lines;
		counts[WORDS] += words;
		counts[CHARACTERS] = counts[BYTES] += end - block;
	}
	show(counts, name);
	for (kind = 0; kind < WIDEST; kind++)
		totals[kind] += counts[kind];
	if (counts[WIDEST] > totals[WIDEST])
		totals[WIDEST] = counts[WIDEST];
}

/* Columns are wide enough for the total size, or 7 if that cannot be known. */
static void choose_width(void)
{
	long size = 0;
	int i = 0;

	do {
		int is_stdin = operand_count == 0 || strcmp(operands[i], "-") == 0;
		struct stat status;

		if ((is_stdin ? fstat(STDIN_FILENO, &status) : stat(operands[i], &status)) < 0)
			continue;
		if (S_ISREG(status.st_mode) && (!is_stdin || lseek(STDIN_FILENO, 0L, SEEK_CUR) >= 0))
			size += status.st_size;
		else
			width = 7;
	} while (++i < operand_count);
	for (i = 1; size >= 10; size /= 10)
		i++;
	if (i > width)
		width = i;
}

int main(int argc, char **argv)
{
	int option;

	start_command("wc", argv, "[-Lclmw] [file...]");
	while ((option = next_option(letters, "lines=l words=w chars=m bytes=c max-line-length=L")) != 0)
		wanted_count += !is_wanted[strchr(letters, option) - letters]++;
	if (wanted_count == 0)
		is_wanted[LINES] = is_wanted[WORDS] = is_wanted[BYTES] = 1;
	if (wanted_count != 1 || operand_count > 1)
		choose_width();
	for_each_input(operands, count);
	if (operand_count > 1)
		show(totals, "total");
	return finish();
}
