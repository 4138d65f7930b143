/* The keys that move the cursor, alone or after an operator. */
#include "vi.h"
#include <ctype.h>
#include <limits.h>
#include <string.h>

long wanted_cell = -1;

/* The motion in progress. */
static int key, count, times, operator;
static struct position *to;

static int marked_columns[128];
static int search_direction = 1, find_key;
static char sought[8];

void mark_position(int name)
{
	set_mark(name, cursor.line);
	marked_columns[name] = cursor.column;
}

static enum extent sideways(void)
{
	int is_right = key == 'l' || key == ' ';

	if (is_right ? operator == 0 && beside(to->line, to->column, 1) == length_of(to->line) : to->column == 0)
		beep();
	to->column = beside(to->line, to->column, is_right ? times : -times);
	return EXCLUSIVE;
}

static void change_line(int distance)
{
	if (distance > final_line() - to->line || distance < 1 - to->line)
		beep();
	to->line += distance;
}

static enum extent vertically(void)
{
	if (wanted_cell < 0)
		wanted_cell = cursor_cell();
	change_line(key == 'k' || key == CONTROL('p') ? -times : times);
	to->column = column_at(to->line, wanted_cell);
	return WHOLE_LINES;
}

static enum extent at_line_start(void)
{
	to->column = first_nonblank(to->line);
	return WHOLE_LINES;
}

static enum extent by_lines(void)
{
	change_line(key == '-' ? -times : key == '_' ? times - 1 : times);
	return at_line_start();
}

static enum extent within_line(void)
{
	if (key == '$')
		change_line(times - 1);
	to->column = key == '0' ? 0 : key == '^' ? first_nonblank(to->line) : key == '|' ? column_at(to->line, times - 1L)
	           : beside(to->line, length_of(to->line), -1);
	return key == '$' ? INCLUSIVE : EXCLUSIVE;
}

static enum extent to_line(void)
{
	if ((key == 'g' && read_key() != 'g') || count > final_line())
		beep();
	to->line = count > 0 || key == 'g' ? times : final_line();
	return at_line_start();
}

static enum extent on_screen(void)
{
	int bottom = (follow_cursor(), bottom_line());

	if (times > bottom - top_line + 1)
		beep();
	to->line = key == 'H' ? top_line + times - 1 : key == 'L' ? bottom - times + 1 : top_line + (bottom - top_line) / 2;
	return at_line_start();
}

/* cw on a word changes just the word, like ce. */
static enum extent by_words(void)
{
	int is_big = isupper(key), letter = tolower(key), c = character_at(*to), i;
	int is_change = letter == 'w' && operator == 'c' && !IS_BLANK(c) && c != '\n';

	if (letter == 'b' && to->line == 1 && to->column == 0)
		beep();
	for (i = 1; i <= times; i++)
		if (letter == 'b')
			previous_word(to, is_big);
		else if (letter == 'e' || is_change)
			end_of_word(to, is_big, is_change && i == 1);
		else
			next_word(to, is_big, operator != 0 && i == times);
	return letter == 'e' || is_change ? INCLUSIVE : EXCLUSIVE;
}

static enum extent by_prose(void)
{
	int direction = strchr(")}]", key) != NULL ? 1 : -1, is_section = key == '[' || key == ']';

	if (is_section && read_key() != key)
		beep();
	while (times-- > 0)
		if (key == '(' || key == ')')
			next_sentence(to, direction);
		else
			next_paragraph(to, direction, is_section);
	return EXCLUSIVE;
}

static enum extent to_bracket(void)
{
	matching_bracket(to);
	return INCLUSIVE;
}

static enum extent to_character(void)
{
	const struct string *text;
	int direction;

	if (key != ';' && key != ',') {
		strcpy(sought, read_character());
		find_key = key;
	}
	direction = (find_key == 'f' || find_key == 't') != (key == ',') ? 1 : -1;
	for (text = text_of(to->line); times > 0; times -= strncmp(text->text + to->column, sought, strlen(sought)) == 0)
		if (find_key == 0 || (to->column += direction) < 0 || to->column >= (int)text->length)
			beep();
	if (find_key == 't' || find_key == 'T')
		to->column = beside(to->line, to->column, -direction);
	return direction > 0 ? INCLUSIVE : EXCLUSIVE;
}

