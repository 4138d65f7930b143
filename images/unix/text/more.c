/* more: show files a screenful at a time. It counts in rows: a line, or as much of one as fits. */
#include "display.h"
#include "lines.h"
#include "regex.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
	"Space, f  next screenful    Return, j  next line     d  half a screenful\n"
	"b         previous screen   g, G       start, end    =  line number\n"
	"/PATTERN  search            n          search again  s  skip lines\n"
	":n, :p    next, last file   q          quit          A number first is a count.\n";

static int keyboard = -1; /* none if the output is not a terminal */
static int page, columns, chosen_page, squeezes;
static struct regex *pattern;
static int current; /* among the operands */

static FILE *file;
static long size;         /* 0 if the file cannot be read again */
static long line_number;  /* of the line in hand */
static struct string line;
static size_t shown;      /* how much of it has been */
static int has_line, is_ended, was_blank;

static void measure(void)
{
	measure_display(keyboard, &page, &columns);
	page = chosen_page > 0 ? chosen_page : page - 1;
}

static int load_line(void)
{
	while (!has_line) {
		int ending = read_line(file, &line);

		if (ending == 0)
			return 0;
		line_number++;
		shown = 0;
		is_ended = ending == LINE_ENDED;
		has_line = !(squeezes && was_blank && line.length == 0);
		was_blank = line.length == 0;
	}
	return 1;
}

static int column_after(int column, int c)
{
	return c == '\t' ? (column | 7) + 1 : c == '\r' ? 0 : c == '\b' ? column - (column > 0)
	     : column + (c >= ' ' && (c & 0xc0) != 0x80);
}

static void show_rows(long count)
{
	for (; count > 0 && load_line(); count--) {
		int column = 0;

		for (; shown < line.length; shown++) {
			int c = (unsigned char)line.text[shown], next = keyboard < 0 ? 0 : column_after(column, c);

			if (next > columns)
				break;
			column = next;
			putchar(c);
		}
		has_line = shown < line.length;
		if (has_line || is_ended || keyboard >= 0)
			putchar('\n');
	}
}

/* Makes a line the next to be shown. Only a file can go back. */
static void go_to(long number)
{
	if (number <= line_number - has_line && size > 0) {
		rewind(file);
		line_number = has_line = 0;
	}
	while (load_line() && line_number < number)
		has_line = 0;
	shown = 0;
}

static int search(long count)
{
	long start = line_number;

	for (; pattern != NULL && load_line(); has_line = 0)
		if (regex_test(pattern, line.text, line.length) && --count <= 0) {
			puts("...skipping");
			if (size > 0)
				go_to(line_number - 2);
			return 1;
		}
	go_to(start);
	return 0;
}

static void leave(int signal_number)
{
	release_keyboard();
	write_all(STDOUT_FILENO, "\r\033[K", 4);
	_exit(signal_number == 0 ? exit_status : 1);
}

static int read_key(void)
{
	unsigned char key;
	int count;

	fflush(stdout);
	while ((count = read(keyboard, &key, 1)) < 0 && errno == EINTR)
		continue;
	if (count <= 0 || key == CONTROL('c'))
		leave(0);
	return key;
}

static const char *compile(const char *text)
{
	if (*text == '\0')
		return NULL;
	regex_free(pattern);
	return (pattern = regex_compile(text, strlen(text), 0)) == NULL ? regex_error : NULL;
}

/* Returns a complaint or NULL. */
static const char *ask_for_pattern(void)
{
	static struct string typed;
	int key;

	for (string_cut(&typed, 0); printf("\r/%s\033[K", typed.text), (key = read_key()) != '\n' && key != '\r';)
		if (key == '\b' || key == RUBOUT)
			string_cut(&typed, typed.length - (typed.length > 0));
		else
			string_add_char(&typed, key);
	fputs("\r\033[K", stdout);
	return compile(typed.text);
}

static long percentage(void)
{
	long passed = ftell(file) - (long)(line.length + is_ended - shown);

	return size < LONG_MAX / 100 ? passed * 100 / size : passed / (size / 100);
}

static void prompt(const char *note)
{
	fputs("\033[7m", stdout);
	if (note != NULL)
		fputs(note, stdout);
	else if (!load_line())
		printf("--More--(Next file: %s)", operands[current + 1]);
	else if (size > 0)
		printf("--More--(%ld%%)", percentage());
	else
		fputs("--More--", stdout);
	fputs("\033[m", stdout);
}

