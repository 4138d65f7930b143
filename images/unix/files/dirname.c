/* dirname: print a path without its last name. */
#include "command.h"
#include "paths.h"

int main(int argc, char **argv)
{
	start_command("dirname", argv, "path...");
	next_option("+", NULL);
	if (operand_count == 0)
		usage();
	for (; *operands != NULL; operands++)
		puts(directory_name(*operands));
	return finish();
}
