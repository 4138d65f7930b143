/* mesg: allow or refuse messages from write and wall. */
#include "command.h"
#include "messages.h"
#include "paths.h"

int main(int argc, char **argv)
{
	struct stat status;
	char *device;
	int allows;

	start_command("mesg", argv, "[y | n]");
	failure_status = 2;
	next_option("", NULL);
	if (operand_count > 1 || (operand_count == 1 && **operands != 'y' && **operands != 'n'))
		usage();
	if (own_terminal() == NULL)
		die("there is no terminal");
	if (stat(device = join_path("/dev", own_terminal()), &status) < 0)
		die_about(device);
	allows = operand_count == 0 ? (status.st_mode & S_IWGRP) != 0 : **operands == 'y';
	if (operand_count == 0)
		puts(allows ? "is y" : "is n");
	else if (chmod(device, (status.st_mode & 0755) | (allows ? S_IWGRP : 0)) < 0)
		die_about(device);
	return finish() != 0 ? 2 : !allows;
}
