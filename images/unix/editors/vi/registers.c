/* Deleted and yanked text. A register is a row of texts in the store, with a line break between each two. */
#include "vi.h"
#include <ctype.h>
#include <string.h>

struct contents {
	text_id first;
	int count, is_lines;
};

static struct contents lettered[26], numbered[10], latest;
static struct string piece;

static struct contents *register_named(int name)
{
	if (name != 0 && (name > RUBOUT || !isalnum(name)))
		beep();
	return name == 0 ? &latest : isdigit(name) ? &numbered[name - '0'] : &lettered[tolower(name) - 'a'];
}

static void add_piece(struct contents *contents, const char *text, size_t length)
{
	text_id id = store_text(text, length);

	if (contents->count++ == 0)
		contents->first = id;
}

/* A capital adds to its register. Pieces of lines run on; whole lines make the result whole lines. */
void yank(const struct region *region, int name, int is_deletion)
{
	struct contents *named = register_named(name), new = {0};
	int line, old_count = isupper(name) ? named->count : 0;
	text_id id = named->first;

	new.is_lines = region->is_lines || (old_count > 0 && named->is_lines);
	for (string_cut(&piece, 0); old_count-- > 0;) {
		id = fetch_text(id, &piece);
		if (old_count > 0 || new.is_lines) {
			add_piece(&new, piece.text, piece.length);
			string_cut(&piece, 0);
		}
	}
	for (line = region->start.line; line <= region->end.line; line++) {
		const struct string *text = text_of(line);
		int start = !region->is_lines && line == region->start.line ? region->start.column : 0;
		int end = !region->is_lines && line == region->end.line ? region->end.column : (int)text->length;

		string_add_bytes(&piece, text->text + start, end - start);
		add_piece(&new, piece.text, piece.length);
		string_cut(&piece, 0);
	}
	if (is_deletion && (region->is_lines || region->start.line < region->end.line)) {
		memmove(numbered + 2, numbered + 1, sizeof numbered - 2 * sizeof *numbered);
		numbered[1] = new;
	} else if (!is_deletion && name == 0) {
		numbered[0] = new;
	}
	*named = latest = new;
}

void erase(const struct region *region)
{
	const struct position *start = &region->start, *end = &region->end;

	if (region->is_lines) {
		delete_lines(start->line, last_line > 0 ? end->line : 0);
		return;
	}
	start_draft(start->line);
	if (start->line == end->line) {
		splice_draft(start->column, end->column - start->column, "", 0);
	} else {
		const struct string *rest = text_of(end->line);

		splice_draft(start->column, draft.length - start->column, rest->text + end->column, rest->length - end->column);
	}
	commit_draft();
	delete_lines(start->line + 1, end->line);
}

static const struct contents *filled_register(int name)
{
	const struct contents *contents = register_named(name);

	if (contents->count == 0)
		edit_fail(name == 0 ? "Nothing to put" : "Nothing in register %c", name);
	return contents;
}

void put_lines(int name, int after)
{
	const struct contents *contents = filled_register(name);
	text_id id = contents->first;
	int i;

	for (i = 0; i < contents->count; i++) {
		id = fetch_text(id, &piece);
		insert_line(after++, piece.text, piece.length);
	}
	current_line = after;
}

static void put_pieces(const struct contents *contents, int count)
{
	int column = cursor.column, i;
	text_id id;

	start_draft(cursor.line);
	while (count-- > 0)
		for (id = contents->first, i = 0; i < contents->count; i++) {
			if (i > 0) {
				insert_line(draft_line++ - 1, draft.text, column);
				splice_draft(0, column, "", 0);
				column = 0;
			}
			id = fetch_text(id, &piece);
			splice_draft(column, 0, piece.text, piece.length);
			column += piece.length;
		}
	commit_draft();
	if (contents->count == 1)
		cursor.column = column - 1;
}

void put(int name, int count, int is_after)
{
	const struct contents *contents = filled_register(name);

	if (last_line == 0)
		insert_line(0, "", 0);
	if (!contents->is_lines) {
		cursor.column = beside(cursor.line, cursor.column, is_after);
		put_pieces(contents, count);
		return;
	}
	while (count-- > 0)
		put_lines(name, cursor.line - !is_after);
	go_to_line(cursor.line + is_after);
}

void run_register(int name, int count)
{
	static struct string keys;
	static int last_name;
	const struct contents *contents = filled_register(last_name = name == '@' ? last_name : name);
	text_id id = contents->first;
	int i;

	for (string_cut(&keys, 0), i = 1; i <= contents->count; i++) {
		id = fetch_text(id, &piece);
		string_add_bytes(&keys, piece.text, piece.length);
		if (i < contents->count || contents->is_lines)
			string_add_char(&keys, '\n');
	}
	while (count-- > 0)
		queue_keys(keys.text, keys.length);
}
