/* Command mode: ["register] [count] command, or operator [count] motion. */
#include "vi.h"
#include <ctype.h>
#include <limits.h>
#include <string.h>

/* The command in progress. */
static int key, count, times, register_name;

/* The last change, for the . command. */
static struct string last_keys;
static int last_count, last_register;

/* The cursor's line as it was on arrival, for U. */
static int visited_line;
static text_id visited_text;

static int read_command_key(void) { return read_key() & 0xff; }

/* Digits are kept out of the record, so that . can give another count. */
static void read_count(int *next)
{
	long number = 0;

	for (; isdigit(*next) && (number > 0 || *next != '0'); *next = read_command_key()) {
		recorded_keys.length--;
		if ((number = number * 10 + (*next - '0')) > INT_MAX / 20)
			beep();
	}
	if (number > 0 && times > INT_MAX / 2 / number)
		beep();
	if (number > 0)
		count = times *= (int)number;
}

static void find_region(int operator, int motion, struct region *region)
{
	struct position to = cursor, *start = &region->start, *end = &region->end;
	enum extent extent = move(motion == operator ? '_' : motion, count, operator, &to);

	if (operator == 'y' && (motion == operator || motion == '_'))
		to.column = cursor.column;
	*start = IS_BEFORE(to, cursor) ? to : cursor;
	*end = IS_BEFORE(to, cursor) ? cursor : to;
	region->is_lines = extent == WHOLE_LINES;
	if (extent == INCLUSIVE)
		end->column = beside(end->line, end->column, 1);
	if (extent == EXCLUSIVE && end->column == 0 && end->line > start->line) {
		end->column = length_of(--end->line);
		region->is_lines = start->column <= first_nonblank(start->line);
	}
	/* A deletion that would leave only blanks takes the lines. */
	if (operator == 'd' && end->line > start->line && start->column <= first_nonblank(start->line))
		region->is_lines |= end->column + (int)strspn(text_of(end->line)->text + end->column, " \t") ==
		                    length_of(end->line);
}

static void change(struct region *region)
{
	int indent = indent_of(cursor.line), was_lines = region->is_lines;

	if (was_lines) {
		region->start.column = cursor.column = region->is_lines = 0;
		region->end.column = length_of(region->end.line);
	}
	erase(region);
	if (was_lines && options.autoindent)
		indent_new_line(indent);
	insert(1, 'i');
}

static void apply(int operator, int motion)
{
	struct region region;
	const char *command = NULL;
	int is_empty;

	find_region(operator, motion, &region);
	if (operator == '!' && (command = read_prompted('!')) == NULL)
		beep();
	is_empty = !region.is_lines && !IS_BEFORE(region.start, region.end);
	if (is_empty && (operator == 'd' || operator == 'y'))
		beep();
	if (!is_empty && isalpha(operator))
		yank(&region, register_name, operator != 'y');
	cursor = region.start;
	switch (operator) {
	case 'c': change(&region); return;
	case 'd': erase(&region); break;
	case '!': filter_lines(region.start.line, region.end.line, command); break;
	case '<': case '>': shift_lines(region.start.line, region.end.line, operator == '>' ? 1 : -1); break;
	}
	if (operator != 'y' && (operator != 'd' || region.is_lines))
		go_to_line(region.start.line);
}

static void operate(void)
{
	int motion = read_command_key();

	read_count(&motion);
	apply(key, motion);
}

static void operate_briefly(void)
{
	static const char keys[] = "xXDCsSY", operators[] = "dddcccy", motions[] = "lh$$lcy";
	int i = strchr(keys, key) - keys;

	apply(operators[i], motions[i]);
}

static void start_inserting(void)
{
	cursor.column = key == 'A' ? length_of(cursor.line) : key == 'I' ? first_nonblank(cursor.line)
	    : beside(cursor.line, cursor.column, key == 'a');
	insert(times, key == 'R' ? 'R' : 'i');
}

