/* grep: print the lines that match a pattern. */
#include "lines.h"
#include "paths.h"
#include "regex.h"
#include "wildcard.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum report { LINES, MATCHES, COUNTS, FILES_WITH, FILES_WITHOUT, STATUS };

static enum report report = LINES;
static struct regex *pattern; /* NULL for an empty list, which matches nothing */
static int is_inverted, shows_names = -1, shows_numbers, shows_offsets, is_silent, is_recursive, treats_as_text;
static long most = LONG_MAX, lines_before, lines_after;
static const char **wanted_names; /* from --include */
static size_t wanted_count, wanted_capacity;
static int has_context, has_printed, has_selected;

struct line {
	struct string text;
	long number, offset;
};

static void show_prefix(const char *name, long number, long offset, int mark)
{
	if (shows_names)
		printf("%s%c", name, mark);
	if (shows_numbers)
		printf("%ld%c", number, mark);
	if (shows_offsets)
		printf("%ld%c", offset, mark);
}

static void show_matches(const char *name, const struct line *line)
{
	struct span span;
	size_t from = 0;

	while (regex_search(pattern, line->text.text, line->text.length, from, &span, 1)) {
		from = span.end + (span.start == span.end);
		if (span.start == span.end)
			continue;
		show_prefix(name, line->number, line->offset + span.start, ':');
		fwrite(line->text.text + span.start, 1, span.end - span.start, stdout);
		putchar('\n');
	}
}

static void show(const char *name, const struct line *line, int mark, long *last_shown)
{
	if (has_context && has_printed && (*last_shown == 0 || line->number > *last_shown + 1))
		puts("--");
	has_printed = 1;
	*last_shown = line->number;
	if (report == LINES) {
		show_prefix(name, line->number, line->offset, mark);
		put_line(&line->text, stdout);
	} else if (mark == ':' && !is_inverted) {
		show_matches(name, line);
	}
}

/* The lines that -B may want, in a ring that grows as far as it is filled. */
static struct line *recent_line(long number)
{
	static struct line *ring;
	static size_t used, capacity;
	size_t index = lines_before == 0 ? 0 : (size_t)((number - 1) % (lines_before + 1));

	if (index == used) {
		ring = make_room(ring, used, &capacity, sizeof *ring);
		memset(&ring[used++], 0, sizeof *ring);
	}
	return &ring[index];
}

/* Returns how many lines were selected. */
static long select_lines(FILE *file, const char *name)
{
	long selected = 0, number = 0, offset = 0, last_shown = 0, owed = 0, earlier;

	while (selected < most || owed > 0) {
		struct line *line = recent_line(++number);

		if (!read_line(file, &line->text))
			break;
		line->number = number;
		line->offset = offset;
		offset += line->text.length + 1;
		if (selected == most ||
		    (pattern != NULL && regex_test(pattern, line->text.text, line->text.length)) == is_inverted) {
			if (owed > 0) {
				owed--;
				show(name, line, '-', &last_shown);
			}
			continue;
		}
		selected++;
		if (report == COUNTS)
			continue;
		if (report > COUNTS)
			break;
		if (!treats_as_text && strlen(line->text.text) != line->text.length) {
			fflush(stdout);
			fprintf(stderr, "%s: %s: binary file matches\n", command_name, name);
			break;
		}
		for (earlier = number - lines_before > last_shown ? number - lines_before : last_shown + 1; earlier <= number;
		    earlier++)
			show(name, recent_line(earlier), earlier == number ? ':' : '-', &last_shown);
		owed = lines_after;
	}
	return selected;
}

static int is_output(FILE *file)
{
	struct stat input, output;

	return report <= MATCHES && fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) &&
	       fstat(fileno(file), &input) == 0 && SAME_FILE(&input, &output);
}

static void search_file(const char *path)
{
	const char *name = strcmp(path, "-") == 0 ? "(standard input)" : path;
	FILE *file;
	long selected = 0;

	if (is_silent && name == path && (access(path, R_OK) < 0 || is_directory(path))) {
		exit_status = failure_status;
		return;
	}
	if ((file = open_input(path)) == NULL)
		return;
	if (is_output(file))
		complain("%s: input file is also the output", name);
	else
		selected = select_lines(file, name);
	close_input(file, name);
	if (selected > 0 && report == STATUS)
		exit(0);
	has_selected |= selected > 0;
	if (report == COUNTS && shows_names)
		printf("%s:", name);
	if (report == COUNTS)
		printf("%ld\n", selected);
	if (report == (selected > 0 ? FILES_WITH : FILES_WITHOUT))
		puts(name);
}

static int is_named(const char *path, const char *wildcard)
{
	char *name = base_name(path);
	int is_match = matches_wildcard(wildcard, name);

	free(name);
	return is_match;
}

