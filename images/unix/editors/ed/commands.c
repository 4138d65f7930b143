/* ed's commands. */
#include "ed.h"
#include <errno.h>
#include <string.h>

/* Ways to print a line. */
#define PLAIN 1
#define NUMBERED 2
#define LISTED 4

#define LIST_WIDTH 73

static struct range range;
static int letter, suffix;
static struct string line;

static int style_of(int c) { return c == 'p' ? PLAIN : c == 'n' ? NUMBERED : c == 'l' ? LISTED : 0; }

static int take_style(void)
{
	int style = style_of(*command_text);

	suffix |= style;
	command_text += style != 0;
	return style;
}

static void end_command(void)
{
	while (take_style())
		continue;
	if (*command_text != '\0' && !take('\n'))
		edit_fail("Invalid command suffix");
}

static void show(int first, int last, int style)
{
	for (; first <= last; first++) {
		check_signals();
		get_line(current_line = first, &line);
		if (style & NUMBERED)
			printf("%d\t", first);
		if (style & LISTED)
			list_line(&line, LIST_WIDTH, 1, stdout);
		else
			put_line(&line, stdout);
	}
}

/* The rest of this line of the command. */
static const char *take_rest(void)
{
	size_t length = strcspn(command_text, "\n");

	string_cut(&line, 0);
	string_add_bytes(&line, command_text, length);
	command_text += length;
	take('\n');
	return line.text;
}

static int is_interactive_global;

/* Under g, text comes from the list of commands. */
static int read_text(void)
{
	if (!is_in_global || is_interactive_global)
		return read_input(&line);
	return *command_text != '\0' && take_rest() != NULL;
}

static void add_text(int after)
{
	while (read_text() && !(line.length == 1 && *line.text == '.')) {
		insert_line(after, line.text, line.length);
		current_line = ++after;
	}
}

static void append(void)
{
	current_line = range.last;
	add_text(letter == 'i' && range.last > 0 ? range.last - 1 : range.last);
}

static void delete(void)
{
	delete_lines(range.first, range.last);
	current_line = range.first <= last_line ? range.first : last_line;
	if (letter == 'c')
		add_text(range.first - 1);
}

static void join(void)
{
	static struct string joined;
	int n;

	if (range.first == range.last)
		return;
	for (string_cut(&joined, 0), n = range.first; n <= range.last; n++) {
		get_line(n, &line);
		string_add_bytes(&joined, line.text, line.length);
	}
	current_line = replace_line(range.first, joined.text, joined.length);
	delete_lines(range.first + 1, range.last);
}

static void transfer(void)
{
	int after = parse_destination();

	end_command();
	(letter == 'm' ? move_lines : copy_lines)(range.first, range.last, after);
}

static void mark(void)
{
	int name = *command_text == '\0' ? '\0' : *command_text++;

	end_command();
	set_mark(name == PREVIOUS_PLACE ? '\0' : name, range.last);
}

static void print(void)
{
	show(range.first, range.last, suffix | style_of(letter));
	suffix = 0;
}

static void scroll(void)
{
	static int window = 22;

	window = parse_count(window);
	end_command();
	range.last = window <= last_line - range.first ? range.first + window - 1 : last_line;
	print();
}

static void print_number(void) { printf("%d\n", range.last); }

static void replace(void)
{
	if (parse_substitution())
		suffix = PLAIN;
	while (take_substitution_flag() || take_style())
		continue;
	end_command();
	if (substitute_lines(&range))
		return;
	suffix = 0;
	if (!is_in_global)
		edit_fail("No match");
}

static void take_back(void)
{
	if (is_in_global || undo_or_redo() == 0)
		edit_fail("Nothing to undo");
}

static void run_list(const char *list)
{
	for (command_text = *list == '\0' ? "p" : list; *command_text != '\0';)
		run_command();
}

static void global(void)
{
	static struct string list;

	start_global(&range, letter == 'g');
	is_interactive_global = 0;
	for (string_cut(&list, 0); *command_text != '\0'; command_text++)
		if (command_text[0] != '\\' || command_text[1] != '\n')
			string_add_char(&list, *command_text);
	while (next_global_line())
		run_list(list.text);
	suffix = 0;
}

static void interactive_global(void)
{
	static struct string typed, previous;
	int style;

	start_global(&range, letter == 'G');
	is_interactive_global = 1;
	end_command();
	string_cut(&previous, 0);
	for (style = suffix; next_global_line();) {
		show(current_line, current_line, style);
		read_command(&typed);
		if (typed.length == 0)
			continue;
		if (strcmp(typed.text, "&") != 0)
			swap_strings(&typed, &previous);
		else if (previous.length == 0)
			edit_fail("No previous command");
		run_list(previous.text);
	}
	suffix = 0;
}

/* A shell command is shown if anything in it was replaced. */
static const char *parse_shell_command(void)
{
	const char *command;

	if (expand_shell_command(take_rest(), &command))
		puts(command);
	return command;
}

