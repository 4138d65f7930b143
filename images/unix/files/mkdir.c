/* mkdir: make directories. */
#include "command.h"
#include "files.h"
#include "modes.h"
#include "paths.h"

int main(int argc, char **argv)
{
	int option, makes_parents = 0, is_verbose = 0, mode = -1;

	start_command("mkdir", argv, "[-pv] [-m mode] directory...");
	while ((option = next_option("m:pv", "mode=m parents=p verbose=v")) != 0) {
		makes_parents |= option == 'p';
		is_verbose |= option == 'v';
		if (option == 'm' && (mode = apply_mode(option_value, S_IFDIR | 0777, current_umask())) < 0)
			die("%s: not a mode", option_value);
	}
	if (operand_count == 0)
		usage();
	for (; *operands != NULL; operands++) {
		const char *path = *operands;

		if (makes_parents && (!make_parents(path, is_verbose) || is_directory(path)))
			continue;
		if (mkdir(path, mode < 0 ? 0777 : mode) < 0 || (mode >= 0 && chmod(path, mode) < 0))
			complain_about(path);
		else if (is_verbose)
			printf("mkdir: created directory '%s'\n", path);
	}
	return finish();
}
