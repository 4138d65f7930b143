/* basename: print the last name in a path. */
#include "command.h"
#include "paths.h"
#include <string.h>

static void print_name(const char *path, const char *suffix)
{
	char *name = base_name(path);
	size_t length = strlen(name), cut = strlen(suffix);

	if (cut < length && strcmp(name + length - cut, suffix) == 0)
		name[length - cut] = '\0';
	puts(name);
}

int main(int argc, char **argv)
{
	const char *suffix = "";
	int option, takes_many = 0;

	start_command("basename", argv, "path [suffix] | [-a] [-s suffix] path...");
	while ((option = next_option("+as:", "multiple=a suffix=s")) != 0) {
		takes_many = 1;
		if (option == 's')
			suffix = option_value;
	}
	if (operand_count == 0 || (!takes_many && operand_count > 2))
		usage();
	if (!takes_many && operand_count == 2) {
		suffix = operands[1];
		operands[1] = NULL;
	}
	for (; *operands != NULL; operands++)
		print_name(*operands, suffix);
	return finish();
}
