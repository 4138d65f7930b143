/* uniq: drop or report repeated lines. */
#include "lines.h"
#include <ctype.h>
#include <limits.h>
#include <string.h>

static long skipped_fields, skipped_bytes, compared_bytes = LONG_MAX;
static int ignores_case, shows_counts, hides_single, hides_repeated, shows_copies;

static const char *key_of(const struct string *line, size_t *length)
{
	const char *p = line->text, *end = p + line->length;
	long n;

	for (n = 0; n < skipped_fields && p < end; n++) {
		while (p < end && isblank((unsigned char)*p))
			p++;
		while (p < end && !isblank((unsigned char)*p))
			p++;
	}
	*length = end - p;
	*length = (long)*length > skipped_bytes ? *length - (size_t)skipped_bytes : 0;
	p = end - *length;
	if ((long)*length > compared_bytes)
		*length = (size_t)compared_bytes;
	return p;
}

static int are_alike(const struct string *a, const struct string *b)
{
	size_t a_length, b_length;
	const char *a_key = key_of(a, &a_length), *b_key = key_of(b, &b_length);

	return a_length == b_length && compare_bytes(a_key, a_length, b_key, b_length, ignores_case) == 0;
}

static void uniq(FILE *file)
{
	struct string first = {0}, line = {0};
	int has_line = read_line(file, &line);

	while (has_line) {
		long count = 1;

		swap_strings(&first, &line);
		while ((has_line = read_line(file, &line)) != 0 && are_alike(&first, &line)) {
			count++;
			if (shows_copies) {
				put_line(&first, stdout);
				swap_strings(&first, &line);
			}
		}
		if (count == 1 ? hides_single : hides_repeated)
			continue;
		if (shows_counts)
			printf("%7ld ", count);
		put_line(&first, stdout);
	}
}

int main(int argc, char **argv)
{
	const char *name;
	FILE *file;
	int option;

	start_command("uniq", argv, "[-Dcdiu] [-f fields] [-s bytes] [-w bytes] [input [output]]");
	while ((option = next_option("#Dcdf:is:uw:", "all-repeated=D count=c repeated=d skip-fields=f ignore-case=i "
	                                             "skip-chars=s unique=u check-chars=w")) != 0) {
		switch (option) {
		case 'D': shows_copies = hides_single = 1; break;
		case 'c': shows_counts = 1; break;
		case 'd': hides_single = 1; break;
		case '#': case 'f': skipped_fields = size_or_die(option_value, 10); break;
		case 'i': ignores_case = 1; break;
		case 's': skipped_bytes = size_or_die(option_value, 10); break;
		case 'u': hides_repeated = 1; break;
		case 'w': compared_bytes = size_or_die(option_value, 10); break;
		}
	}
	if (operand_count > 2)
		usage();
	file = open_or_die(name = operand_count > 0 ? operands[0] : "-");
	if (operand_count == 2 && strcmp(operands[1], "-") != 0) {
		if (is_open_as(operands[1], file))
			die("%s: is both input and output", operands[1]);
		if (freopen(operands[1], "w", stdout) == NULL)
			die_about(operands[1]);
	}
	uniq(file);
	close_input(file, name);
	return finish();
}
