/*
 * Draws on a VT100. Every row is laid out afresh each time, and sent from where it first differs
 * from what is there. A line is a run of cells, folded at the window's width.
 */
#include "vi.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NUMBER_WIDTH 8
#define MARGIN (options.number ? NUMBER_WIDTH : 0)

int rows, columns, top_line = 1;

static char **shown;     /* each row's text; NULL if the screen is unknown */
static int hidden_rows;  /* of the top line, if it is taller than the screen */
static struct string row_text;
static char message[160];
static const struct string *prompt;
static int is_scrolling; /* the screen is given over to a command's output */
static int has_keyboard;
static volatile sig_atomic_t is_resized;

static void note_resize(int signal_number) { is_resized = 1; }
static void move_to(int row, int column) { printf("\033[%d;%dH", row + 1, column + 1); }

void set_prompt(const struct string *text) { prompt = text; }

void set_message(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof message, format, arguments);
	va_end(arguments);
}

void forget_screen(void)
{
	while (shown != NULL && rows > 0)
		free(shown[--rows]);
	free(shown);
	shown = NULL;
	is_resized = 0;
	measure_display(STDOUT_FILENO, &rows, &columns);
}

void start_screen(void)
{
	setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
	signal(SIGWINCH, note_resize);
	forget_screen();
}

void leave_screen(void)
{
	if (shown != NULL) {
		move_to(rows - 1, 0);
		fputs("\033[K", stdout);
	}
	fflush(stdout);
	release_keyboard();
	has_keyboard = 0;
	forget_screen();
}

void start_output(void)
{
	if (!is_scrolling)
		leave_screen();
	is_scrolling = 1;
}

void end_output(void)
{
	if (is_scrolling) {
		printf("%s%sPress Return to continue", message, *message == '\0' ? "" : "\n");
		fflush(stdout);
	}
	if (!has_keyboard)
		take_keyboard(STDIN_FILENO, has_keyboard = 1);
	is_interrupted = 0;
	if (!is_scrolling)
		return;
	*message = '\0';
	if (read_key() == ':')
		queue_keys(":", 1);
	is_scrolling = 0;
}

/* How a byte looks if it starts in a cell. Returns its width. */
static int spell(int c, long cell, char *text)
{
	if (c >= ' ' && c < RUBOUT) {
		*text = c;
		return 1;
	}
	if (c == '\t' && !options.list) {
		int width = options.tabstop - (int)(cell % options.tabstop);

		memset(text, ' ', width);
		return width;
	}
	return c <= RUBOUT ? sprintf(text, "^%c", c ^ 0100) : sprintf(text, "\\%03o", c);
}

static int width_of(int c, long cell)
{
	char text[WIDEST_TAB];

	return c >= ' ' && c < RUBOUT ? 1 : spell(c, cell, text);
}

long cell_of(const struct string *text, int column)
{
	long cell = 0;
	int i;

	for (i = 0; i < column; i++)
		cell += width_of((unsigned char)text->text[i], cell);
	return cell;
}

int column_at(int line, long wanted)
{
	const struct string *text = text_of(line);
	long cell = 0;
	int column;

	for (column = 0; column + 1 < (int)text->length; column++)
		if ((cell += width_of((unsigned char)text->text[column], cell)) > wanted)
			break;
	return column;
}

long cursor_cell(void)
{
	const struct string *text = text_of(cursor.line);
	int is_on_tab = text->text[cursor.column] == '\t' && draft_line == 0 && !options.list;

	return cell_of(text, cursor.column + is_on_tab) - is_on_tab;
}

static int height_of(int line)
{
	const struct string *text = text_of(line);
	long cells = MARGIN + cell_of(text, text->length) + (options.list || (line == draft_line && cursor.column == (int)text->length));

	return cells == 0 ? 1 : (int)((cells - 1) / columns) + 1;
}

int top_for(int line, int rows_above)
{
	while (line > 1 && (rows_above -= height_of(line - 1)) >= 0)
		line--;
	return line;
}

/* The last line that is wholly in view. */
int bottom_line(void)
{
	int line = top_line, room = rows - 1 - height_of(line);

	while (line < final_line() && (room -= height_of(line + 1)) >= 0)
		line++;
	return line;
}

