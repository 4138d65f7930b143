/*
 * A line may take several rows. Places on the screen are counted in cells from the start of the
 * prompt's last row. Typing at the end of the line sends nothing but the echo.
 *
 * A serial line may not know its terminal's width. From the first move of the cursor, rows are then
 * broken at 80 cells by a newline, which looks right on any terminal that is at least so wide.
 */
#include "screen.h"
#include <stdlib.h>
#include <string.h>
#include <terminal.h>
#include <unistd.h>

#define ESCAPE 033
#define TAB_STOP 8
#define USUAL_COLUMNS 80

char *line;
size_t line_length, cursor;

static const char *prompt, *prompt_row;
static size_t capacity;
static unsigned columns, place; /* of the terminal's cursor */
static int is_at_margin;        /* the row is full, but the terminal stays on it until the next character */
static int is_width_known, breaks_rows;
static char output[128];
static size_t output_length;

void flush_screen(void)
{
	write_all(STDERR_FILENO, output, output_length);
	output_length = 0;
}

static void emit_bytes(const char *bytes, size_t length)
{
	while (length-- != 0) {
		if (output_length == sizeof output)
			flush_screen();
		output[output_length++] = *bytes++;
	}
}

void emit(const char *string) { emit_bytes(string, strlen(string)); }

static int is_accent(size_t index)
{
	size_t length;

	return line[index] & 0200 && character_width(line + index, &length) == 0;
}

size_t after(size_t index)
{
	size_t length;

	do {
		character_width(line + index, &length);
		index += index < line_length ? length : 0;
	} while (is_accent(index));
	return index;
}

size_t before(size_t index)
{
	while (index != 0 && ((line[--index] & 0300) == 0200 || is_accent(index)))
		continue;
	return index;
}

/* Gives the place after the text. Control characters look like ^C, and bad bytes like ?. */
static unsigned lay_out(unsigned at, const char *bytes, const char *end, int is_shown)
{
	size_t length;

	for (; bytes < end; bytes += length) {
		int width = character_width(bytes, &length);
		const char *picture = bytes;
		size_t size = length;
		char control[2];

		if (*bytes == '\t') {
			picture = "        ";
			size = width = TAB_STOP - at % TAB_STOP;
		} else if (width < 0) {
			control[0] = *bytes & 0200 ? '?' : '^';
			control[1] = *bytes ^ 0100;
			picture = control;
			size = width = *bytes & 0200 ? 1 : 2;
		} else if (width == 2 && (at + 1) % columns == 0) {
			emit(!is_shown ? "" : breaks_rows ? "\n" : " ");
			at++;
		}
		at += width;
		if (is_shown) {
			emit_bytes(picture, size);
			place = at;
			is_at_margin = width != 0 ? at % columns == 0 : is_at_margin;
			emit(is_at_margin && breaks_rows ? "\n" : "");
			is_at_margin &= !breaks_rows;
		}
	}
	return at;
}

/* Escape sequences, as for colours, take no room. */
static unsigned width_of(const char *at)
{
	unsigned width = 0;
	size_t length;

	for (; *at != '\0'; at += length)
		if (at[0] == ESCAPE && at[1] == '[') {
			length = 2 + strspn(at + 2, "0123456789;?");
			length += at[length] != '\0';
		} else {
			int cells = character_width(at, &length);

			width += cells > 0 ? cells : 0;
		}
	return width;
}

static void step(unsigned count, const char *direction)
{
	if (count == 1 && *direction == 'D') {
		emit("\b");
	} else if (count != 0) {
		emit("\033[");
		emit(decimal(count));
		emit(direction);
	}
}

static void go_to(unsigned target)
{
	unsigned row = place / columns, column = place % columns;
	unsigned target_row = target / columns, target_column = target % columns;

	emit(is_at_margin ? " \b" : "");
	is_at_margin = 0;
	step(row > target_row ? row - target_row : target_row - row, row > target_row ? "A" : "B");
	step(column > target_column ? column - target_column : target_column - column,
	     column > target_column ? "D" : "C");
	place = target;
}

static void draw_from(const char *start);

/* Until now the cursor has been at the end of the line. */
static void prepare_to_move(void)
{
	if (is_width_known || breaks_rows)
		return;
	breaks_rows = 1;
	if (place >= columns) {
		emit("\n");
		draw_from(prompt_row);
	}
}

void move_cursor(size_t to)
{
	if (to != cursor) {
		prepare_to_move();
		go_to(lay_out(width_of(prompt_row), line, line + to, 0));
	}
	cursor = to;
}

static void erase_rest(void)
{
	go_to(place);
	emit("\033[J");
}

void replace(size_t from, size_t to, const char *bytes, size_t length)
{
	size_t new_length = line_length - (to - from) + length;

	if (new_length >= capacity) {
		char *larger = realloc(line, new_length + 80);

		if (larger == NULL) {
			emit("\a");
			return;
		}
		line = larger;
		capacity = new_length + 80;
	}
	move_cursor(from);
	memmove(line + from + length, line + to, line_length - to + 1);
	memcpy(line + from, bytes, length);
	cursor = line_length = new_length;
	lay_out(place, line + from, line + line_length, 1);
	if (to != from)
		erase_rest();
	move_cursor(from + length);
}

static void draw_from(const char *start)
{
	size_t wanted = cursor;

	emit(start);
	place = width_of(prompt_row);
	is_at_margin = place != 0 && place % columns == 0;
	lay_out(place, line, line + line_length, 1);
	cursor = line_length;
	move_cursor(wanted);
}

static void set_prompt(const char *new_prompt)
{
	prompt = new_prompt;
	prompt_row = strrchr(prompt, '\n') != NULL ? strrchr(prompt, '\n') + 1 : prompt;
}

void draw_line(void)
{
	columns = terminal_columns(STDERR_FILENO, 0);
	if (!(is_width_known = columns != 0))
		columns = USUAL_COLUMNS;
	draw_from(prompt);
}

void change_prompt(const char *new_prompt)
{
	prepare_to_move();
	go_to(0);
	erase_rest();
	set_prompt(new_prompt);
	draw_from(prompt_row);
}

void start_line(const char *first_prompt)
{
	*(line = resize(line, capacity = 80)) = '\0';
	line_length = cursor = breaks_rows = 0;
	set_prompt(first_prompt);
}

void leave_line(const char *last_words)
{
	size_t wanted = cursor;

	move_cursor(line_length);
	emit(last_words);
	emit("\n");
	cursor = wanted;
}

void end_line(void)
{
	free(line);
	line = NULL;
}

/* In rows, each name once. */
void draw_choices(char **choices)
{
	unsigned widest = 0, used = 0, width;
	char **each;

	for (each = choices; *each != NULL; each++)
		if ((width = width_of(*each) + 2) > widest)
			widest = width;
	leave_line("");
	for (each = choices; *each != NULL; each++) {
		if (each != choices && strcmp(each[0], each[-1]) == 0)
			continue;
		if (used != 0 && used + widest > columns) {
			emit("\n");
			used = 0;
		}
		for (place = used != 0 ? place : 0; place < used; place++)
			emit(" ");
		lay_out(used, *each, *each + strlen(*each), 1);
		used += widest;
	}
	emit("\n");
	draw_line();
}
