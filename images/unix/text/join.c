/* join: pair the lines of two sorted files that have a field in common. */
#include "lines.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS (-1)

struct field {
	const char *text;
	size_t length;
};

struct input {
	FILE *file;
	const char *name;
	int key; /* counted from 0 */
	int shows_unpaired, has_line, is_disordered;
	struct string line, previous;
};

/* One of -o's columns. File 0 stands for the key. */
struct column {
	int file, field;
};

static struct input in[2];
static struct column *columns;
static size_t column_count, column_capacity;
static int separator = BLANKS, ignores_case, hides_pairs, has_unpaired;
static const char *filler = "";

static int is_separator(int c) { return separator == BLANKS ? isblank(c) : c == separator; }

/* Steps to the next field. Start with a NULL text. */
static int next_field(const struct string *line, struct field *field)
{
	const char *end = line->text + line->length, *p = field->text == NULL ? line->text : field->text + field->length;

	if (p == end)
		return 0;
	if (separator != BLANKS)
		p += field->text != NULL;
	while (separator == BLANKS && p < end && isblank((unsigned char)*p))
		p++;
	if (p == end && field->text == NULL)
		return 0;
	for (field->text = p; p < end && !is_separator((unsigned char)*p);)
		p++;
	field->length = p - field->text;
	return 1;
}

/* Empty if the line or the field is missing. */
static struct field field_of(const struct string *line, int number)
{
	struct field field = {NULL, 0};

	for (; number >= 0; number--)
		if (line == NULL || !next_field(line, &field)) {
			field.length = 0;
			break;
		}
	return field;
}

static int compare_keys(const struct string *a, int a_key, const struct string *b, int b_key)
{
	struct field x = field_of(a, a_key), y = field_of(b, b_key);

	return compare_bytes(x.text, x.length, y.text, y.length, ignores_case);
}

static void show_field(struct field field, int is_first)
{
	if (!is_first)
		putchar(separator == BLANKS ? ' ' : separator);
	if (field.length == 0)
		fputs(filler, stdout);
	else
		fwrite(field.text, 1, field.length, stdout);
}

static void show_others(const struct string *line, int key)
{
	struct field field = {NULL, 0};

	while (line != NULL && next_field(line, &field))
		if (key-- != 0)
			show_field(field, 0);
}

/* Either line may be NULL. */
static void show(const struct string *left, const struct string *right)
{
	struct field key = left != NULL ? field_of(left, in[0].key) : field_of(right, in[1].key);
	size_t i;

	for (i = 0; i < column_count; i++)
		show_field(columns[i].file == 0 ? key : field_of(columns[i].file == 1 ? left : right, columns[i].field),
		    i == 0);
	if (column_count == 0) {
		show_field(key, 1);
		show_others(left, in[0].key);
		show_others(right, in[1].key);
	}
	putchar('\n');
}

/* True if the new line has the same key as the last. */
static int advance(struct input *input)
{
	int order;

	swap_strings(&input->line, &input->previous);
	if ((input->has_line = read_line(input->file, &input->line)) == 0 || input->previous.text == NULL)
		return 0;
	order = compare_keys(&input->previous, input->key, &input->line, input->key);
	if (order > 0 && has_unpaired && !input->is_disordered) {
		complain("%s: not in sorted order: %s", input->name, input->line.text);
		input->is_disordered = 1;
	}
	return order == 0;
}

static void join_group(void)
{
	struct string *group = NULL;
	size_t count = 0, capacity = 0, i;

	do {
		group = make_room(group, count, &capacity, sizeof *group);
		group[count].text = copy_bytes(in[1].line.text, in[1].line.length);
		group[count++].length = in[1].line.length;
	} while (advance(&in[1]));
	do {
		for (i = 0; i < count && !hides_pairs; i++)
			show(&in[0].line, &group[i]);
	} while (advance(&in[0]));
	while (count > 0)
		free(group[--count].text);
	free(group);
}

static int field_number(const char *text) { return (int)number_or_die(text, 1, INT_MAX) - 1; }

static void add_columns(char *list)
{
	char *item;

	for (item = strtok(list, ", \t"); item != NULL; item = strtok(NULL, ", \t")) {
		if (strcmp(item, "0") != 0 && ((*item != '1' && *item != '2') || item[1] != '.'))
			die("%s: not 0 or FILE.FIELD", item);
		columns = make_room(columns, column_count, &column_capacity, sizeof *columns);
		columns[column_count].file = *item - '0';
		columns[column_count++].field = *item == '0' ? 0 : field_number(item + 2);
	}
}

int main(int argc, char **argv)
{
	int option, i;

	start_command("join", argv, "[-i] [-a n] [-v n] [-e text] [-o list] [-t char] [-1 field] [-2 field] file1 file2");
	while ((option = next_option("1:2:a:e:ij:o:t:v:", "ignore-case=i")) != 0) {
		switch (option) {
		case '1': case '2': in[option - '1'].key = field_number(option_value); break;
		case 'j': in[0].key = in[1].key = field_number(option_value); break;
		case 'a': case 'v':
			in[number_or_die(option_value, 1, 2) - 1].shows_unpaired = 1;
			hides_pairs |= option == 'v';
			break;
		case 'e': filler = option_value; break;
		case 'i': ignores_case = 1; break;
		case 'o': add_columns(option_value); break;
		case 't':
			if (strlen(option_value) > 1)
				die("%s: the separator must be one character", option_value);
			separator = *option_value == '\0' ? '\n' : (unsigned char)*option_value;
			break;
		}
	}
	if (operand_count != 2)
		usage();
	for (i = 0; i < 2; i++) {
		in[i].file = open_or_die(in[i].name = operands[i]);
		advance(&in[i]);
	}
	while (in[0].has_line || in[1].has_line) {
		int order = !in[0].has_line ? 1 : !in[1].has_line ? -1
		    : compare_keys(&in[0].line, in[0].key, &in[1].line, in[1].key);
		struct input *lesser = &in[order > 0];

		if (order == 0) {
			join_group();
			continue;
		}
		if (lesser->shows_unpaired)
			show(order < 0 ? &lesser->line : NULL, order > 0 ? &lesser->line : NULL);
		advance(lesser);
		has_unpaired |= in[0].has_line && in[1].has_line;
	}
	for (i = 0; i < 2; i++)
		close_input(in[i].file, in[i].name);
	return finish();
}
