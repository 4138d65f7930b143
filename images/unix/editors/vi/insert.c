/* Typing text in. The cursor's line is a draft until it is left. */
#include "vi.h"
#include <string.h>

static int overtypes, is_quoting;
static int has_unused_indent; /* autoindent made it, and nothing has been typed since */
static int first_typed; /* the column where typing began */

static void add_byte(int c)
{
	int end = beside(cursor.line, cursor.column, overtypes && (c & 0xc0) != 0x80);
	char byte = c;

	splice_draft(cursor.column, end - cursor.column, &byte, 1);
	cursor.column++;
	has_unused_indent = 0;
}

static void drop_unused_indent(void)
{
	if (has_unused_indent && cursor.column == (int)draft.length)
		string_cut(&draft, cursor.column = 0);
	has_unused_indent = 0;
}

static void start_line(int line, int column)
{
	start_draft(cursor.line = line);
	first_typed = cursor.column = column;
}

void indent_new_line(int width)
{
	start_draft(cursor.line);
	set_indent(width);
	cursor.column = first_nonblank(cursor.line);
	has_unused_indent = 1;
	commit_draft();
}

static void break_line(void)
{
	int blanks = first_nonblank(cursor.line);
	int indent = (int)cell_of(&draft, blanks < cursor.column ? blanks : cursor.column);

	drop_unused_indent();
	splice_draft(cursor.column, 0, "\n", 1);
	commit_draft();
	cursor.line++;
	cursor.column = 0;
	if (options.autoindent)
		indent_new_line(indent);
	start_line(cursor.line, cursor.column);
}

static void join_to_previous(void)
{
	commit_draft();
	join_lines(cursor.line - 1, cursor.line, 0);
	start_line(cursor.line, cursor.column);
}

/* After R, the characters that were there come back. */
static void rub_out_to(int column)
{
	int count = 0, at;

	if (!overtypes) {
		splice_draft(column, cursor.column - column, "", 0);
	} else if (column < first_typed) {
		return;
	} else {
		for (at = first_typed; at < column; count++)
			at = beside(cursor.line, at, 1);
		draft_line = 0; /* so as to see the stored line */
		at = beside(cursor.line, first_typed, count);
		string_cut(&draft, column);
		string_add_bytes(&draft, text_of(cursor.line)->text + at, length_of(cursor.line) - at);
		draft_line = cursor.line;
	}
	cursor.column = column;
}

static void shift_draft(int direction)
{
	int indent = indent_of(cursor.line), width = options.shiftwidth;

	if (overtypes)
		return;
	cursor.column += set_indent(direction > 0 ? indent - indent % width + width : (indent - 1) / width * width);
	if (cursor.column < 0)
		cursor.column = 0;
}

static void type(int key)
{
	int limit = cursor.column > first_typed ? first_typed : 0; /* of erasing in one go */

	if (is_quoting) {
		is_quoting = 0;
		add_byte(key == '\n' ? '\r' : key);
		return;
	}
	switch (key) {
	case '\r': case '\n':
		break_line();
		break;
	case '\b': case RUBOUT:
		if (cursor.column > 0)
			rub_out_to(beside(cursor.line, cursor.column, -1));
		else if (cursor.line > 1 && !overtypes)
			join_to_previous();
		break;
	case CONTROL('w'): rub_out_to(start_of_word(&draft, cursor.column, limit)); break;
	case CONTROL('u'): rub_out_to(limit); break;
	case CONTROL('t'): shift_draft(1); break;
	case CONTROL('d'): shift_draft(-1); break;
	case CONTROL('v'): is_quoting = 1; break;
	case '\t':
		do
			add_byte(options.expandtab ? ' ' : '\t');
		while (options.expandtab && cell_of(&draft, cursor.column) % options.tabstop != 0);
		break;
	default:
		add_byte(key);
	}
}

/* The arrows and their kin work without leaving the mode. */
static void obey_special_key(int letter)
{
	int line = cursor.line + (letter == 'j') - (letter == 'k'), column = cursor.column;
	long cell = cell_of(&draft, column);

	if (letter == 'x')
		splice_draft(column, beside(cursor.line, column, 1) - column, "", 0);
	commit_draft();
	if (line < 1 || line > final_line())
		line = cursor.line;
	if (line != cursor.line)
		column = cell >= cell_of(text_of(line), length_of(line)) ? length_of(line) : column_at(line, cell);
	column = letter == '0' ? 0 : letter == '$' ? length_of(line)
	    : beside(line, column, (letter == 'l') - (letter == 'h'));
	has_unused_indent = 0;
	start_line(line, column);
	string_cut(&recorded_keys, 0);
	string_add_char(&recorded_keys, overtypes ? 'R' : 'i');
}

void insert(int count, int how)
{
	size_t first = recorded_keys.length, i;
	int key;

	overtypes = how == 'R';
	is_quoting = 0;
	start_line(cursor.line, cursor.column);
	if (options.showmode)
		set_message(overtypes ? "-- REPLACE --" : "-- INSERT --");
	while (key = read_key(), is_quoting || (key != ESCAPE && key != CONTROL('c'))) {
		if (key < KEY(0)) {
			type(key);
		} else {
			obey_special_key(key & 0xff);
			count = 1;
		}
	}
	while (--count > 0 && key == ESCAPE) {
		if (how == 'o')
			break_line();
		for (i = first; i + 1 < recorded_keys.length; i++)
			type((unsigned char)recorded_keys.text[i]);
	}
	drop_unused_indent();
	commit_draft();
	cursor.column = beside(cursor.line, cursor.column, -1);
	set_message("");
}