/* Scrolls to a cursor that is near, and centres one that is far. */
void follow_cursor(void)
{
	int half = (rows - 1) / 2, highest_top;

	if (cursor.line == top_line)
		return;
	if (cursor.line < top_line) {
		top_line = top_line - cursor.line > half ? top_for(cursor.line, half) : cursor.line;
		return;
	}
	if ((highest_top = top_for(cursor.line, rows - 1 - height_of(cursor.line))) <= top_line)
		return;
	if (highest_top - top_line > half) {
		int last_top = top_for(final_line(), rows - 1 - height_of(final_line()));

		top_line = top_for(cursor.line, half) < last_top ? top_for(cursor.line, half) : last_top;
	}
	if (top_line < highest_top)
		top_line = highest_top;
}

static void send_row(int row)
{
	const char *old = shown[row] == NULL ? "" : shown[row];
	int same = 0;

	while (old[same] != '\0' && old[same] == row_text.text[same])
		same++;
	if (old[same] != row_text.text[same]) {
		move_to(row, same);
		fputs(row_text.text + same, stdout);
		if (row_text.length < strlen(old))
			fputs("\033[K", stdout);
		free(shown[row]);
		shown[row] = copy_string(row_text.text);
	}
	string_cut(&row_text, 0);
}

/* Rows outside the screen are laid out but not sent. */
static void end_row(int *row)
{
	if (*row >= 0 && *row < rows - 1)
		send_row(*row);
	string_cut(&row_text, 0);
	++*row;
}

static void add_cells(const char *text, int count, int *row)
{
	while (count-- > 0) {
		if ((int)row_text.length == columns)
			end_row(row);
		string_add_char(&row_text, *text++);
	}
}

static void draw_line(int line, int *row)
{
	int end = *row + height_of(line), width;
	const struct string *text = text_of(line);
	char cells[WIDEST_TAB];
	long cell = 0;
	size_t i;

	if (options.number)
		add_cells(cells, sprintf(cells, "%*d ", NUMBER_WIDTH - 1, line), row);
	for (i = 0; i < text->length && *row < rows - 1; i++, cell += width)
		add_cells(cells, width = spell((unsigned char)text->text[i], cell, cells), row);
	add_cells("$", options.list, row);
	while (*row < end)
		end_row(row);
}

/* A prompt that is too long shows its end, and a message its start. Returns the width shown. */
static int draw_last_row(void)
{
	const char *p = prompt != NULL ? prompt->text : message;
	char cells[WIDEST_TAB];
	int width;

	for (; *p != '\0'; p++)
		string_add_bytes(&row_text, cells, spell((unsigned char)*p, (long)row_text.length, cells));
	width = (int)row_text.length < columns ? (int)row_text.length : columns - 1;
	if (prompt != NULL)
		memmove(row_text.text, row_text.text + row_text.length - width, width);
	string_cut(&row_text, width);
	send_row(rows - 1);
	return width;
}

void draw_screen(void)
{
	long cell = MARGIN + cursor_cell();
	int cursor_row, line, row, width;

	if (is_scrolling)
		return;
	if (is_resized)
		forget_screen();
	cursor_row = (int)(cell / columns);
	if (shown == NULL) {
		shown = allocate(rows * sizeof *shown);
		fputs("\033[H\033[J", stdout);
	}
	follow_cursor();
	if (cursor.line != top_line || height_of(top_line) < rows)
		hidden_rows = 0;
	else if (cursor_row < hidden_rows || cursor_row >= hidden_rows + rows - 1)
		hidden_rows = cursor_row < hidden_rows ? cursor_row : cursor_row - (rows - 2);
	string_cut(&row_text, 0);
	for (line = top_line, row = -hidden_rows; row < rows - 1; line++) {
		if (line == cursor.line)
			cursor_row += row;
		if (line <= final_line()) {
			draw_line(line, &row);
		} else {
			add_cells("~", 1, &row);
			end_row(&row);
		}
	}
	width = draw_last_row();
	move_to(prompt != NULL ? rows - 1 : cursor_row, prompt != NULL ? width : (int)(cell % columns));
	fflush(stdout);
}
