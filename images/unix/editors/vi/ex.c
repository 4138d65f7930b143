/* The commands that follow a colon. They move current_line, and the cursor follows at the end. */
#include "vi.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The command in progress. */
static struct range range;
static const char *name;
static int is_forced, has_moved;

static void run_commands(void);

static int is_at_end(void) { return skip_spaces(), *command_text == '\0' || *command_text == '|'; }

static void end_command(void)
{
	if (!is_at_end())
		edit_fail("%s: extra characters after the command", command_text);
}

/* Up to a bar. */
static char *take_argument(void)
{
	static struct string text;

	for (skip_spaces(), string_cut(&text, 0); *command_text != '\0' && *command_text != '|';) {
		command_text += *command_text == '\\' && command_text[1] != '\0';
		string_add_char(&text, *command_text++);
	}
	while (text.length > 0 && IS_BLANK(text.text[text.length - 1]))
		string_cut(&text, text.length - 1);
	return text.text;
}

/* The rest of the line, expanded, after a "!". */
static const char *take_shell_command(void)
{
	static struct string text;
	const char *command;

	expand_shell_command(command_text, &command);
	command_text = "";
	string_cut(&text, 0);
	string_add_char(&text, '!');
	string_add(&text, command);
	return text.text;
}

static int take_register(void) { return skip_spaces(), isalpha((unsigned char)*command_text) ? *command_text++ : 0; }

/* A count makes the range start at its last line. */
static void take_count(void)
{
	int count = (skip_spaces(), parse_count(0));

	if (count > 0) {
		range.first = range.last;
		range.last = count <= last_line - range.first ? range.first + count - 1 : last_line;
		range.count = 2;
	}
	end_command();
}

static void delete_or_yank(void)
{
	struct region region;
	int register_name = take_register();

	take_count();
	region.start.line = range.first;
	region.end.line = range.last;
	region.is_lines = 1;
	yank(&region, register_name, *name == 'd');
	if (*name == 'd') {
		erase(&region);
		current_line = range.first <= last_line ? range.first : last_line;
	}
}

static void put_register(void) { put_lines(take_register(), range.last - (is_forced && range.last > 0)); }

static void transfer(void)
{
	int after;

	if (is_at_end())
		edit_fail("The command needs a destination");
	after = parse_destination();
	end_command();
	(*name == 'm' ? move_lines : copy_lines)(range.first, range.last, after);
}

static void join(void)
{
	take_count();
	if (range.count < 2 && range.last < last_line)
		range.last++;
	join_lines(current_line = range.first, range.last, !is_forced);
}

static void shift(void)
{
	int times = 1;

	while (take(*name))
		times++;
	take_count();
	shift_lines(range.first, current_line = range.last, *name == '>' ? times : -times);
}

static void show_lines(int first, int last, int style)
{
	for (start_output(); first <= last; first++) {
		check_signals();
		if (style == 'n' || style == '#' || options.number)
			printf("%6d  ", first);
		if (style == 'l')
			list_line(text_of(first), 0, 0, stdout);
		else
			put_line(text_of(first), stdout);
	}
}

static void print(void)
{
	take_count();
	show_lines(range.first, current_line = range.last, *name);
}

static void print_number(void) { set_message("%d", range.count > 0 ? range.last : last_line); }
static void mark(void) { set_mark(take_register(), range.last); }

static void replace(void)
{
	int prints = 0;

	skip_spaces();
	parse_substitution();
	while (take_substitution_flag() || (take('p') && (prints = 1) != 0))
		continue;
	take_count();
	if (!substitute_lines(&range)) {
		if (!is_in_global)
			edit_fail("Pattern not found");
	} else if (prints) {
		show_lines(current_line, current_line, 'p');
	}
}

static void global(void)
{
	const char *list;

	start_global(&range, *name == 'g' && !is_forced);
	for (list = (skip_spaces(), *command_text == '\0' ? "p" : command_text); next_global_line(); run_commands())
		command_text = list;
	command_text = "";
}

static void take_back(void)
{
	int line = is_in_global ? 0 : *name == 'r' ? redo() : undo_or_redo();

	if (line == 0)
		edit_fail("Nothing to %s", name);
	current_line = line <= last_line ? line : last_line;
}

/* The output goes in before the old lines come out, so a failure loses nothing. */
void filter_lines(int first, int last, const char *typed)
{
	const char *command;

	expand_shell_command(typed, &command);
	last = last <= last_line ? last : last_line;
	leave_screen();
	insert_output(last, command, lines_as_input(first, last));
	delete_lines(first, last);
	current_line = first <= last_line ? first : last_line;
}

static void shell(void)
{
	const char *command = command_text;

	if (range.count > 0) {
		require_lines(&range, 1);
		command_text = "";
		filter_lines(range.first, range.last, command);
		return;
	}
	command = *name == '!' ? take_shell_command() + 1 : getenv("SHELL") != NULL ? getenv("SHELL") : "sh";
	start_output();
	run_shell(command, NULL, NULL);
}

