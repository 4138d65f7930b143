/* tty: name the terminal on the standard input. */
#include "command.h"
#include <unistd.h>

int main(int argc, char **argv)
{
	const char *name = ttyname(0);
	int is_silent = 0;

	start_command("tty", argv, "[-s]");
	while (next_option("s", "silent=s quiet=s") != 0)
		is_silent = 1;
	if (operand_count > 0)
		usage();
	if (!is_silent)
		puts(name == NULL ? "not a tty" : name);
	return finish() || name == NULL;
}
