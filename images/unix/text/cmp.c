/* cmp: compare two files byte by byte. */
#include "lines.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static FILE *files[2];
static int lists_all, is_silent;

/* Of the largest offset that -l could print. */
static int offset_width(long most)
{
	struct stat status;
	int width = 1, i;

	for (i = 0; i < 2; i++)
		if (fstat(fileno(files[i]), &status) == 0 && S_ISREG(status.st_mode) && ftell(files[i]) >= 0 &&
		    status.st_size - ftell(files[i]) < most)
			most = status.st_size - ftell(files[i]);
	for (; most >= 10; most /= 10)
		width++;
	return width;
}

static void report_end(int shorter, long bytes)
{
	fflush(stdout);
	if (!is_silent && !ferror(files[shorter]))
		fprintf(stderr, bytes == 0 ? "cmp: EOF on %s which is empty\n" : "cmp: EOF on %s after byte %ld\n",
		    operands[shorter], bytes);
}

static int differ(long most)
{
	FILE *left = files[0], *right = files[1];
	int width = offset_width(most), are_different = 0;
	long bytes, line = 1;

	for (bytes = 0; bytes < most; bytes++) {
		int a = getc(left), b = getc(right);

		if (a == b) {
			if (a == EOF)
				break;
			if (a == '\n')
				line++;
			continue;
		}
		are_different = 1;
		if (a == EOF || b == EOF) {
			report_end(b == EOF, bytes);
		} else if (lists_all && !is_silent) {
			printf("%*ld %3o %3o\n", width, bytes + 1, a, b);
			continue;
		} else if (!is_silent) {
			printf("%s %s differ: char %ld, line %ld\n", operands[0], operands[1], bytes + 1, line);
		}
		break;
	}
	return are_different;
}

int main(int argc, char **argv)
{
	long most = LONG_MAX, skipped = 0, left;
	int option, are_different, i;

	failure_status = 2;
	start_command("cmp", argv, "[-l | -s] [-i skip] [-n bytes] file1 [file2 [skip1 [skip2]]]");
	while ((option = next_option("i:ln:s", "ignore-initial=i verbose=l bytes=n silent=s quiet=s")) != 0)
		if (option == 'i' || option == 'n')
			*(option == 'i' ? &skipped : &most) = size_or_die(option_value, 0);
		else
			*(option == 'l' ? &lists_all : &is_silent) = 1;
	if (operand_count < 1 || operand_count > 4)
		usage();
	if (operand_count == 1)
		operands[1] = "-";
	for (i = 0; i < 2; i++) {
		if (is_silent && strcmp(operands[i], "-") != 0 && access(operands[i], R_OK) < 0)
			return failure_status;
		files[i] = open_or_die(operands[i]);
		for (left = operand_count > 2 + i ? size_or_die(operands[2 + i], 0) : skipped;
		    left > 0 && getc(files[i]) != EOF;)
			left--;
	}
	are_different = files[0] != files[1] && differ(most);
	for (i = 0; i < 2; i++)
		close_input(files[i], operands[i]);
	return finish() != 0 ? exit_status : are_different;
}