static void read_file(void)
{
	if (!is_forced && (skip_spaces(), !take('!'))) {
		read_named(range.last, take_argument());
		return;
	}
	leave_screen();
	read_named(range.last, take_shell_command());
}

static void write_file(void)
{
	int appends = (skip_spaces(), take('>') && take('>')), quits = strcmp(name, "write") != 0;
	const char *target = !appends && take('!') ? (start_output(), take_shell_command()) : take_argument();

	if (range.count > 0)
		require_lines(&range, 1);
	if (*name != 'x' || is_modified() || *target != '\0')
		write_range(&range, target, is_forced, appends);
	if (quits)
		quit(is_forced || (*target != '\0' && *target != '!' && range.count == 0));
}

static void quit_command(void)
{
	end_command();
	quit(is_forced);
}

static void edit(void) { edit_named(take_argument(), is_forced); }

static void change_argument(void)
{
	end_command();
	edit_argument(*name == 'r' ? 0 : *name == 'n' ? argument_index + 1 : argument_index - 1, is_forced);
}

static void name_file(void)
{
	if (!is_at_end()) {
		set_file_name(take_argument());
		note_unsaved();
	}
	describe_file();
}

static void change_directory(void)
{
	const char *directory = is_at_end() && getenv("HOME") != NULL ? getenv("HOME") : take_argument();

	require_saved(is_forced);
	if (chdir(directory) < 0)
		edit_fail_about(directory);
}

static void set(void) { set_options(take_argument()); }

enum addressing { NONE, LINES, PLACE, ALL_LINES, ANY };

/* The first that starts with the letters typed is meant. */
static const struct {
	const char *name;
	enum addressing addressing;
	char moves; /* the cursor goes to the start of the current line */
	void (*run)(void);
} commands[] = {
	{"args", NONE, 0, list_arguments},
	{"copy", LINES, 1, transfer},
	{"cd", NONE, 0, change_directory},
	{"delete", LINES, 1, delete_or_yank},
	{"edit", NONE, 1, edit},
	{"file", NONE, 0, name_file},
	{"global", ALL_LINES, 1, global},
	{"join", LINES, 1, join},
	{"k", LINES, 0, mark},
	{"list", LINES, 1, print},
	{"move", LINES, 1, transfer},
	{"mark", LINES, 0, mark},
	{"next", NONE, 1, change_argument},
	{"Next", NONE, 1, change_argument},
	{"number", LINES, 1, print},
	{"print", LINES, 1, print},
	{"previous", NONE, 1, change_argument},
	{"put", PLACE, 1, put_register},
	{"quit", NONE, 0, quit_command},
	{"read", PLACE, 1, read_file},
	{"redo", NONE, 1, take_back},
	{"rewind", NONE, 1, change_argument},
	{"substitute", LINES, 1, replace},
	{"set", NONE, 0, set},
	{"shell", NONE, 0, shell},
	{"t", LINES, 1, transfer},
	{"undo", NONE, 1, take_back},
	{"vglobal", ALL_LINES, 1, global},
	{"write", ANY, 0, write_file},
	{"wq", ANY, 0, write_file},
	{"xit", ANY, 0, write_file},
	{"yank", LINES, 0, delete_or_yank},
	{"&", LINES, 1, replace},
	{"<", LINES, 1, shift},
	{">", LINES, 1, shift},
	{"#", LINES, 1, print},
	{"=", PLACE, 0, print_number},
	{"!", ANY, 0, shell},
};

static int parse_name(void)
{
	size_t length = 1;
	int i = 0;

	while (*command_text != 'k' && isalpha((unsigned char)*command_text) &&
	    isalpha((unsigned char)command_text[length]))
		length++;
	while (strncmp(commands[i].name, command_text, length) != 0)
		if (++i == COUNT(commands))
			edit_fail("%.*s: not an editor command", (int)length, command_text);
	command_text += length;
	name = commands[i].name;
	is_forced = isalpha((unsigned char)*name) && commands[i].run != replace && take('!');
	return i;
}

static void run_command(void)
{
	int i;

	command_text += strspn(command_text, ": \t");
	if (*command_text == '"')
		command_text = "";
	parse_range(&range);
	if (is_at_end()) {
		if (range.count > 0 && last_line > 0) {
			mark_position(PREVIOUS_PLACE);
			current_line = range.last < 1 ? 1 : range.last > last_line ? last_line : range.last;
			has_moved = 1;
		}
		return;
	}
	i = parse_name();
	if (range.count > 0 && commands[i].addressing == NONE)
		edit_fail("The command takes no address");
	if (range.count == 0 && commands[i].addressing >= ALL_LINES) {
		range.first = 1;
		range.last = last_line;
	}
	if (commands[i].addressing != NONE && commands[i].addressing != ANY)
		require_lines(&range, commands[i].addressing != PLACE);
	commands[i].run();
	has_moved |= commands[i].moves;
	end_command();
}

static void run_commands(void)
{
	do
		run_command();
	while (take('|'));
}

void run_ex(const char *text)
{
	settle_cursor();
	command_text = text;
	has_moved = 0;
	run_commands();
	if (has_moved || current_line != cursor.line)
		go_to_line(current_line);
}
