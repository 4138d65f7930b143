/* comm: the lines that two sorted files do and do not share. */
#include "lines.h"

struct input {
	FILE *file;
	const char *name;
	struct string line, previous;
	int has_line, is_disordered;
};

static int is_hidden[3], has_unpaired;

/* Disorder does no harm while the files agree. */
static void advance(struct input *in)
{
	swap_strings(&in->line, &in->previous);
	in->has_line = read_line(in->file, &in->line);
	if (in->has_line && has_unpaired && !in->is_disordered &&
	    compare_bytes(in->previous.text, in->previous.length, in->line.text, in->line.length, 0) > 0) {
		complain("%s: not in sorted order", in->name);
		in->is_disordered = 1;
	}
}

static void show(const struct string *line, int column)
{
	if (is_hidden[column])
		return;
	while (--column >= 0)
		if (!is_hidden[column])
			putchar('\t');
	put_line(line, stdout);
}

int main(int argc, char **argv)
{
	static struct input in[2];
	int option, i;

	start_command("comm", argv, "[-123] file1 file2");
	while ((option = next_option("123", NULL)) != 0)
		is_hidden[option - '1'] = 1;
	if (operand_count != 2)
		usage();
	for (i = 0; i < 2; i++) {
		in[i].file = open_or_die(in[i].name = operands[i]);
		advance(&in[i]);
	}
	while (in[0].has_line || in[1].has_line) {
		int order = !in[0].has_line ? 1 : !in[1].has_line ? -1
		          : compare_bytes(in[0].line.text, in[0].line.length, in[1].line.text, in[1].line.length, 0);

		show(&in[order > 0].line, order == 0 ? 2 : order > 0);
		has_unpaired |= order != 0;
		if (order <= 0)
			advance(&in[0]);
		if (order >= 0)
			advance(&in[1]);
	}
	for (i = 0; i < 2; i++)
		close_input(in[i].file, in[i].name);
	return finish();
}
