/*
 * Where commands come from. A descriptor is read a line at a time and never beyond, so a command
 * that reads the shell's own input finds the next line.
 */
#include "shell.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NO_FILE (-1)

struct source {
	struct source *outer;
	const char *at;
	char *memory;       /* a line, or an alias's name and then its text */
	int fd;
	char is_inserted;   /* at its end, reading goes on in the outer one */
	char is_file, has_started, has_returns, has_ended;
	unsigned outer_line;
};

static struct source *source;
static const char *prompt, *later_prompt;

unsigned input_line, odd_space_line;
int follows_blank_alias;

static void push_source(const char *string, int fd)
{
	struct source *inner = memset(resize(NULL, sizeof *inner), 0, sizeof *inner);

	inner->outer = source;
	inner->at = string;
	inner->fd = fd;
	inner->outer_line = input_line;
	source = inner;
}

static void pop_source(void)
{
	struct source *inner = source;

	if (!inner->is_inserted)
		input_line = inner->outer_line;
	if (inner->fd > STDIN_FILENO)
		close_hidden(inner->fd);
	source = inner->outer;
	free(inner->memory);
	free(inner);
}

static void drop_insertions(void)
{
	while (source->is_inserted)
		pop_source();
}

static void stop_reading(void *unused)
{
	drop_insertions();
	pop_source();
}

void read_from_string(const char *string)
{
	push_source(string, NO_FILE);
	defer(stop_reading, NULL);
	input_line = line_number != 0 ? line_number : 1;
}

/* Some kernels call a pipe a regular file. */
int is_regular_file(int fd)
{
	struct stat status;

	return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && lseek(fd, 0L, SEEK_CUR) >= 0;
}

void read_from_descriptor(int fd)
{
	read_from_string("");
	source->fd = fd;
	source->is_file = is_regular_file(fd);
	input_line = 1;
}

int read_from_file(const char *path)
{
	struct stat status;
	int fd, hidden;

	if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
		errno = EISDIR;
		return 0;
	}
	if ((fd = open(path, O_RDONLY)) < 0)
		return 0;
	hidden = hide_descriptor(fd);
	close(fd);
	if (hidden < 0)
		return 0;
	read_from_descriptor(hidden);
	return 1;
}

/* A blank follows an alias's text, so that it is still in use when its last word ends. */
void insert_input(const char *string, const char *alias)
{
	char *copy;

	push_source("", NO_FILE);
	source->is_inserted = 1;
	source->memory = strcpy(resize(NULL, strlen(alias) + strlen(string) + 3), alias);
	source->at = copy = strcpy(source->memory + strlen(alias) + 1, string);
	if (*alias != '\0')
		strcat(copy, " ");
}

int is_alias_in_use(const char *name)
{
	const struct source *each;

	for (each = source; each->is_inserted; each = each->outer)
		if (strcmp(each->memory, name) == 0)
			return 1;
	return 0;
}

/* Expanding a prompt uses the parser, so both are made before it starts on a command. */
void prepare_prompts(void)
{
	prompt = expand_prompt("PS1");
	later_prompt = expand_prompt("PS2");
}

void discard_input(void)
{
	drop_insertions();
	source->at = "";
	source->has_ended = 0;
}

int is_input_spent(void) { return source->fd == NO_FILE && !source->is_inserted && !*source->at; }

/* Adds a line and its newline to the text. Gives 0 at the end of the file, and -1 on an error. */
int add_line_from(int fd, int is_file)
{
	size_t start = text_length;
	char block[96], *newline = NULL;
	int count, used;

	while (newline == NULL) {
		if ((count = read(fd, block, is_file ? sizeof block : 1)) <= 0)
			return count < 0 ? -1 : text_length != start;
		newline = memchr(block, '\n', count);
		used = newline != NULL ? newline + 1 - block : count;
		add_bytes(block, used);
		if (used < count)
			lseek(fd, (off_t)(used - count), SEEK_CUR);
	}
	return 1;
}

/* The first line shows how the file was saved. */
static void examine_first_line(const char *line, size_t length)
{
	const char *first_return = strchr(line, '\r');

	source->has_started = 1;
	line_number = input_line;
	if (strlen(line) < length)
		fail("not a script: it is binary, or was saved as UTF-16");
	source->has_returns = first_return != NULL && first_return[1] == '\n';
	if (first_return != NULL && strchr(line, '\n') == NULL && source->is_file && first_return[1])
		fail("its lines end with CR alone; save it with LF");
	if (strncmp(line, BYTE_ORDER_MARK, 3) == 0)
		source->at += 3;
}

static int fetch_line(void)
{
	size_t start = text_length;
	int outcome;

	if (source->fd == STDIN_FILENO && settings[INTERACTIVE]) {
		outcome = add_typed_line(prompt);
		prompt = later_prompt;
		source->has_started = 1;
		return outcome > 0;
	}
	while ((outcome = add_line_from(source->fd, source->is_file)) < 0 && errno == EINTR)
		check_interrupt();
	if (outcome < 0) {
		source->has_ended = 1;
		fail("cannot read: %s", strerror(errno));
	}
	return text_length != start;
}

static int read_next_line(void)
{
	size_t start = text_length, length;
	char *from, *to;

	if (source->fd == NO_FILE || source->has_ended || !fetch_line()) {
		source->has_ended = 1;
		return 0;
	}
	length = text_length - start;
	source->at = "";
	source->memory = resize(source->memory, length + 1);
	source->at = memcpy(source->memory, text_from(start), length + 1);
	cut_text(start);
	if (!source->has_started)
		examine_first_line(source->memory, length);
	for (from = to = source->memory; length-- != 0; from++)
		if (*from != '\0' && !(*from == '\r' && from[1] == '\n' && source->has_returns))
			*to++ = *from;
	*to = '\0';
	if (strstr(source->at, NO_BREAK_SPACE) != NULL)
		odd_space_line = input_line;
	if (settings[VERBOSE])
		write_all(STDERR_FILENO, source->at, strlen(source->at));
	return 1;
}

int peek_raw(void)
{
	while (*source->at == '\0') {
		if (source->is_inserted) {
			follows_blank_alias |= *source->memory != '\0' && source->at[-2] == ' ';
			pop_source();
		} else if (!read_next_line()) {
			return EOF;
		}
	}
	return (unsigned char)*source->at;
}

int next_raw(void)
{
	int c = (unsigned char)*source->at;

	if (c == '\0' && (c = peek_raw()) == EOF)
		return EOF;
	source->at++;
	if (c == '\n' && !source->is_inserted)
		input_line++;
	return c;
}

int peek_char(void)
{
	int c;

	while ((c = peek_raw()) == '\\' && source->at[1] == '\n') {
		source->at++;
		next_raw();
	}
	return c;
}

int next_char(void)
{
	peek_char();
	return next_raw();
}

int accept_char(int c) { return peek_char() == c && next_raw(); }
