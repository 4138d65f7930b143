/* id: print a user's numbers and names. */
#include "command.h"
#include "owners.h"
#include <ctype.h>
#include <pwd.h>
#include <unistd.h>

static void show(const char *label, unsigned id, const char *name)
{
	printf(isdigit((unsigned char)*name) ? "%s=%u" : "%s=%u(%s)", label, id, name);
}

int main(int argc, char **argv)
{
	unsigned uid = getuid(), gid = getgid(), euid = geteuid(), egid = getegid(), id;
	int option, only = 0, as_name = 0, is_real = 0;
	struct passwd *account;

	start_command("id", argv, "[-u | -g | -G] [-nr] [user]");
	while ((option = next_option("gGnru", "group=g groups=G name=n real=r user=u")) != 0) {
		if (option == 'n')
			as_name = 1;
		else if (option == 'r')
			is_real = 1;
		else
			only = option;
	}
	if (operand_count > 1 || (only == 0 && (as_name || is_real)))
		usage();
	if (operand_count == 1) {
		if ((account = getpwnam(*operands)) == NULL &&
		    (user_id(*operands) < 0 || (account = getpwuid((int)user_id(*operands))) == NULL))
			die("%s: no such user", *operands);
		uid = euid = account->pw_uid;
		gid = egid = account->pw_gid;
	}
	id = only == 'u' ? (is_real ? uid : euid) : is_real ? gid : egid;
	if (as_name) {
		fputs(only == 'u' ? user_name(id) : group_name(id), stdout);
	} else if (only != 0) {
		printf("%u", id);
	} else {
		show("uid", uid, user_name(uid));
		show(" gid", gid, group_name(gid));
		if (euid != uid)
			show(" euid", euid, user_name(euid));
		if (egid != gid)
			show(" egid", egid, group_name(egid));
	}
	putchar('\n');
	return finish();
}
