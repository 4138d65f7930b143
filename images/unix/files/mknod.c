/* mknod: make a device file. */
#include "command.h"
#include "modes.h"
#include <string.h>
#include <sys/stat.h>

int main(int argc, char **argv)
{
	int mode = 0666 & ~current_umask(), major_number, minor_number;

	start_command("mknod", argv, "[-m mode] file b|c major minor");
	while (next_option("m:", "mode=m") != 0)
		if ((mode = apply_mode(option_value, 0666, current_umask())) < 0)
			die("%s: not a mode", option_value);
	if (operand_count != 4 || (strcmp(operands[1], "b") != 0 && strcmp(operands[1], "c") != 0))
		usage();
	major_number = (int)number_or_die(operands[2], 0, 255);
	minor_number = (int)number_or_die(operands[3], 0, 255);
	umask(0);
	if (mknod(operands[0], (*operands[1] == 'b' ? S_IFBLK : S_IFCHR) | mode, makedev(major_number, minor_number)) < 0)
		complain_about(operands[0]);
	return finish();
}
