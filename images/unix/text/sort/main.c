/* sort: order, merge or check lines. */
#include "sort.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Each line in memory is a record followed by its text. */
struct item {
	struct item *next;
	struct record record;
};

#define LEVELS 32

/* A merge sort from the bottom up: level n is empty or a sorted list of 2^n lines. */
static struct item *levels[LEVELS];
static long memory_left, memory_allowed = sizeof(int) == 2 ? 36000L : 3000000L;
static const char *output_name;

static struct item *merge_lists(struct item *earlier, struct item *later)
{
	struct item *list, **tail = &list;

	while (earlier != NULL && later != NULL) {
		struct item **lesser = compare_records(&earlier->record, &later->record) <= 0 ? &earlier : &later;

		*tail = *lesser;
		tail = &(*lesser)->next;
		*lesser = *tail;
	}
	*tail = earlier != NULL ? earlier : later;
	return list;
}

/* Empties memory. Returns the number of lines written. */
static long write_sorted(FILE *to)
{
	struct item *list = NULL, *item, *last = NULL;
	long lines = 0;
	int i;

	for (i = 0; i < LEVELS; levels[i++] = NULL)
		list = merge_lists(levels[i], list);
	while ((item = list) != NULL) {
		list = item->next;
		if (is_unique && last != NULL && compare_records(&last->record, &item->record) == 0) {
			free(item);
			continue;
		}
		fwrite(item->record.text, 1, item->record.end - item->record.text, to);
		putc('\n', to);
		lines++;
		free(last);
		last = item;
	}
	free(last);
	memory_left = memory_allowed;
	return lines;
}

static void add_line(const struct string *line)
{
	size_t size = sizeof(struct item) + line->length;
	struct item *item = NULL, **level;

	/* The buffer that lines are read into counts too. */
	if ((memory_left < (long)size + (long)line->capacity && memory_left < memory_allowed) ||
	    (item = malloc(size)) == NULL) {
		end_run(write_sorted(start_run()));
		item = reallocate(NULL, size);
	}
	memory_left -= size + 2 * sizeof size;
	item->next = NULL;
	make_record(&item->record, memcpy(item + 1, line->text, line->length), line->length);
	for (level = levels; *level != NULL; *level++ = NULL)
		item = merge_lists(*level, item);
	*level = item;
}

static void close_or_die(FILE *file, const char *name)
{
	if (!close_input(file, name))
		exit(failure_status);
}

static FILE *open_output(void)
{
	if (output_name != NULL && freopen(output_name, "w", stdout) == NULL)
		die_about(output_name);
	return stdout;
}

static void sort_files(void)
{
	struct string line = {0};
	int i;

	memory_left = memory_allowed;
	for (i = 0; i < operand_count; i++) {
		FILE *file = open_or_die(operands[i]);

		while (read_line(file, &line))
			add_line(&line);
		close_or_die(file, operands[i]);
	}
	string_free(&line);
	if (has_runs())
		end_run(write_sorted(start_run()));
	else
		write_sorted(open_output());
}

/* The output of -o may be one of the inputs, so it waits until they have all been read. */
static void merge_files(void)
{
	static struct source sources[WAYS];
	int first, count, i;

	for (first = 0; first < operand_count; first += count) {
		for (count = 0; count < WAYS && first + count < operand_count; count++) {
			sources[count].file = open_or_die(operands[first + count]);
			sources[count].left = LONG_MAX;
		}
		if (operand_count <= WAYS && output_name == NULL)
			merge(sources, count, stdout);
		else
			end_run(merge(sources, count, start_run()));
		for (i = 0; i < count; i++)
			close_or_die(sources[i].file, operands[first + i]);
	}
}

static int is_sorted(const char *name, int is_quiet)
{
	struct string line = {0}, last_line = {0};
	struct record record, last;
	FILE *file = open_or_die(name);
	long number;

	for (number = 1; read_line(file, &line); number++) {
		make_record(&record, line.text, line.length);
		if (number > 1 && compare_records(&last, &record) > -is_unique) {
			if (!is_quiet)
				complain("%s:%ld: disorder: %s", name, number, line.text);
			return 0;
		}
		last = record;
		swap_strings(&line, &last_line);
	}
	close_or_die(file, name);
	return 1;
}

static int is_old_position(const char *argument, int sign)
{
	return argument != NULL && *argument == sign && isdigit((unsigned char)argument[1]);
}

/* Takes the Seventh Edition's +START -END out of the arguments. */
static void take_old_keys(char **argv)
{
	char **kept = argv;
	int has_ended = 0;

	for (; *argv != NULL; argv++) {
		has_ended |= strcmp(*argv, "--") == 0;
		if (has_ended || !is_old_position(*argv, '+')) {
			*kept++ = *argv;
		} else if (is_old_position(argv[1], '-')) {
			add_old_key(argv[0] + 1, argv[1] + 1);
			argv++;
		} else {
			add_old_key(*argv + 1, NULL);
		}
	}
	*kept = NULL;
}

int main(int argc, char **argv)
{
	static struct string variable;
	int mode = 0, option;

	failure_status = 2;
	start_command("sort", argv, "[-c | -C | -m] [-MVbdfghinrsu] [-k key] [-t char] [-o file] [-S size] [-T dir] [file...]");
	take_old_keys(argv);
	while ((option = next_option("CMS:T:Vbcdfghik:mno:rst:u",
	        "check=c merge=m key=k output=o stable=s field-separator=t unique=u reverse=r numeric-sort=n "
	        "ignore-case=f human-numeric-sort=h version-sort=V")) != 0) {
		switch (option) {
		case 'C': case 'c': case 'm': mode = option; break;
		case 'S':
			if (size_or_die(option_value, 10) < memory_allowed)
				memory_allowed = size_or_die(option_value, 10);
			break;
		case 'T':
			string_cut(&variable, 0);
			string_add(&variable, "TMPDIR=");
			string_add(&variable, option_value);
			break;
		case 'k': add_key(option_value); break;
		case 'o': output_name = option_value; break;
		case 's': case 'u': is_unique |= option == 'u'; breaks_ties = 0; break;
		case 't':
			if (strlen(option_value) != 1)
				die("%s: the separator must be one character", option_value);
			separator = (unsigned char)*option_value;
			break;
		default: set_ordering(option);
		}
	}
	if (variable.text != NULL)
		putenv(variable.text);
	finish_keys();
	if (operand_count == 0)
		operands[operand_count++] = "-";
	if (mode == 'c' || mode == 'C') {
		if (operand_count > 1)
			usage();
		return !is_sorted(*operands, mode == 'C');
	}
	if (mode == 'm')
		merge_files();
	else
		sort_files();
	if (has_runs()) {
		reduce_runs();
		merge_runs(open_output());
	}
	return finish();
}
