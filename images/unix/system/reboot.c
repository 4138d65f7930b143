/* reboot: start the machine again. */
#include "command.h"
#include "stopping.h"
#include <sys/reboot.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int option, how = RB_RESTART, ends_processes = geteuid() == 0;

	start_command("reboot", argv, "[-fn]");
	for (; (option = next_option("fn", "force=f no-sync=n")) != 0; ends_processes = 0)
		how |= option == 'n' ? RB_NOSYNC : 0;
	if (operand_count > 0)
		usage();
	if (ends_processes)
		end_other_processes();
	reboot(how);
	die_about("cannot restart the machine");
	return 1;
}
