/* Looking at lines, and changing them. */
#include "vi.h"
#include <limits.h>
#include <string.h>

#define LONGEST (INT_MAX / 2)

struct position cursor = {1, 0};
struct string draft;
int draft_line;

int final_line(void) { return last_line > 0 ? last_line : 1; }

const struct string *text_of(int line)
{
	static struct string text;
	static text_id held;
	text_id id = line <= last_line ? line_id(line) : 0;

	if (line == draft_line)
		return &draft;
	if (id == 0) {
		string_cut(&text, 0);
	} else if (id != held) {
		held = 0;
		fetch_text(id, &text);
	}
	held = id;
	return &text;
}

int length_of(int line) { return text_of(line)->length; }
int first_nonblank(int line) { return strspn(text_of(line)->text, " \t"); }
int indent_of(int line) { return (int)cell_of(text_of(line), first_nonblank(line)); }

#define CONTINUES(text, column) (((text)[column] & 0xc0) == 0x80 && (column) > 0 && (text)[(column) - 1] & 0x80)

int beside(int line, int column, int distance)
{
	const struct string *text = text_of(line);
	int direction = distance > 0 ? 1 : -1;

	while (distance != 0 && (direction > 0 ? column < (int)text->length : column > 0)) {
		column += direction;
		if (!CONTINUES(text->text, column))
			distance -= direction;
	}
	return column;
}

void settle_cursor(void)
{
	cursor.line = cursor.line < 1 ? 1 : cursor.line > final_line() ? final_line() : cursor.line;
	if (++cursor.column > length_of(cursor.line))
		cursor.column = length_of(cursor.line);
	cursor.column = beside(cursor.line, cursor.column, -1);
	current_line = last_line > 0 ? cursor.line : 0;
}

void go_to_line(int line)
{
	cursor.line = line;
	settle_cursor();
	cursor.column = first_nonblank(cursor.line);
	settle_cursor();
}

void start_draft(int line)
{
	const struct string *text = text_of(line);

	string_cut(&draft, 0);
	string_add_bytes(&draft, text->text, text->length);
	draft_line = line;
}

void splice_draft(int column, int removed, const char *added, int count)
{
	char *at;

	if (count > LONGEST - (int)draft.length) {
		commit_draft();
		edit_fail("Line too long");
	}
	string_reserve(&draft, count);
	at = draft.text + column;
	memmove(at + count, at + removed, draft.length - column - removed + 1);
	memcpy(at, added, count);
	draft.length += count - removed;
}

void commit_draft(void)
{
	int line = draft_line;
	const struct string *old;

	draft_line = 0;
	if (line == 0)
		return;
	old = text_of(line);
	if (compare_bytes(old->text, old->length, draft.text, draft.length, 0) == 0)
		return;
	if (last_line == 0)
		insert_line(0, "", 0);
	replace_line(line, draft.text, draft.length);
}

void open_line(int after)
{
	if (last_line == 0)
		insert_line(0, "", 0);
	insert_line(after, "", 0);
}

int set_indent(int width)
{
	int old_length = draft.length, column;

	splice_draft(0, first_nonblank(draft_line), "", 0);
	for (column = 0; width > 0; column++) {
		int is_tab = !options.expandtab && width >= options.tabstop;

		splice_draft(column, 0, is_tab ? "\t" : " ", 1);
		width -= is_tab ? options.tabstop : 1;
	}
	return (int)draft.length - old_length;
}

void shift_lines(int first, int last, int times)
{
	int line;

	for (line = first; line <= last; line++)
		if (length_of(line) > 0) {
			start_draft(line);
			set_indent(indent_of(line) + times * options.shiftwidth);
			commit_draft();
		}
}

/* Leaves the cursor at the last joint. */
void join_lines(int first, int last, int adds_spaces)
{
	int line;

	start_draft(cursor.line = first);
	for (line = first + 1; line <= last; line++) {
		int start = adds_spaces ? first_nonblank(line) : 0, end = cursor.column = draft.length;
		const struct string *text = text_of(line);

		if (adds_spaces && end > 0 && !IS_BLANK(draft.text[end - 1]) && start < (int)text->length &&
		    text->text[start] != ')')
			string_add(&draft, strchr(".?!", draft.text[end - 1]) != NULL ? "  " : " ");
		splice_draft(draft.length, 0, text->text + start, text->length - start);
	}
	commit_draft();
	delete_lines(first + 1, last);
}