static void start_new_line(void)
{
	int indent = indent_of(cursor.line);

	open_line(cursor.line - (key == 'O'));
	cursor.line += key == 'o';
	cursor.column = 0;
	if (options.autoindent)
		indent_new_line(indent);
	insert(times, 'o');
}

static void replace_characters(void)
{
	const char *typed = read_character();
	int is_break = *typed == '\n';

	if (beside(cursor.line, cursor.column, times - 1) == length_of(cursor.line))
		beep();
	start_draft(cursor.line);
	splice_draft(cursor.column, beside(cursor.line, cursor.column, times) - cursor.column, "", 0);
	for (times = is_break ? 1 : times; times > 0; times--, cursor.column += strlen(typed))
		splice_draft(cursor.column, 0, typed, strlen(typed));
	commit_draft();
	cursor.line += is_break;
	cursor.column = is_break ? 0 : cursor.column - 1;
}

static void switch_case(void)
{
	int end = beside(cursor.line, cursor.column, times);

	for (start_draft(cursor.line); cursor.column < end; cursor.column++) {
		int c = (unsigned char)draft.text[cursor.column];

		draft.text[cursor.column] = isupper(c) ? tolower(c) : toupper(c);
	}
	commit_draft();
}

static void join(void)
{
	int added = times > 1 ? times - 1 : 1;

	if (cursor.line == final_line())
		beep();
	join_lines(cursor.line, added < last_line - cursor.line ? cursor.line + added : last_line, 1);
}

static void put_back(void) { put(register_name, times, key == 'p'); }

/* If just the cursor's line changed, the cursor goes to where it did. */
static void travel(int (*through_history)(void))
{
	int old_count = last_line, line = 0, column = 0;

	start_draft(cursor.line);
	draft_line = 0;
	while (times-- > 0)
		if ((line = through_history()) == 0)
			edit_fail(through_history == redo ? "Nothing to redo" : "Nothing to undo");
	if (line != cursor.line || last_line != old_count) {
		go_to_line(line);
		return;
	}
	while (column < length_of(line) && text_of(line)->text[column] == draft.text[column] && column < (int)draft.length)
		column++;
	cursor.column = column;
}

static void take_back(void) { travel(key == CONTROL('r') ? redo : count > 1 ? undo : undo_or_redo); }

static void restore_line(void)
{
	if (visited_text == 0)
		beep();
	start_draft(cursor.line);
	fetch_text(visited_text, &draft);
	commit_draft();
	cursor.column = 0;
}

/* After u, . goes further back. After "1p, it puts the next deletion. */
static void repeat(void)
{
	char prefix[16];

	if (last_keys.length == 0)
		beep();
	if (*last_keys.text == 'u') {
		travel(undo);
		return;
	}
	if (last_register >= '1' && last_register < '9')
		last_register++;
	queue_keys(last_keys.text, last_keys.length);
	if (count > 0 || last_count > 0)
		queue_keys(prefix, sprintf(prefix, "%d", count > 0 ? count : last_count));
	if (last_register != 0)
		queue_keys(prefix, sprintf(prefix, "\"%c", last_register));
}

static void run_keys(void) { run_register(read_command_key(), times); }
static void mark(void) { mark_position(read_command_key()); }

static void prompt_for_ex(void)
{
	const char *typed = read_prompted(':');

	if (typed != NULL)
		run_ex(typed);
}

static void run_as_ex(void)
{
	int second = key == 'Z' ? read_key() : 0;

	if (key == 'Z' && second != 'Z' && second != 'Q')
		beep();
	run_ex(key == '&' ? "&" : key == CONTROL('g') ? "file" : key == CONTROL('^') ? "edit #" : second == 'Z' ? "xit"
	    : "quit!");
}