static enum extent to_mark(void)
{
	int name = read_key();

	to->line = marked_line(name = name == '`' ? PREVIOUS_PLACE : name);
	if (key == '\'')
		return at_line_start();
	to->column = marked_columns[name] < length_of(to->line) ? marked_columns[name] : length_of(to->line);
	return EXCLUSIVE;
}

/* The start of the first or last match that starts within the columns, or -1. */
static int match_within(int line, int least, int most, int direction)
{
	const struct string *text = text_of(line);
	struct span span;
	int found = -1;

	while ((found < 0 || direction < 0) && regex_search(last_pattern(), text->text, text->length, least, &span, 1) &&
	    (int)span.start <= most)
		least = (found = span.start) + 1;
	return found;
}

static void search(int direction)
{
	int length = length_of(to->line), left = final_line();
	int column = direction > 0 ? (to->column + 1 < length ? match_within(to->line, to->column + 1, length, 1) : -1)
	                           : match_within(to->line, 0, to->column - 1, -1);

	for (; column < 0; column = match_within(to->line, 0, INT_MAX, direction)) {
		if (left-- == 0)
			edit_fail("Pattern not found");
		if (to->line != (direction > 0 ? final_line() : 1)) {
			to->line += direction;
		} else if (options.wrapscan) {
			to->line = direction > 0 ? 1 : final_line();
			set_message("Search wrapped");
		} else {
			edit_fail("Pattern not found before the %s of the file", direction > 0 ? "end" : "start");
		}
	}
	to->column = column;
}

static const char *word_as_pattern(void)
{
	static struct string pattern;

	for (; !is_word_byte(character_at(*to)); to->column++)
		if (character_at(*to) == '\n')
			beep();
	to->column = start_of_word(text_of(to->line), to->column + 1, 0);
	string_cut(&pattern, 0);
	string_add(&pattern, "\\<");
	for (command_text = text_of(to->line)->text + to->column; is_word_byte(*command_text);)
		string_add_char(&pattern, *command_text++);
	string_add(&pattern, "\\>");
	return pattern.text;
}

/* /pattern/+2 goes to a line, not a character. */
static enum extent to_match(void)
{
	int has_offset = 0, offset = 0;

	if (key != 'n' && key != 'N') {
		if ((command_text = key == '*' || key == '#' ? word_as_pattern() : read_prompted(key)) == NULL)
			beep();
		search_direction = key == '/' || key == '*' ? 1 : -1;
		parse_pattern(key);
		if ((has_offset = take(key) && *command_text != '\0') != 0)
			offset = take('-') ? -parse_count(1) : (take('+'), parse_count(1));
	}
	while (times-- > 0)
		search(key == 'N' ? -search_direction : search_direction);
	change_line(offset);
	return has_offset ? at_line_start() : EXCLUSIVE;
}

static const struct {
	const char *keys;
	enum extent (*run)(void);
	char is_jump; /* which '' goes back from */
} motions[] = {
	{"hl \b\177", sideways},
	{"jk\016\020", vertically},
	{"+-_\r\n", by_lines},
	{"0^$|", within_line},
	{"wWbBeE", by_words},
	{"fFtT;,", to_character},
	{"Gg", to_line, 1},
	{"HML", on_screen, 1},
	{"(){}[]", by_prose, 1},
	{"%", to_bracket, 1},
	{"'`", to_mark, 1},
	{"/?nN*#", to_match, 1},
};

enum extent move(int typed_key, int typed_count, int waiting_operator, struct position *target)
{
	enum extent extent;
	int i = 0;

	key = typed_key;
	count = typed_count;
	times = count > 0 ? count : 1;
	operator = waiting_operator;
	to = target;
	while (key == '\0' || strchr(motions[i].keys, key) == NULL)
		if (++i == COUNT(motions))
			beep();
	extent = motions[i].run();
	if (motions[i].is_jump && operator == 0)
		mark_position(PREVIOUS_PLACE);
	if (motions[i].run != vertically)
		wanted_cell = key == '$' ? LONG_MAX : key == '|' ? times - 1 : -1;
	return extent;
}
