/* head: print the start of files. */
#include "ends.h"

static struct extent extent = {10};

static void head(FILE *file, const char *name)
{
	show_heading(&extent, name);
	if (extent.sign == '-')
		pass_end(file, &extent, 0);
	else
		pass_start(file, &extent, stdout);
	if (file == stdin && ftell(file) >= 0)
		fseek(file, ftell(file), SEEK_SET); /* the next command reads on from here */
}

int main(int argc, char **argv)
{
	int option;

	start_command("head", argv, "[-qv] [-n [-]lines | -c [-]bytes] [file...]");
	while ((option = next_option("#c:n:qv", "bytes=c lines=n quiet=q verbose=v")) != 0)
		set_extent(&extent, option);
	for_each_input(operands, head);
	return finish();
}
