/* yes: print a line again and again. */
#include "command.h"

int main(int argc, char **argv)
{
	struct string line = {0}, lines = {0};

	start_command("yes", argv, "[word...]");
	next_option("+", NULL);
	string_add_words(&line, operands);
	string_add(&line, operand_count == 0 ? "y\n" : "\n");
	do
		string_add(&lines, line.text);
	while (lines.length + line.length <= BUFSIZ);
	while (write_all(1, lines.text, lines.length))
		continue;
	die_about("write error");
	return 1;
}
