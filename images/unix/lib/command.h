/*
 * What every command needs: options, diagnostics, memory, input and a checked exit.
 *
 *	int main(int argc, char **argv)
 *	{
 *		int option;
 *
 *		start_command("fold", argv, "[-s] [-w width] [file...]");
 *		while ((option = next_option("sw:", "spaces=s width=w")) != 0)
 *			...
 *		for_each_input(operands, fold);
 *		return finish();
 *	}
 */
#ifndef COMMAND_H
#define COMMAND_H

#include <stddef.h>
#include <stdio.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Diagnostics: report.c. Each starts with the command's name and ends the line. */

extern const char *command_name;
extern int exit_status;    /* what finish returns; 0 until a complaint */
extern int failure_status; /* of complaints and deaths; 1 unless the command changes it */

void complain(const char *format, ...);
int complain_about(const char *file); /* "name: file: " and errno's text; returns 0 */
void die(const char *format, ...);
void die_about(const char *file);
int finish(void); /* flushes stdout, complains if anything written was lost, gives exit_status */
int confirm(const char *format, ...); /* asks on stderr; true if stdin's next line starts with y */

/* Options: options.c and numbers.c. */

extern char *option_value;
extern char **operands; /* ended by NULL; valid once next_option has returned 0 */
extern int operand_count;

void start_command(const char *name, char **argv, const char *synopsis);
void usage(void); /* shows the synopsis and exits with 2 */

/*
 * The next option's letter, or 0. A colon after a letter takes a value. Options may follow
 * operands unless `letters` starts with '+'. With '#' among them, -NUMBER is the option '#'.
 * `long_names` is NULL or like "force=f width=w". A letter such as \1 is only a long option.
 * --help shows the synopsis, and a mistake ends the command.
 */
int next_option(const char *letters, const char *long_names);

int parse_number(const char *text, int base, long *value); /* false unless all of it fits */
long number_or_die(const char *text, long least, long most); /* decimal */

/* Memory: allocate.c. These die rather than return NULL. */

void *allocate(size_t size); /* zeroed */
void *reallocate(void *block, size_t size);
char *copy_string(const char *text);
char *copy_bytes(const char *bytes, size_t length); /* and a final NUL */

/* Makes room for element `used`: items = make_room(items, used, &capacity, sizeof *items). */
void *make_room(void *items, size_t used, size_t *capacity, size_t item_size);

/* Growing strings: string.c. Start one as {0}. After any call `text` is there and ends in NUL. */

struct string {
	char *text;
	size_t length, capacity;
};

void string_reserve(struct string *, size_t more);
void string_cut(struct string *, size_t length);
void string_add_char(struct string *, int c);
void string_add_bytes(struct string *, const char *bytes, size_t length);
void string_add(struct string *, const char *text);
void string_add_words(struct string *, char **words); /* with spaces between */
void string_free(struct string *);

/* Input and output: streams.c and write_all.c. */

/* Replaces `line` and drops the newline. 0 at the end, else LINE_ENDED or LINE_UNENDED. */
int read_line(FILE *, struct string *line);
#define LINE_ENDED 1
#define LINE_UNENDED 2

FILE *open_input(const char *name);        /* "-" is stdin; complains and gives NULL, as for a directory */
int close_input(FILE *, const char *name); /* complains of a read error; true if there was none */

/* Opens, reads and closes each name in a list ended by NULL, or stdin if it is empty. */
void for_each_input(char **names, void (*reader)(FILE *, const char *name));

int write_all(int fd, const void *bytes, size_t length); /* true, or false with errno */

#endif
