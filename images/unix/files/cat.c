/* cat: copy files to the standard output. */
#include "command.h"
#include "files.h"
#include "paths.h"
#include <unistd.h>

static int numbers_lines, skips_blank_lines, squeezes, shows_ends, shows_tabs, shows_controls;

static void put_shown(int c)
{
	if (c >= 0200 && shows_controls) {
		fputs("M-", stdout);
		c -= 0200;
	} else if (c == '\t' ? !shows_tabs : !shows_controls) {
		putchar(c);
		return;
	}
	if (c < ' ' || c == 0177) {
		putchar('^');
		c ^= 0100;
	}
	putchar(c);
}

static void copy_shown(FILE *file)
{
	static long number;
	static int newlines = 1; /* just before the next character */
	int c;

	while ((c = getc(file)) != EOF && !ferror(stdout)) {
		if (c == '\n' && newlines == 2 && squeezes)
			continue;
		if (newlines > 0 && numbers_lines && !(c == '\n' && skips_blank_lines))
			printf("%6ld\t", ++number);
		newlines = c != '\n' ? 0 : newlines > 0 ? 2 : 1;
		if (c == '\n')
			fputs(shows_ends ? "$\n" : "\n", stdout);
		else
			put_shown(c);
	}
}

/* Copying a file to its own end would fill the disk. */
static int is_the_output(int fd)
{
	off_t position = lseek(fd, 0L, SEEK_CUR);
	struct stat input, output;

	return position >= 0 && fstat(fd, &input) == 0 && S_ISREG(input.st_mode) && fstat(1, &output) == 0 &&
	       SAME_FILE(&input, &output) && position < input.st_size;
}

static void copy(FILE *file, const char *name)
{
	if (is_the_output(fileno(file)))
		complain("%s: is also the output", name);
	else if (numbers_lines || squeezes || shows_ends || shows_tabs || shows_controls)
		copy_shown(file);
	else
		copy_data(fileno(file), name, 1, "write error");
}

int main(int argc, char **argv)
{
	int option;

	start_command("cat", argv, "[-AbeEnstTuv] [file...]");
	while ((option = next_option("AbeEnstTuv", "number=n number-nonblank=b squeeze-blank=s show-all=A")) != 0) {
		numbers_lines |= option == 'n' || option == 'b';
		skips_blank_lines |= option == 'b';
		squeezes |= option == 's';
		shows_ends |= option == 'A' || option == 'e' || option == 'E';
		shows_tabs |= option == 'A' || option == 't' || option == 'T';
		shows_controls |= option == 'A' || option == 'e' || option == 't' || option == 'v';
	}
	for_each_input(operands, copy);
	return finish();
}
