/* Runs the script on each line. */
#include "sed.h"
#include <string.h>

/* How a cycle ends. */
enum outcome { GO_ON, END_OF_SCRIPT, DELETE, RESTART, QUIT, QUIT_SILENTLY };

static struct string space, hold, scratch;
static int lacks_newline, hold_lacks_newline, has_substituted, is_quiet, quit_status;
static const struct command **appended; /* the a and r commands of this cycle */
static size_t appended_count, appended_capacity;

static struct regex *use(struct regex *pattern)
{
	static struct regex *last;

	if (pattern == NULL && last == NULL)
		die("no previous regular expression");
	return pattern == NULL ? last : (last = pattern);
}

static int matches(const struct address *address)
{
	switch (address->kind) {
	case LINE_NUMBER: return line_number == address->number;
	case LAST_LINE: return is_last_line();
	case PATTERN: return regex_test(use(address->pattern), space.text, space.length);
	case STEPPED: return line_number >= address->number && (line_number - address->number) % address->step == 0;
	default: return 1;
	}
}

static int enter_range(struct command *command)
{
	const struct address *from = &command->from, *to = &command->to;

	/* n and N may have taken the first line, so any later one will do. */
	if (from->kind == LINE_NUMBER ? command->state == SPENT || line_number < from->number : !matches(from))
		return 0;
	command->last_line = to->kind == LINE_NUMBER ? to->number : to->kind == RELATIVE ? line_number + to->number : -1;
	if (to->kind == NEXT_MULTIPLE)
		command->last_line = to->number == 0 ? 0 : (line_number + to->number - 1) / to->number * to->number;
	command->state = command->last_line >= 0 ? (line_number < command->last_line ? INSIDE : SPENT)
	               : (to->kind != PATTERN || (from->kind == LINE_NUMBER && from->number == 0)) && matches(to) ? SPENT
	               : INSIDE;
	return from->kind != LINE_NUMBER || to->kind != LINE_NUMBER || line_number == from->number ||
	    line_number <= to->number;
}

static int is_addressed(struct command *command)
{
	if (command->to.kind == NO_ADDRESS)
		return matches(&command->from);
	if (command->state != INSIDE)
		return enter_range(command);
	if (command->last_line >= 0 ? line_number >= command->last_line : matches(&command->to))
		command->state = SPENT;
	return command->to.kind != LINE_NUMBER || line_number <= command->last_line;
}

static void print_space(struct output *output)
{
	put_text(output, space.text, space.length, !lacks_newline);
	output->owes_newline = lacks_newline;
}

static void print_first_line(struct output *output)
{
	const char *end = memchr(space.text, '\n', space.length);

	if (end == NULL)
		print_space(output);
	else
		put_text(output, space.text, end - space.text, 1);
}

static void print_text(const struct string *text) { put_text(&main_output, text->text, text->length, 0); }

static void print_file(const char *name)
{
	FILE *file = strcmp(name, "/dev/stdin") == 0 ? stdin : fopen(name, "r");
	int ending;

	if (file == NULL)
		return;
	while ((ending = read_line(file, &scratch)) != 0)
		put_text(&main_output, scratch.text, scratch.length, ending == LINE_ENDED);
	if (file != stdin)
		fclose(file);
}

static void print_appended(void)
{
	size_t i;

	for (i = 0; i < appended_count; i++)
		if (appended[i]->letter == 'a')
			print_text(&appended[i]->text);
		else
			print_file(appended[i]->text.text);
	appended_count = 0;
}

static int fetch(struct string *line)
{
	int ending;

	print_appended();
	ending = next_line(line);
	lacks_newline = ending == LINE_UNENDED;
	return ending;
}

static void add_line(struct string *to, const struct string *from)
{
	string_add_char(to, '\n');
	string_add_bytes(to, from->text, from->length);
}

static void assign(struct string *to, const struct string *from)
{
	string_cut(to, 0);
	string_add_bytes(to, from->text, from->length);
}

static void run_substitution(const struct command *command)
{
	if (!substitute(use(command->pattern), command->substitution, &space, &scratch))
		return;
	swap_strings(&space, &scratch);
	has_substituted = 1;
	if (command->prints)
		print_space(&main_output);
	if (command->output != NULL)
		print_space(command->output);
}

