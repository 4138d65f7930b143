/* xargs: run a command with arguments from the standard input. */
#include "command.h"
#include "paths.h"
#include "run.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AT_END, WITHIN_LINE, ENDED_LINE };

static int delimiter = -1, is_traced, asks, has_run;
static const char *placeholder, *last_word;
static long most_words = LONG_MAX, most_lines = LONG_MAX, most_bytes = LONG_MAX;
static struct batch batch;

static int is_blank(int c) { return c == ' ' || c == '\t'; }

static int read_delimited(struct string *word)
{
	int c;

	while ((c = getchar()) != delimiter && c != EOF)
		string_add_char(word, c);
	return c == EOF && word->length == 0 ? AT_END : ENDED_LINE;
}

static void read_quoted(struct string *word, int quote)
{
	int c;

	while ((c = getchar()) != quote) {
		if (c == EOF || c == '\n')
			die("unmatched %c; -0 and -d take quotes as they are", quote);
		string_add_char(word, c);
	}
}

static int read_word(struct string *word)
{
	int c;

	string_cut(word, 0);
	if (delimiter >= 0)
		return read_delimited(word);
	while (is_blank(c = getchar()) || c == '\n')
		continue;
	if (c == EOF)
		return AT_END;
	for (; c != EOF && c != '\n' && (placeholder != NULL || !is_blank(c)); c = getchar()) {
		if (c == '"' || c == '\'')
			read_quoted(word, c);
		else if (c != '\\' || (c = getchar()) != EOF)
			string_add_char(word, c);
		else
			break;
	}
	if (last_word != NULL && strcmp(word->text, last_word) == 0)
		return AT_END;
	return is_blank(c) ? WITHIN_LINE : ENDED_LINE;
}

static int user_agrees(void)
{
	static FILE *terminal;
	static struct string answer;

	if (terminal == NULL && (terminal = fopen("/dev/tty", "r")) == NULL)
		die_about("/dev/tty");
	fputs("?", stderr);
	return read_line(terminal, &answer) && (*answer.text == 'y' || *answer.text == 'Y');
}

static int announce(char **command)
{
	size_t i;

	for (i = 0; command[i] != NULL; i++)
		fprintf(stderr, i == 0 ? "%s" : " %s", command[i]);
	putc(asks ? ' ' : '\n', stderr);
	return !asks || user_agrees();
}

/* The input is ours, and not the command's. */
static void close_input_to_child(void)
{
	close(0);
	open("/dev/null", O_RDONLY);
}

static void run(char **command)
{
	int status = !is_traced || announce(command) ? run_program(command, close_input_to_child) : 0;
	int code = shell_status(status);

	if (!WIFEXITED(status) || code == 255) {
		failure_status = WIFEXITED(status) ? 124 : 125;
		die("%s: ended with status %d", command[0], code);
	}
	if (code == 126 || code == 127)
		exit(code);
	if (code != 0)
		exit_status = 123;
	has_run = 1;
}

static void run_batch(void)
{
	run(batch.words);
	batch_reset(&batch);
}

static void run_with_replacement(const char *text)
{
	char **command = replace_in_words(operands, placeholder, text);

	run(command);
	free_names(command);
}

static int has_room(const char *word)
{
	return batch_has_room(&batch, word) && batch.bytes + (long)strlen(word) < most_bytes;
}

static void add_word(const char *word, int ends_line)
{
	static long lines;

	if (!has_room(word) && batch.count > batch.fixed) {
		run_batch();
		lines = 0;
	}
	if (!has_room(word))
		die("%.20s...: too long for a command line", word);
	batch_add(&batch, word);
	lines += ends_line;
	if ((long)(batch.count - batch.fixed) == most_words || lines == most_lines) {
		run_batch();
		lines = 0;
	}
}

static int read_delimiter(const char *text)
{
	static const char letters[] = "nt0\\", meanings[] = "\n\t\0\\";

	if (strlen(text) == 2 && *text == '\\' && strchr(letters, text[1]) != NULL)
		return meanings[strchr(letters, text[1]) - letters];
	if (strlen(text) != 1)
		die("%s: the delimiter is one character", text);
	return (unsigned char)*text;
}

int main(int argc, char **argv)
{
	static char *echo[] = {"echo", NULL};
	struct string word = {0};
	int option, ending;

	start_command("xargs", argv, "[-0prtx] [-d char] [-E word] [-I text] [-L lines] [-n words] [-s bytes] [command...]");
	while ((option = next_option("+0d:E:I:L:n:prs:tx", "null=0 delimiter=d max-args=n no-run-if-empty=r verbose=t")) != 0) {
		switch (option) {
		case '0': delimiter = '\0'; break;
		case 'd': delimiter = read_delimiter(option_value); break;
		case 'E': last_word = *option_value == '\0' ? NULL : option_value; break;
		case 'I': placeholder = option_value; has_run = 1; break;
		case 'L': most_lines = number_or_die(option_value, 1, LONG_MAX); break;
		case 'n': most_words = number_or_die(option_value, 1, LONG_MAX); break;
		case 's': most_bytes = number_or_die(option_value, 1, LONG_MAX); break;
		case 'p': asks = is_traced = 1; break;
		case 'r': has_run = 1; break;
		case 't': is_traced = 1; break;
		}
	}
	if (operand_count == 0)
		operands = echo;
	for (; placeholder == NULL && *operands != NULL; batch.fixed++)
		batch_add(&batch, *operands++);
	while ((ending = read_word(&word)) != AT_END) {
		if (placeholder != NULL)
			run_with_replacement(word.text);
		else
			add_word(word.text, ending == ENDED_LINE);
	}
	close_input(stdin, "read error");
	if (batch.count > batch.fixed || !has_run)
		run_batch();
	return finish();
}
