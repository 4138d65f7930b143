/* halt: stop the machine. */
#include "command.h"
#include "stopping.h"
#include <sys/reboot.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	int option, how = RB_HALT, is_abrupt = 0;

	start_command("halt", argv, "[-fnp] [status]");
	while ((option = next_option("fnp", "force=f no-sync=n poweroff=p")) != 0) {
		is_abrupt |= option != 'p';
		if (option == 'n')
			how |= RB_NOSYNC;
	}
	if (operand_count > 1)
		usage();
	if (operand_count == 1)
		how |= (int)number_or_die(operands[0], 0, 255);
	if (!is_abrupt && geteuid() == 0)
		end_other_processes();
	reboot(how);
	die_about("cannot stop the machine");
	return 1;
}