static int is_wanted(const char *path)
{
	size_t i;

	for (i = 0; i < wanted_count; i++)
		if (is_named(path, wanted_names[i]))
			return 1;
	return wanted_count == 0;
}

static int search_entry(struct visit *file)
{
	if (S_ISREG(file->status.st_mode) && is_wanted(file->path))
		search_file(operand_count == 0 ? file->path + strlen("./") : file->path);
	return 1;
}

static void add_patterns_from(const char *name, struct string *list)
{
	struct string line = {0};
	FILE *file = open_or_die(name);

	while (read_line(file, &line)) {
		string_add_bytes(list, line.text, line.length);
		string_add_char(list, '\n');
	}
	close_input(file, name);
	string_free(&line);
}

static void add_pattern(const char *text, struct string *list)
{
	string_add(list, text);
	string_add_char(list, '\n');
}

static void prefer(enum report wanted)
{
	if (wanted > report)
		report = wanted;
}

int main(int argc, char **argv)
{
	struct string list = {0};
	int flags = REGEX_LIST, has_pattern = 0, option, i;
	long lines;

	failure_status = 2;
	start_command("grep", argv, "[-EFHLabchilnoqrsvwx] [-ABCm number] [-e pattern] [-f file] [pattern] [file...]");
	if (argc > 0)
		flags |= is_named(*argv, "egrep") ? REGEX_EXTENDED : is_named(*argv, "fgrep") ? REGEX_FIXED : 0;
	while ((option = next_option("#A:B:C:EFGHLRabce:f:hilm:noqrsvwxy\1:",
	        "after-context=A before-context=B context=C extended-regexp=E fixed-strings=F with-filename=H "
	        "files-without-match=L text=a byte-offset=b count=c regexp=e file=f no-filename=h ignore-case=i "
	        "files-with-matches=l max-count=m line-number=n only-matching=o quiet=q silent=q recursive=r "
	        "no-messages=s invert-match=v word-regexp=w line-regexp=x include=\1")) != 0) {
		switch (option) {
		case '#': case 'A': case 'B': case 'C':
			lines = number_or_die(option_value, 0, LONG_MAX - 1);
			lines_after = option == 'B' ? lines_after : lines;
			lines_before = option == 'A' ? lines_before : lines;
			has_context = 1;
			break;
		case '\1':
			wanted_names = make_room(wanted_names, wanted_count, &wanted_capacity, sizeof *wanted_names);
			wanted_names[wanted_count++] = option_value;
			break;
		case 'E': flags = (flags & ~REGEX_FIXED) | REGEX_EXTENDED; break;
		case 'F': flags = (flags & ~REGEX_EXTENDED) | REGEX_FIXED; break;
		case 'G': flags &= ~(REGEX_FIXED | REGEX_EXTENDED); break;
		case 'H': shows_names = 1; break;
		case 'L': prefer(FILES_WITHOUT); break;
		case 'a': treats_as_text = 1; break;
		case 'b': shows_offsets = 1; break;
		case 'c': prefer(COUNTS); break;
		case 'e': add_pattern(option_value, &list); has_pattern = 1; break;
		case 'f': add_patterns_from(option_value, &list); has_pattern = 1; break;
		case 'h': shows_names = 0; break;
		case 'i': case 'y': flags |= REGEX_IGNORE_CASE; break;
		case 'l': prefer(FILES_WITH); break;
		case 'm': most = number_or_die(option_value, 0, LONG_MAX); break;
		case 'n': shows_numbers = 1; break;
		case 'o': prefer(MATCHES); break;
		case 'q': prefer(STATUS); break;
		case 'r': case 'R': is_recursive = 1; break;
		case 's': is_silent = 1; break;
		case 'v': is_inverted = 1; break;
		case 'w': flags |= REGEX_WHOLE_WORD; break;
		case 'x': flags |= REGEX_WHOLE_TEXT; break;
		}
	}
	if (!has_pattern && operand_count-- == 0)
		usage();
	if (!has_pattern)
		add_pattern(*operands++, &list);
	if (list.length > 0 && (pattern = regex_compile(list.text, list.length - 1, flags)) == NULL)
		die("%s", regex_error);
	string_free(&list);
	if (shows_names < 0)
		shows_names = operand_count > 1 || (is_recursive && (operand_count == 0 || is_directory(*operands)));
	if (operand_count == 0 && is_recursive)
		walk_tree_in_place(".", search_entry, NULL);
	else if (operand_count == 0)
		search_file("-");
	for (i = 0; i < operand_count; i++)
		if (is_recursive && is_directory(operands[i]))
			walk_tree_in_place(operands[i], search_entry, NULL);
		else if (is_wanted(operands[i]))
			search_file(operands[i]);
	return finish() != 0 ? exit_status : !has_selected;
}
