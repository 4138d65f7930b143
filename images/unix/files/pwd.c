/* pwd: print the working directory. */
#include "command.h"
#include <limits.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char path[4 * PATH_MAX];

	start_command("pwd", argv, "[-LP]");
	while (next_option("LP", NULL) != 0)
		continue;
	if (getcwd(path, sizeof path) == NULL)
		die_about("the working directory");
	puts(path);
	return finish();
}