static const char *parse_name(void)
{
	static struct string name;

	if (strchr(" \t\n", *command_text) == NULL)
		edit_fail("Unexpected command suffix");
	skip_spaces();
	string_cut(&name, 0);
	if (take('!')) {
		string_add_char(&name, '!');
		string_add(&name, parse_shell_command());
	} else if (string_add(&name, take_rest()), name.length == 0) {
		if (file_name == NULL)
			edit_fail("No current filename");
		string_add(&name, file_name);
	} else if (file_name == NULL && letter != 'e') {
		set_file_name(name.text);
	}
	return name.text;
}

/* A missing file is worth a word even when errors are not explained. */
static int report_reading(long bytes, const char *name)
{
	if (bytes < 0) {
		fflush(stdout);
		fprintf(stderr, "%s: %s\n", name, strerror(ENOENT));
	} else if (!is_silent) {
		printf(lacked_newline ? "Newline appended\n%ld\n" : "%ld\n", bytes);
	}
	return bytes >= 0;
}

void edit_file(const char *name) { report_reading(load_file(name), name); }

static void read_file(void)
{
	const char *name = parse_name();

	if (letter != 'r' && is_in_global)
		edit_fail("Cannot edit another file in a global command");
	if (letter == 'e')
		refuse_to_lose_changes();
	if (!report_reading(letter == 'r' ? read_lines(range.last, name) : load_file(name), name))
		edit_fail("Cannot open input file");
}

static void quit(void)
{
	if (letter != 'Q')
		refuse_to_lose_changes();
	leave();
}

static void write_file(void)
{
	int quits = take('q');
	const char *name = parse_name();
	long bytes;

	if (range.count > 0)
		require_lines(&range, 1);
	bytes = write_lines(range.first, range.last, name, letter == 'W' ? APPENDING : REPLACING);
	if (!is_silent)
		printf("%ld\n", bytes);
	if (*name != '!' && range.first == 1 && range.last == last_line)
		note_saved();
	if (quits)
		quit();
}

static void name_file(void)
{
	const char *name = parse_name();

	if (*name == '!')
		edit_fail("Invalid redirection");
	set_file_name(name);
	puts(file_name);
}

static void shell(void)
{
	run_shell(parse_shell_command(), NULL, NULL);
	is_interrupted = 0;
	if (!is_silent)
		puts("!");
}

static void explain(void)
{
	explains_errors ^= letter == 'H';
	if (*edit_error != '\0' && (letter == 'h' || explains_errors))
		puts(edit_error);
}

static void toggle_prompt(void) { shows_prompt = !shows_prompt; }
static void comment(void) { take_rest(); }

/* The addresses that a command takes, and what they are if none is given. */
enum addressing { NONE, LINE, PLACE, LAST_PLACE, NEXT_LINE, LINES, TWO_LINES, ALL_LINES, UNCHECKED };

static const struct {
	const char *letters;
	enum addressing addressing;
	char has_arguments; /* and so reads its own ending */
	void (*run)(void);
} commands[] = {
	{"ai", PLACE, 0, append},
	{"cd", LINES, 0, delete},
	{"eE", NONE, 1, read_file},
	{"f", NONE, 1, name_file},
	{"gv", ALL_LINES, 1, global},
	{"GV", ALL_LINES, 1, interactive_global},
	{"hH", NONE, 0, explain},
	{"j", TWO_LINES, 0, join},
	{"k", LINE, 1, mark},
	{"lnp", LINES, 0, print},
	{"mt", LINES, 1, transfer},
	{"P", NONE, 0, toggle_prompt},
	{"qQ", NONE, 0, quit},
	{"r", LAST_PLACE, 1, read_file},
	{"s", LINES, 1, replace},
	{"u", NONE, 0, take_back},
	{"wW", UNCHECKED, 1, write_file},
	{"z", NEXT_LINE, 1, scroll},
	{"=", LAST_PLACE, 0, print_number},
	{"!", NONE, 1, shell},
	{"#", UNCHECKED, 1, comment},
	{"\n", NEXT_LINE, 1, print},
};

static void complete_range(enum addressing addressing)
{
	if (addressing == NONE && range.count > 0)
		edit_fail("Unexpected address");
	if (range.count == 0 && addressing >= ALL_LINES)
		range.first = 1;
	if (range.count == 0 && (addressing >= ALL_LINES || addressing == LAST_PLACE))
		range.last = last_line;
	if (range.count == 0 && (addressing == NEXT_LINE || addressing == TWO_LINES))
		range.last++;
	if (addressing < LINES)
		range.first = range.last;
	if (addressing != NONE && addressing != UNCHECKED)
		require_lines(&range, addressing != PLACE && addressing != LAST_PLACE);
}

void run_command(void)
{
	int i = 0;

	parse_range(&range);
	letter = *command_text == '\0' ? '\n' : *command_text++;
	while (strchr(commands[i].letters, letter) == NULL)
		if (++i == COUNT(commands))
			edit_fail("Unknown command");
	complete_range(commands[i].addressing);
	suffix = 0;
	if (!commands[i].has_arguments)
		end_command();
	commands[i].run();
	if (suffix != 0 && current_line == 0)
		edit_fail("Invalid address");
	if (suffix != 0)
		show(current_line, current_line, suffix);
}