static enum outcome delete_first_line(void)
{
	const char *end = memchr(space.text, '\n', space.length);

	if (end++ == NULL)
		return DELETE;
	space.length -= end - space.text;
	memmove(space.text, end, space.length + 1);
	return RESTART;
}

static enum outcome run_command(const struct command *command)
{
	char digits[24];
	size_t i;
	int kept;

	switch (command->letter) {
	case 's': run_substitution(command); break;
	case 'a': case 'r':
		appended = make_room(appended, appended_count, &appended_capacity, sizeof *appended);
		appended[appended_count++] = command;
		break;
	case 'c':
		if (command->state != INSIDE || command->is_negated)
			print_text(&command->text);
		return DELETE;
	case 'i': print_text(&command->text); break;
	case 'd': return DELETE;
	case 'D': return delete_first_line();
	case 'g': assign(&space, &hold); lacks_newline = hold_lacks_newline; break;
	case 'G': add_line(&space, &hold); lacks_newline = hold_lacks_newline; break;
	case 'h': assign(&hold, &space); hold_lacks_newline = lacks_newline; break;
	case 'H': add_line(&hold, &space); hold_lacks_newline = lacks_newline; break;
	case 'x':
		swap_strings(&space, &hold);
		kept = lacks_newline;
		lacks_newline = hold_lacks_newline;
		hold_lacks_newline = kept;
		break;
	case 'n':
		if (is_last_line())
			return END_OF_SCRIPT;
		if (!is_quiet)
			print_space(&main_output);
		fetch(&space);
		break;
	case 'N':
		if (is_last_line())
			return END_OF_SCRIPT;
		fetch(&scratch);
		add_line(&space, &scratch);
		break;
	case 'l':
		put_text(&main_output, "", 0, 0);
		list_line(&space, command->number, 0, main_output.file);
		break;
	case 'p': print_space(&main_output); break;
	case 'P': print_first_line(&main_output); break;
	case 'w': print_space(command->output); break;
	case 'W': print_first_line(command->output); break;
	case '=': put_text(&main_output, digits, sprintf(digits, "%ld", line_number), 1); break;
	case 'F': put_text(&main_output, input_name, strlen(input_name), 1); break;
	case 'q': case 'Q':
		quit_status = command->number;
		return command->letter == 'q' ? QUIT : QUIT_SILENTLY;
	case 'y':
		for (i = 0; i < space.length; i++)
			space.text[i] = command->text.text[(unsigned char)space.text[i]];
		break;
	case 'z': string_cut(&space, 0); break;
	}
	return GO_ON;
}

static int is_taken(const struct command *branch)
{
	int was_set = has_substituted;

	if (branch->letter == 'b')
		return 1;
	has_substituted = 0;
	return was_set == (branch->letter == 't');
}

static enum outcome run_cycle(struct command *command)
{
	enum outcome outcome;

	while (command != NULL) {
		struct command *next = command->next;
		int letter = command->letter;

		if ((command->from.kind == NO_ADDRESS || is_addressed(command)) == command->is_negated) {
			if (letter == '{')
				next = command->target;
		} else if (letter == 'b' || letter == 't' || letter == 'T') {
			if (is_taken(command))
				next = command->target;
		} else if ((outcome = run_command(command)) != GO_ON) {
			return outcome;
		}
		command = next;
	}
	return END_OF_SCRIPT;
}

int run_script(struct command *script, int quiet)
{
	enum outcome outcome = GO_ON;
	struct command *command;

	is_quiet = quiet;
	string_cut(&hold, 0);
	while (outcome < QUIT && (outcome == RESTART || fetch(&space)) && !ferror(main_output.file)) {
		if (outcome != RESTART) {
			has_substituted = 0;
			for (command = script; line_number == 1 && command != NULL; command = command->next)
				command->state = WAITING;
		}
		outcome = run_cycle(script);
		if ((outcome == END_OF_SCRIPT || outcome == QUIT) && !is_quiet)
			print_space(&main_output);
	}
	if (outcome == QUIT)
		print_appended();
	return quit_status;
}
