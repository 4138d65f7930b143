/* Where lines come from and go to. */
#include "sed.h"
#include "files.h"
#include <stdlib.h>
#include <string.h>
#include <utime.h>

struct output main_output;
const char *input_name, *backup_suffix;
long line_number;
int are_separate;

static FILE *input;
static int files_opened;
static struct output *outputs;

static void start_draft(void)
{
	struct stat status;
	int fd;

	if (fstat(fileno(input), &status) < 0 || !S_ISREG(status.st_mode) || input == stdin)
		die("%s: not an ordinary file", input_name);
	if ((fd = open_draft(input_name, 0600)) < 0 || (main_output.file = fdopen(fd, "w")) == NULL)
		die_about(input_name);
	main_output.owes_newline = 0;
	set_status(draft_name(), &status);
	utime(draft_name(), NULL);
}

static void finish_draft(void)
{
	struct string backup = {0};

	if (ferror(main_output.file) || fclose(main_output.file) == EOF)
		die_about(input_name);
	string_add(&backup, input_name);
	string_add(&backup, backup_suffix);
	if (*backup_suffix != '\0' && rename(input_name, backup.text) < 0)
		die_about(backup.text);
	string_free(&backup);
	install_draft(input_name);
}

static void close_current(void)
{
	if (input == NULL)
		return;
	if (!close_input(input, input_name))
		exit(exit_status);
	input = NULL;
	if (draft_name() != NULL)
		finish_draft();
}

static int has_bytes(void) { return input != NULL && ungetc(getc(input), input) != EOF; }

/* Moves on to a file that has something left. */
static int find_bytes(void)
{
	while (!has_bytes()) {
		if (files_opened == operand_count)
			return 0;
		close_current();
		failure_status = 2;
		input = open_input(input_name = operands[files_opened++]);
		if (are_separate)
			line_number = 0;
		if (input != NULL && backup_suffix != NULL)
			start_draft();
	}
	return 1;
}

int next_line(struct string *line)
{
	if (!find_bytes())
		return 0;
	line_number++;
	return read_line(input, line);
}

int is_last_line(void) { return are_separate ? !has_bytes() : !find_bytes(); }

void close_streams(void)
{
	struct output *output;

	if (input == stdin && ftell(input) >= 0)
		fseek(input, ftell(input), SEEK_SET); /* after q, the next command reads on from here */
	close_current();
	for (output = outputs; output != NULL; output = output->next)
		if (fflush(output->file) == EOF || ferror(output->file))
			complain_about(output->name);
}

struct output *find_output(const char *name)
{
	struct output *output;

	if (strcmp(name, "/dev/stdout") == 0 && backup_suffix == NULL)
		return &main_output;
	for (output = outputs; output != NULL; output = output->next)
		if (strcmp(output->name, name) == 0)
			return output;
	output = allocate(sizeof *output);
	output->name = name;
	output->file = strcmp(name, "/dev/stdout") == 0 ? stdout : strcmp(name, "/dev/stderr") == 0 ? stderr
	    : fopen(name, "w");
	if (output->file == NULL)
		die_about(name);
	output->next = outputs;
	return outputs = output;
}

void put_text(struct output *output, const char *text, size_t length, int adds_newline)
{
	if (output->owes_newline)
		putc('\n', output->file);
	output->owes_newline = 0;
	fwrite(text, 1, length, output->file);
	if (adds_newline)
		putc('\n', output->file);
}
