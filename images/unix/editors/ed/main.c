/* ed: the line editor. */
#include "ed.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int is_silent, explains_errors, shows_prompt;

static const char *prompt = "*";
static int has_warned, had_warned, has_failed, was_terminal;

int read_input(struct string *line)
{
	int ending, is_lost;

	fflush(stdout);
	do {
		check_signals();
		clearerr(stdin);
		ending = read_line(stdin, line);
	} while ((is_lost = ferror(stdin)) != 0 && errno == EINTR);
	is_hung_up |= is_lost;
	check_signals();
	return ending;
}

void leave(void) { quit_editing(has_failed); }

void refuse_to_lose_changes(void)
{
	if (is_modified() && !had_warned) {
		has_warned = 1;
		edit_fail("Warning: buffer modified");
	}
}

static int is_continued(const struct string *text)
{
	size_t length = text->length;

	while (length > 0 && text->text[length - 1] == '\\')
		length--;
	return (text->length - length) % 2 != 0;
}

/* A backslash at the end of a line joins the next to it, newline and all. */
void read_command(struct string *command)
{
	static struct string line;

	if (!read_input(command)) {
		is_hung_up |= isatty(STDIN_FILENO) != was_terminal;
		check_signals();
		refuse_to_lose_changes();
		leave();
	}
	while (is_continued(command) && read_input(&line)) {
		string_add_char(command, '\n');
		string_add_bytes(command, line.text, line.length);
	}
	command_text = command->text;
}

/* A script stops at its first error, since what follows may then do harm. */
static void recover(void)
{
	struct stat input;

	end_global();
	has_failed = 1;
	puts(strcmp(edit_error, "Interrupt") == 0 ? "\n?" : "?");
	if (explains_errors)
		puts(edit_error);
	if (fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) && lseek(STDIN_FILENO, 0L, SEEK_CUR) >= 0)
		leave();
}

int main(int argc, char **argv)
{
	static struct string command;
	int option;

	start_command("ed", argv, "[-sv] [-p prompt] [file]");
	while ((option = next_option("p:sv", "prompt=p script=s verbose=v")) != 0) {
		switch (option) {
		case 'p': prompt = option_value; shows_prompt = 1; break;
		case 's': is_silent = 1; break;
		case 'v': explains_errors = 1; break;
		}
	}
	if (operand_count > 0 && strcmp(*operands, "-") == 0) {
		is_silent = 1;
		operands++;
		operand_count--;
	}
	if (operand_count > 1)
		usage();
	was_terminal = isatty(STDIN_FILENO);
	start_editing("ed.hup");
	if (setjmp(edit_recovery) != 0)
		recover();
	else if (operand_count == 1)
		edit_file(*operands);
	for (;;) {
		had_warned = has_warned;
		has_warned = 0;
		if (shows_prompt)
			fputs(prompt, stdout);
		read_command(&command);
		start_change();
		run_command();
	}
}
