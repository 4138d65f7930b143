/* All of chown and chgrp but the reading of the owner. */
#include "command.h"
#include "owners.h"
#include "paths.h"
#include <unistd.h>

static long new_user, new_group;
static int is_recursive, is_verbose;

static int change(struct visit *file)
{
	struct stat *old = &file->status;
	unsigned user, group;

	if (S_ISLNK(old->st_mode) && (file->depth > 0 || stat(file->reach, old) < 0))
		return 0;
	user = new_user < 0 ? old->st_uid : (unsigned)new_user;
	group = new_group < 0 ? old->st_gid : (unsigned)new_group;
	if ((user != old->st_uid || group != old->st_gid) && chown(file->reach, user, group) < 0)
		complain_about(file->path);
	else if (is_verbose)
		printf("%s: %s:%s\n", file->path, user_name(user), group_name(group));
	return is_recursive;
}

int change_owners(void (*read_owner)(char *text, long *user, long *group))
{
	int option, i;

	while ((option = next_option("Rv", "recursive=R verbose=v")) != 0) {
		is_recursive |= option == 'R';
		is_verbose |= option == 'v';
	}
	if (operand_count < 2)
		usage();
	new_user = new_group = -1;
	read_owner(operands[0], &new_user, &new_group);
	for (i = 1; i < operand_count; i++)
		walk_tree(operands[i], change, NULL);
	return finish();
}
