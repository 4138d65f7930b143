/*
 * Stored text never changes, so a step of history is a line's number and the id it had. Steps are
 * chained in the store. Undoing a chain of them makes another, which redoes it.
 */
#include "edit.h"
#include <string.h>

enum action { START, INSERTED, DELETED, REPLACED };

struct step {
	long earlier;
	text_id id;
	int line; /* at a START, the current line */
	enum action action;
};

#define MARKS 27

int current_line;
char *file_name;

static long done, undone, done_when_saved; /* the latest step of each chain */
static long *recording = &done;
static int is_starting, starting_line, was_undoing;
static text_id marks[MARKS]; /* by id, so that they follow their lines */

/* Returns the step's place, which becomes the head of the chain once it has been carried out. */
static long record(enum action action, int line, text_id id)
{
	struct step step;

	step.earlier = is_starting && action != START ? record(START, starting_line, 0L) : *recording;
	step.action = action;
	step.line = line;
	step.id = id;
	return store_bytes(&step, sizeof step);
}

static void replace_id(int line, text_id id)
{
	text_id old = line_id(line);
	int i;

	for (i = 0; i < MARKS; i++)
		if (marks[i] == old)
			marks[i] = id;
	table_replace(line, id);
}

/* A failure on the way leaves both the lines and the history as they were. */
static void change(enum action action, int line, text_id id)
{
	long step = recording == NULL ? 0 : record(action, line, action == INSERTED ? 0 : line_id(line));

	if (action == INSERTED)
		table_insert(line, id);
	else if (action == DELETED)
		table_delete(line);
	else
		replace_id(line, id);
	if (recording != NULL) {
		*recording = step;
		is_starting = 0;
	}
}

static void edit(enum action action, int line, text_id id)
{
	change(action, line, id);
	undone = was_undoing = 0;
}

void start_change(void)
{
	recording = &done;
	is_starting = 1;
	starting_line = current_line;
}

void keep_history(int is_wanted) { recording = is_wanted ? &done : NULL; }
int is_modified(void) { return done != done_when_saved; }
void note_saved(void) { done_when_saved = done; }
void note_unsaved(void) { done_when_saved = -1; }

static int reverse(long *chain, long *opposite)
{
	struct step step;
	int first = 0;

	if (*chain == 0)
		return 0;
	start_change();
	recording = opposite;
	do {
		fetch_bytes(*chain, &step, sizeof step);
		if (step.action != START) {
			change(step.action == INSERTED ? DELETED : step.action == DELETED ? INSERTED : REPLACED, step.line,
			    step.id);
			first = first == 0 || step.line < first ? step.line : first;
		}
		*chain = step.earlier;
	} while (step.action != START);
	current_line = step.line <= last_line ? step.line : last_line;
	was_undoing = chain == &done;
	start_change();
	return first;
}

int undo(void) { return reverse(&done, &undone); }
int redo(void) { return reverse(&undone, &done); }
int undo_or_redo(void) { return was_undoing ? redo() : undo(); }

void get_line(int line, struct string *text) { fetch_text(line_id(line), text); }

void insert_line(int after, const char *text, size_t length) { edit(INSERTED, after + 1, store_text(text, length)); }

int replace_line(int line, const char *text, size_t length)
{
	const char *end = text + length, *stop;
	enum action action;

	for (action = REPLACED; (stop = memchr(text, '\n', end - text)) != NULL; action = INSERTED, text = stop + 1)
		edit(action, line++, store_text(text, stop - text));
	edit(action, line, store_text(text, end - text));
	return line;
}

void delete_lines(int first, int last)
{
	for (; last >= first; last--)
		edit(DELETED, last, 0L);
}

void move_lines(int first, int last, int after)
{
	int count = last - first + 1, is_upwards = after < first, i;

	if (after >= first && after < last)
		edit_fail("Invalid destination");
	current_line = is_upwards ? after + count : after;
	for (i = 0; i < count; i++) {
		int from = is_upwards ? first + i : first;

		edit(INSERTED, is_upwards ? after + i + 1 : after + 1, line_id(from));
		edit(DELETED, from + is_upwards, 0L);
	}
}

void copy_lines(int first, int last, int after)
{
	static struct string text;
	int copied;

	for (copied = 0; first <= last; first++, copied++) {
		get_line(first > after ? first + copied : first, &text);
		insert_line(after + copied, text.text, text.length);
	}
	current_line = after + copied;
}

void empty_buffer(void)
{
	while (last_line > 0)
		table_delete(last_line);
	done = undone = done_when_saved = current_line = was_undoing = 0;
	start_change();
}

static text_id *mark_named(int name)
{
	if (name != PREVIOUS_PLACE && (name < 'a' || name > 'z'))
		edit_fail("Invalid mark character");
	return &marks[name == PREVIOUS_PLACE ? MARKS - 1 : name - 'a'];
}

void set_mark(int name, int line) { *mark_named(name) = line > last_line ? 0 : line_id(line); }

int marked_line(int name)
{
	text_id id = *mark_named(name);
	int line;

	for (line = 1; line <= last_line; line++)
		if (line_id(line) == id)
			return line;
	edit_fail("No line has that mark");
	return 0;
}