static void keep_cursor_in_view(int line)
{
	top_line = top_line < 1 ? 1 : top_line > final_line() ? final_line() : top_line;
	line = line < top_line ? top_line : line > bottom_line() ? bottom_line() : line;
	if (line != cursor.line)
		go_to_line(line);
}

static void turn_page(void)
{
	for (follow_cursor(); times-- > 0; keep_cursor_in_view(cursor.line)) {
		int bottom = bottom_line();

		if (key == CONTROL('f') ? top_line == final_line() : top_line == 1)
			beep();
		if (key == CONTROL('b'))
			top_line = top_for(top_line - 1, rows - 4);
		else
			top_line = bottom == final_line() ? bottom : bottom - 1 > top_line ? bottom - 1 : top_line + 1;
	}
}

static void scroll(void)
{
	static int chosen_distance;
	int is_half = key == CONTROL('d') || key == CONTROL('u'), is_down = key == CONTROL('d') || key == CONTROL('e');
	int distance, line = cursor.line;

	if (is_half && count > 0)
		chosen_distance = count;
	distance = (!is_half ? times : chosen_distance > 0 ? chosen_distance : rows / 2) * (is_down ? 1 : -1);
	follow_cursor();
	if (is_half && line == (is_down ? final_line() : 1))
		beep();
	if (!is_half || !is_down || bottom_line() < final_line())
		top_line += distance;
	keep_cursor_in_view(is_half ? line + distance : line);
}

static void place_line(void)
{
	int where = read_key();

	if (where == '\0' || where > RUBOUT || strchr("\r\nt.z-b", where) == NULL)
		beep();
	if (count > 0 || !isalpha(where))
		go_to_line(count > 0 ? count : cursor.line);
	top_line = top_for(cursor.line, where == '.' || where == 'z' ? (rows - 2) / 2
	    : where == '-' || where == 'b' ? rows - 2 : 0);
}

static const struct {
	const char *keys;
	void (*run)(void);
	char is_repeatable;
} commands[] = {
	{"cd<>!", operate, 1},
	{"y", operate},
	{"xXDCsS", operate_briefly, 1},
	{"Y", operate_briefly},
	{"aAiIR", start_inserting, 1},
	{"oO", start_new_line, 1},
	{"r", replace_characters, 1},
	{"~", switch_case, 1},
	{"J", join, 1},
	{"pP", put_back, 1},
	{"u", take_back, 1},
	{"\022", take_back},
	{"U", restore_line},
	{".", repeat},
	{"@", run_keys},
	{"m", mark},
	{":", prompt_for_ex},
	{"Z&\007\036", run_as_ex},
	{"\002\006", turn_page},
	{"\004\025\005\031", scroll},
	{"z", place_line},
	{"\014", forget_screen},
};

static void read_prefixes(void)
{
	count = register_name = 0;
	times = 1;
	string_cut(&recorded_keys, 0);
	key = read_command_key();
	set_message("");
	for (read_count(&key); key == '"'; read_count(&key)) {
		register_name = read_command_key();
		string_cut(&recorded_keys, 0);
		key = read_command_key();
	}
}

static void note_visit(void)
{
	static int visited_count;

	if (cursor.line != visited_line || last_line != visited_count || !is_modified())
		visited_text = last_line > 0 ? line_id(cursor.line) : 0;
	visited_line = cursor.line;
	visited_count = last_line;
}

void run_normal_command(void)
{
	struct position to;
	int i = 0;

	settle_cursor();
	end_output();
	note_visit();
	read_prefixes();
	start_change();
	while (i < COUNT(commands) && (key == '\0' || strchr(commands[i].keys, key) == NULL))
		i++;
	if (i == COUNT(commands)) {
		to = cursor;
		move(key, count, 0, &to);
		cursor = to;
		return;
	}
	commands[i].run();
	wanted_cell = -1;
	if (commands[i].is_repeatable) {
		swap_strings(&last_keys, &recorded_keys);
		last_count = count;
		last_register = register_name;
	}
}