/* Obeys keys until the file is left. Returns how many files to move on by. */
static int converse(void)
{
	const char *note = NULL;
	char number[24];

	while (note != NULL || load_line() || current + 1 < operand_count) {
		long count = 0, times;
		int key;

		prompt(note);
		note = NULL;
		while (key = read_key(), isdigit(key))
			count = count < 100000L ? count * 10 + (key - '0') : count;
		times = count > 0 ? count : 1;
		if (key == ':')
			key = CONTROL(read_key());
		fputs("\r\033[K", stdout);
		measure();
		if (key == 'q' || key == 'Q' || key == CONTROL('q')) {
			fflush(stdout);
			leave(0);
		}
		if (key == CONTROL('n') || key == CONTROL('p'))
			return key == CONTROL('n') ? 1 : -(current > 0);
		switch (key) {
		case ' ': case 'f': case CONTROL('f'): case '\n': case '\r': case 'j': case 'd': case CONTROL('d'):
			if (!load_line())
				return 1;
			show_rows(count > 0 ? count : strchr("\n\rj", key) != NULL ? 1L
			    : CONTROL(key) == CONTROL('d') ? (page + 1L) / 2 : (long)page);
			continue;
		case 's':
			go_to(line_number + times);
			break;
		case 'b': case CONTROL('b'): case 'g': case 'G':
			if (size == 0) {
				note = "Cannot go back in a pipe";
				continue;
			}
			if (key == 'G' && count == 0)
				go_to(LONG_MAX);
			go_to(key == 'G' && count == 0 ? line_number - page + 1 : key == 'g' || key == 'G' ? times
			    : line_number - (times + 1) * page);
			puts("...skipping");
			break;
		case '/': case 'n':
			if ((key == '/' && (note = ask_for_pattern()) != NULL) ||
			    (!search(times) && (note = "Pattern not found") != NULL))
				continue;
			break;
		case '=':
			sprintf(number, "%ld", line_number - has_line);
			note = number;
			continue;
		case 'h': case '?':
			fputs(help, stdout);
			continue;
		default:
			note = "Press h for help, or q to quit";
			continue;
		}
		show_rows((long)page);
	}
	return 1;
}

/* `start` is NULL, a line number or /pattern. */
static int show_file(const char *name, const char *start)
{
	struct stat status;
	int step = 1;

	if ((file = open_input(name)) == NULL)
		return 1;
	size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && ftell(file) == 0 ? status.st_size : 0;
	line_number = has_line = was_blank = 0;
	if (operand_count > 1)
		printf("::::::::::::::\n%s\n::::::::::::::\n", name);
	if (start != NULL && *start != '/')
		go_to(atol(start));
	else if (start != NULL && (compile(start + 1) != NULL || !search(1L)))
		puts("Pattern not found");
	show_rows(keyboard < 0 ? LONG_MAX : operand_count > 1 ? page - 3L : (long)page);
	if (keyboard >= 0)
		step = converse();
	close_input(file, name);
	return step;
}

int main(int argc, char **argv)
{
	const char *start = NULL;
	int option;

	start_command("more", argv, "[-s] [-n lines] [+line | +/pattern] [file...]");
	while ((option = next_option("#den:s", "lines=n squeeze=s")) != 0)
		if (option == 's')
			squeezes = 1;
		else if (option == 'n' || option == '#')
			chosen_page = (int)number_or_die(option_value, 1, INT_MAX);
	if (operand_count > 0 && **operands == '+') {
		start = *operands++ + 1;
		operand_count--;
	}
	if (operand_count == 0 && isatty(STDIN_FILENO))
		usage();
	if (operand_count == 0)
		operands[operand_count++] = "-";
	if (isatty(STDOUT_FILENO)) {
		if ((keyboard = open("/dev/tty", O_RDONLY)) < 0)
			keyboard = STDERR_FILENO;
		signal(SIGINT, leave);
		signal(SIGQUIT, leave);
		signal(SIGTERM, leave);
		atexit(release_keyboard);
		if (!take_keyboard(keyboard))
			keyboard = -1;
		measure();
	}
	for (; current < operand_count; start = NULL)
		current += show_file(operands[current], start);
	return finish();
}
