/* whoami: print the effective user's name. */
#include "command.h"
#include "owners.h"
#include <unistd.h>

int main(int argc, char **argv)
{
	start_command("whoami", argv, "");
	next_option("", NULL);
	if (operand_count > 0)
		usage();
	puts(user_name(geteuid()));
	return finish();
}
