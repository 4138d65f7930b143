/* cut: select bytes or fields of each line. */
#include "lines.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define COMPLEMENT '\1'
#define JOINER '\2'

struct range {
	long first, last;
};

static struct range *ranges; /* in order of `first` */
static size_t range_count;
static int by_fields, is_complemented, needs_separator;
static char separator[2] = "\t";
static const char *joiner;

static long parse_position(char **p, long absent) { return isdigit((unsigned char)**p) ? strtol(*p, p, 10) : absent; }

static int compare_ranges(const void *a, const void *b)
{
	long x = ((const struct range *)a)->first, y = ((const struct range *)b)->first;

	return x < y ? -1 : x > y;
}

static void parse_list(char *list)
{
	size_t capacity = 0;
	char *p = list;

	do {
		const char *start = p;
		struct range range;

		range.first = range.last = parse_position(&p, 1);
		if (*p == '-') {
			p++;
			range.last = parse_position(&p, LONG_MAX);
		}
		if (p - start <= (*start == '-') || range.first < 1 || range.last < range.first || strchr(", \t", *p) == NULL)
			die("%s: not a list of positions such as 1,3-5,7-", list);
		ranges = make_room(ranges, range_count, &capacity, sizeof *ranges);
		ranges[range_count++] = range;
	} while (*p++ != '\0');
	qsort(ranges, range_count, sizeof *ranges, compare_ranges);
}

static void cut_line(const char *p, const char *end)
{
	const struct range *range = ranges, *last_range = ranges + range_count;
	long position, last_shown = 0;

	for (position = 1; p < end + by_fields; position++) {
		const char *stop = by_fields ? memchr(p, *separator, end - p) : p + 1;

		if (stop == NULL)
			stop = end;
		while (range < last_range && range->last < position)
			range++;
		if (range == last_range && !is_complemented)
			break;
		if ((range < last_range && range->first <= position) != is_complemented) {
			if (last_shown != 0 && (by_fields || last_shown + 1 < position))
				fputs(joiner, stdout);
			for (; p < stop; p++)
				putchar(*p);
			last_shown = position;
		}
		p = stop + by_fields;
	}
	putchar('\n');
}

static void cut(FILE *file, const char *name)
{
	static struct string line;

	while (read_line(file, &line))
		if (!by_fields || memchr(line.text, *separator, line.length) != NULL)
			cut_line(line.text, line.text + line.length);
		else if (!needs_separator)
			put_line(&line, stdout);
}

int main(int argc, char **argv)
{
	int has_field_option = 0, option;

	start_command("cut", argv, "-b list | -c list | -f list [-s] [-d char] [--complement] [file...]");
	while ((option = next_option("b:c:d:f:ns\1\2:", "bytes=b characters=c delimiter=d fields=f only-delimited=s "
	                                                "complement=\1 output-delimiter=\2")) != 0) {
		switch (option) {
		case 'b': case 'c': case 'f':
			if (ranges != NULL)
				usage();
			parse_list(option_value);
			by_fields = option == 'f';
			break;
		case 'd':
			if (strlen(option_value) > 1)
				die("%s: the delimiter must be one character", option_value);
			*separator = *option_value;
			has_field_option = 1;
			break;
		case 's': needs_separator = has_field_option = 1; break;
		case COMPLEMENT: is_complemented = 1; break;
		case JOINER: joiner = option_value; break;
		}
	}
	if (ranges == NULL || (has_field_option && !by_fields))
		usage();
	if (joiner == NULL)
		joiner = by_fields ? separator : "";
	for_each_input(operands, cut);
	return finish();
}
