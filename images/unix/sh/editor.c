/* Reading a typed line, with the keys of Emacs. */
#include "screen.h"
#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <terminal.h>
#include <unistd.h>

#define CONTROL(letter) ((letter) & 037)
#define META(c) ((c) | 0400) /* after Escape, or with Alt */
#define ESCAPE 033
#define RUBOUT 0177
#define DELETE_KEY 01000
#define NO_KEY 01001
#define LONGEST_SEARCH 40

static const char *prompt;
static char *killed; /* for ^Y */
static char *unsent; /* the new line, while an old one is shown */
static int age;      /* of the line shown */

static int read_byte(void)
{
	unsigned char byte;
	int count;

	flush_screen();
	while ((count = read(STDIN_FILENO, &byte, 1)) < 0 && errno == EINTR)
		if (was_interrupted || trapped_signal() != 0)
			return CONTROL('C');
	return count > 0 ? byte : EOF;
}

/* What follows ESC [ or ESC O: numbers, and then a letter. A second number is for Ctrl or Alt. */
static int read_sequence(void)
{
	static const char letters[] = "ABCDHF", keys[] = "PNFBAE";
	int c, number = 0, is_modified = 0;

	while (isdigit(c = read_byte()) || c == ';')
		if (c == ';')
			is_modified = 1;
		else if (!is_modified && number < 100)
			number = number * 10 + c - '0';
	if (c == '~' && number == 3)
		return DELETE_KEY;
	if (c == '~')
		c = number == 1 || number == 7 ? 'H' : number == 4 || number == 8 ? 'F' : c;
	if (is_modified && (c == 'C' || c == 'D'))
		return META(c == 'C' ? 'f' : 'b');
	if (c > 0 && strchr(letters, c) != NULL)
		return CONTROL(keys[strchr(letters, c) - letters]);
	return c < ' ' ? c : NO_KEY;
}

static int read_key(void)
{
	int c = read_byte();

	if (c != ESCAPE)
		return c;
	while ((c = read_byte()) == ESCAPE)
		continue;
	if (c == '[' || c == 'O')
		return read_sequence();
	return c < ' ' && c != '\b' ? c : META(c);
}

static void insert(const char *string) { replace(cursor, cursor, string, strlen(string)); }

/* Takes the rest of a UTF-8 character. Gives a key that came in its place, or NO_KEY. */
static int insert_character(int c)
{
	char bytes[4];
	int length = 1, wanted = c >= 0360 ? 4 : c >= 0340 ? 3 : c >= 0302 ? 2 : 1;

	for (bytes[0] = c; length < wanted && ((c = read_byte()) & 0300) == 0200;)
		bytes[length++] = c;
	replace(cursor, cursor, bytes, length);
	return length < wanted ? c : NO_KEY;
}

static int is_in_word(size_t index, int is_any_mark)
{
	int c = (unsigned char)line[index];

	return is_any_mark ? c != ' ' : isalnum(c) || c >= 0200;
}

static size_t word_start(int is_any_mark)
{
	size_t index = cursor;

	while (index != 0 && !is_in_word(index - 1, is_any_mark))
		index--;
	while (index != 0 && is_in_word(index - 1, is_any_mark))
		index--;
	return index;
}

static size_t word_end(void)
{
	size_t index = cursor;

	while (index < line_length && !is_in_word(index, 0))
		index++;
	while (index < line_length && is_in_word(index, 0))
		index++;
	return index;
}

static void kill_text(size_t from, size_t to)
{
	if (from != to) {
		free(killed);
		killed = NULL;
		killed = duplicate(scratch_copy(line + from, to - from));
		replace(from, to, "", 0);
	}
}

static void transpose(void)
{
	size_t middle = cursor == line_length ? before(cursor) : cursor;
	size_t from = before(middle), to = after(middle), start = text_length;

	add_bytes(line + middle, to - middle);
	add_bytes(line + from, middle - from);
	replace(from, to, take_text(start), to - from);
}

static void recall(int wanted)
{
	const char *old = wanted == 0 ? unsent : recalled_line(wanted);

	if (old == NULL || wanted == age)
		return;
	if (age == 0) {
		free(unsent);
		unsent = strdup(line);
	}
	age = wanted;
	replace(0, line_length, old, strlen(old));
}

static void insert_last_word(void)
{
	const char *old = recalled_line(1);

	if (old != NULL)
		insert(strrchr(old, ' ') != NULL ? strrchr(old, ' ') + 1 : old);
}

