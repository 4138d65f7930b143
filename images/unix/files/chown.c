/* chown: change the owners of files. */
#include "command.h"
#include "owners.h"
#include <pwd.h>
#include <string.h>

static void read_owner(char *name, long *user, long *group)
{
	char *group_part = strchr(name, ':');
	struct passwd *account;

	if (group_part != NULL)
		*group_part++ = '\0';
	if ((*name != '\0' || group_part == NULL) && (*user = user_id(name)) < 0)
		die("%s: no such user", name);
	if (group_part == NULL)
		return;
	if (*group_part == '\0' && *user >= 0 && (account = getpwuid((int)*user)) != NULL)
		*group = (unsigned)account->pw_gid;
	else if ((*group = group_id(group_part)) < 0)
		die("%s: no such group", group_part);
}

int main(int argc, char **argv)
{
	start_command("chown", argv, "[-Rv] [user][:[group]] file...");
	return change_owners(read_owner);
}
