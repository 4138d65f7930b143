/*
 * Draws on a VT100. Every row is laid out afresh each time, and sent from where it first differs
 * from what is there. A line is a run of cells, folded at the window's width.
 */
#include "vi.h"
#include "terminal.h"
#include <limits.h>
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
static int row_width;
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
		has_keyboard = take_keyboard(STDIN_FILENO);
	is_interrupted = 0;
	if (!is_scrolling)
		return;
	*message = '\0';
	if (read_key() == ':')
		queue_keys(":", 1);
	is_scrolling = 0;
}

/* How a character looks: itself, blanks, ^X or \377. */
struct look {
	size_t length; /* of the character, in bytes */
	int width, is_itself;
	char text[WIDEST_TAB];
};

static void spell(const char *character, long cell, struct look *look)
{
	int c = (unsigned char)*character;

	look->width = character_width(character, &look->length);
	if ((look->is_itself = look->width >= 0) != 0)
		return;
	look->length = 1;
	if (c == '\t' && !options.list)
		memset(look->text, ' ', look->width = options.tabstop - (int)(cell % options.tabstop));
	else
		look->width = c <= RUBOUT ? sprintf(look->text, "^%c", c ^ 0100) : sprintf(look->text, "\\%03o", c);
}

/* Goes along a line to a column, or to the character that covers a cell. Returns the column reached. */
static int measure(const struct string *text, int column, long wanted_cell, long *cell)
{
	const char *p = text->text, *end = p + column;
	struct look look;
	long reached = 0;

	while (p < end && reached <= wanted_cell) {
		if (*p >= ' ' && *p < RUBOUT && reached < wanted_cell) {
			reached++;
			p++;
			continue;
		}
		spell(p, reached, &look);
		if (look.width > wanted_cell - reached)
			break;
		reached += look.width;
		p += look.length;
	}
	*cell = reached;
	return p - text->text;
}

long cell_of(const struct string *text, int column)
{
	long cell;

	measure(text, column, LONG_MAX, &cell);
	return cell;
}

int column_at(int line, long cell)
{
	int length = length_of(line), column = measure(text_of(line), length, cell, &cell);

	return column < length ? column : beside(line, length, -1);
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
	int has_end_cell = options.list || (line == draft_line && cursor.column == (int)text->length);
	long cells = MARGIN + cell_of(text, text->length) + has_end_cell;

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

static void clear_row(void)
{
	string_cut(&row_text, 0);
	row_width = 0;
}

/* Bytes are cells only as far as both rows are ASCII. */
static void send_row(int row)
{
	const char *old = shown[row] == NULL ? "" : shown[row];
	int same = 0;

	if (strcmp(old, row_text.text) == 0)
		return;
	while (old[same] == row_text.text[same] && !(old[same] & 0x80))
		same++;
	if (same > 0 && (old[same] | row_text.text[same]) & 0x80)
		same--; /* an accent may combine with it */
	move_to(row, same);
	fputs(row_text.text + same, stdout);
	if (old[same] != '\0' && row_width < columns)
		fputs("\033[K", stdout);
	free(shown[row]);
	shown[row] = copy_string(row_text.text);
}

/* Rows outside the screen are laid out but not sent. */
static void end_row(int *row)
{
	if (*row >= 0 && *row < rows - 1)
		send_row(*row);
	clear_row();
	++*row;
}

static void add_cells(const char *text, int count, int *row)
{
	for (; count > 0; count--, row_width++) {
		if (row_width == columns)
			end_row(row);
		string_add_char(&row_text, *text++);
	}
}

/* Returns the character's length. A wide one that the fold would split is shown as ><. */
static size_t add_character(const char *character, long *cell, int *row)
{
	struct look look;

	spell(character, *cell, &look);
	*cell += look.width;
	if (row_width == columns && look.width > 0)
		end_row(row);
	if (!look.is_itself || row_width + look.width > columns) {
		add_cells(look.is_itself ? "><" : look.text, look.width, row);
	} else {
		string_add_bytes(&row_text, character, look.length);
		row_width += look.width;
	}
	return look.length;
}

static void draw_line(int line, int *row)
{
	int end = *row + height_of(line);
	const struct string *text = text_of(line);
	char number[16];
	long cell = 0;
	size_t i;

	if (options.number)
		add_cells(number, sprintf(number, "%*d ", NUMBER_WIDTH - 1, line), row);
	for (i = 0; i < text->length && *row < rows - 1;)
		i += add_character(text->text + i, &cell, row);
	add_cells("$", options.list, row);
	while (*row < end)
		end_row(row);
}

/* A prompt that is too long shows its end, and a message its start. The last cell stays empty. */
static void draw_last_row(void)
{
	struct string text;
	int row = rows;
	long cell;
	size_t i;

	text.length = strlen(text.text = prompt != NULL ? prompt->text : message);
	while (prompt != NULL && cell_of(&text, text.length) >= columns) {
		text.text++;
		text.length--;
	}
	text.length = measure(&text, text.length, columns - 1L, &cell);
	for (cell = i = 0; i < text.length;)
		i += add_character(text.text + i, &cell, &row);
	send_row(rows - 1);
}

void draw_screen(void)
{
	long cell = MARGIN + cursor_cell();
	int cursor_row, line, row;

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
	clear_row();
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
	draw_last_row();
	move_to(prompt != NULL ? rows - 1 : cursor_row, prompt != NULL ? row_width : (int)(cell % columns));
	fflush(stdout);
}
