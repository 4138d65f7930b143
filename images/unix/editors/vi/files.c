/* Which file is being edited, and the guards against losing work. */
#include "vi.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int argument_index;

static char *other_name; /* # */

void require_saved(int is_forced)
{
	if (is_modified() && !is_forced)
		edit_fail("No write since last change (add ! to override)");
}

static int is_read_only(void)
{
	return options.readonly || (file_name != NULL && access(file_name, F_OK) == 0 && access(file_name, W_OK) < 0);
}

static const char *own_name(const char *name)
{
	if (strcmp(name, "#") == 0 && other_name == NULL)
		edit_fail("No other file");
	if (strcmp(name, "#") == 0)
		return other_name;
	if (*name != '\0' && strcmp(name, "%") != 0)
		return name;
	if (file_name == NULL)
		edit_fail("No current filename");
	return file_name;
}

static void report(const char *name, const char *note, int lines, long bytes)
{
	set_message("\"%s\"%s %d line%s, %ld character%s", name, note, lines, lines == 1 ? "" : "s", bytes,
	    bytes == 1 ? "" : "s");
}

void describe_file(void)
{
	set_message("\"%s\"%s%s line %d of %d", file_name == NULL ? "" : file_name, is_modified() ? " [Modified]" : "",
	            is_read_only() ? " [Read only]" : "", current_line, last_line);
}

void edit_named(const char *typed_name, int is_forced)
{
	static struct string name;
	int line = current_line;
	long bytes;

	require_saved(is_forced);
	if (is_in_global)
		edit_fail("Cannot edit another file in a global command");
	typed_name = own_name(typed_name);
	string_cut(&name, 0);
	string_add(&name, *typed_name == '!' ? "./" : "");
	string_add(&name, typed_name);
	if (file_name != NULL && strcmp(file_name, name.text) != 0) {
		free(other_name);
		other_name = copy_string(file_name);
		line = 1;
	}
	top_line = cursor.line = 1;
	if ((bytes = load_file(name.text)) < 0)
		set_message("\"%s\" [New file]", file_name);
	else
		report(file_name, is_read_only() ? " [Read only]" : lacked_newline ? " [Incomplete last line]" : "",
		    last_line, bytes - lacked_newline);
	go_to_line(line);
}

void edit_argument(int index, int is_forced)
{
	if (index < 0 || index >= operand_count)
		edit_fail("No more files to edit");
	require_saved(is_forced);
	edit_named(operands[argument_index = index], 1);
}

void list_arguments(void)
{
	int i;

	for (start_output(), i = 0; i < operand_count; i++)
		printf(i == argument_index ? "[%s]\n" : "%s\n", operands[i]);
}

void read_named(int after, const char *name)
{
	int old_count = last_line;
	long bytes = read_lines(after, name = own_name(name));

	if (bytes < 0)
		edit_fail("%s: No such file or directory", name);
	report(name, "", last_line - old_count, bytes);
	current_line = after < last_line ? after + 1 : after;
}

/* ! also writes in place, which is the way to shorten a file on a full disk. */
void write_range(const struct range *range, const char *name, int is_forced, int appends)
{
	int is_whole = range->first == 1 && range->last == last_line;
	int is_own = (name = own_name(name), file_name != NULL && strcmp(name, file_name) == 0);

	if (*name != '!' && !is_forced && !appends) {
		if (is_own && options.readonly)
			edit_fail("The file is read only (add ! to override)");
		if (is_own && !is_whole)
			edit_fail("Add ! to write part of the buffer over its file");
		if (!is_own && access(name, F_OK) == 0)
			edit_fail("%s: File exists (add ! to override)", name);
	}
	report(name, " written,", range->last - range->first + 1,
	       write_lines(range->first, range->last, name, appends ? APPENDING : is_forced ? OVERWRITING : REPLACING));
	if (*name == '!' || appends)
		return;
	if (is_whole && (is_own || file_name == NULL))
		note_saved();
	else if (is_own)
		note_unsaved();
	if (file_name == NULL)
		set_file_name(name);
}

void quit(int is_forced)
{
	static int has_warned;

	require_saved(is_forced);
	if (!is_forced && argument_index + 1 < operand_count && !has_warned++)
		edit_fail("%d more to edit (:n for the next, or :q again)", operand_count - argument_index - 1);
	leave_screen();
	quit_editing(0);
}
