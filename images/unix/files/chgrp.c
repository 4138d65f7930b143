/* chgrp: change the groups of files. */
#include "command.h"
#include "owners.h"

static void read_group(char *name, long *user, long *group)
{
	if ((*group = group_id(name)) < 0)
		die("%s: no such group", name);
}

int main(int argc, char **argv)
{
	start_command("chgrp", argv, "[-Rv] group file...");
	return change_owners(read_group);
}