/* ^R: each key narrows the search. Gives the first key that is not part of it. */
static int search_history(void)
{
	static char banner[LONGEST_SEARCH + 16];
	char sought[LONGEST_SEARCH + 1];
	const char *old;
	int length = 0, key, from;

	for (*sought = '\0';;) {
		sprintf(banner, "(search '%s') ", sought);
		change_prompt(banner);
		key = read_key();
		if (key == '\b' || key == RUBOUT) {
			while (length != 0 && (sought[--length] & 0300) == 0200)
				continue;
		} else if (key >= ' ' && key < META(0)) {
			sought[length] = key;
			length += length < LONGEST_SEARCH;
		} else if (key != CONTROL('R')) {
			break;
		}
		sought[length] = '\0';
		from = key == CONTROL('R') || age == 0 ? age + 1 : age;
		while ((old = recalled_line(from)) != NULL && strstr(old, sought) == NULL)
			from++;
		emit(old == NULL ? "\a" : "");
		recall(from);
	}
	if (key == CONTROL('G'))
		recall(0);
	change_prompt(prompt);
	return key;
}

/* A tab that only indents is text, as when a function is pasted. */
static void complete(void)
{
	char **choices, *addition;

	if (strspn(line, " \t") >= cursor) {
		insert("\t");
		return;
	}
	addition = completion_of(line, cursor, &choices);
	if (*addition != '\0')
		insert(addition);
	else if (*choices != NULL)
		draw_choices(choices);
	else
		emit("\a");
}

/* Gives a key that is still to be obeyed, or NO_KEY. */
static int obey(int key)
{
	switch (key) {
	case CONTROL('A'): move_cursor(0); break;
	case CONTROL('E'): move_cursor(line_length); break;
	case CONTROL('B'): move_cursor(before(cursor)); break;
	case CONTROL('F'): move_cursor(after(cursor)); break;
	case META('b'): move_cursor(word_start(0)); break;
	case META('f'): move_cursor(word_end()); break;
	case '\b': case RUBOUT: replace(before(cursor), cursor, "", 0); break;
	case CONTROL('D'): case DELETE_KEY: replace(cursor, after(cursor), "", 0); break;
	case CONTROL('U'): kill_text(0, cursor); break;
	case CONTROL('K'): kill_text(cursor, line_length); break;
	case CONTROL('W'): kill_text(word_start(1), cursor); break;
	case META('\b'): case META(RUBOUT): kill_text(word_start(0), cursor); break;
	case META('d'): kill_text(cursor, word_end()); break;
	case CONTROL('Y'): insert(killed != NULL ? killed : ""); break;
	case CONTROL('T'): transpose(); break;
	case META('.'): insert_last_word(); break;
	case CONTROL('P'): recall(age + 1); break;
	case CONTROL('N'): recall(age - 1); break;
	case CONTROL('R'): return search_history();
	case '\t': complete(); break;
	case CONTROL('L'):
		emit("\033[H\033[J");
		draw_line();
		break;
	case CONTROL('V'):
		return (key = read_byte()) > 0 ? insert_character(key) : key;
	default:
		if (key >= ' ' && key < META(0))
			return insert_character(key);
	}
	return NO_KEY;
}

/* Gives the key that ended the line. */
static int edit(void)
{
	struct mark mark;
	int key = NO_KEY;

	age = 0;
	draw_line();
	for (set_mark(&mark);; release(&mark)) {
		if (key == NO_KEY)
			key = read_key();
		if (key == CONTROL('D') && line_length == 0)
			return EOF;
		if (key == '\r' || key == '\n' || key == EOF || key == CONTROL('C'))
			return key;
		key = obey(key);
	}
}

static void stop_editing(void *unused)
{
	flush_screen();
	end_line();
}

static void restore_modes(void *modes) { restore_terminal(STDIN_FILENO, modes); }

/* A trap runs with the terminal as it was, and the line starts again. */
static void take_signals(void)
{
	if (!was_interrupted)
		write(STDERR_FILENO, "\n", 1);
	handle_signals();
	abandon_everything(last_status);
}

static int add_plain_line(void)
{
	int outcome;

	write_all(STDERR_FILENO, prompt, strlen(prompt));
	while ((outcome = add_line_from(STDIN_FILENO, 0)) < 0 && errno == EINTR)
		if (was_interrupted || trapped_signal() != 0)
			take_signals();
	return outcome;
}

int add_typed_line(const char *wanted_prompt)
{
	struct terminal_modes modes;
	struct mark mark;
	int key;

	prompt = wanted_prompt;
	if (!settings[EMACS] || !isatty(STDERR_FILENO) || !read_keys_singly(STDIN_FILENO, &modes))
		return add_plain_line();
	set_mark(&mark);
	defer(restore_modes, &modes);
	defer(stop_editing, NULL);
	start_line(prompt);
	if ((key = edit()) == CONTROL('C')) {
		move_cursor(line_length);
		if (!has_signals) {
			emit("^C");
			raise(SIGINT);
		}
	} else if (key != EOF) {
		/* Whatever is typed once the newline shows must be the command's, ^C above all. */
		restore_modes(&modes);
		leave_line("");
		remember_line(line);
		add_text(line);
		add_char('\n');
	}
	release(&mark);
	if (key == CONTROL('C'))
		take_signals();
	return key != EOF;
}
