/* uname: name the system. */
#include "command.h"
#include <string.h>
#include <sys/utsname.h>

int main(int argc, char **argv)
{
	static const char letters[] = "snrvm";
	static struct utsname names;
	static const char *const parts[] = {names.sysname, names.nodename, names.release, names.version, names.machine};
	int option, wanted = 0, i;

	start_command("uname", argv, "[-amnrsv]");
	while ((option = next_option("amnrsv", "all=a machine=m nodename=n kernel-release=r kernel-name=s")) != 0)
		wanted |= option == 'a' ? (1 << COUNT(parts)) - 1 : 1 << (int)(strchr(letters, option) - letters);
	if (operand_count > 0)
		usage();
	if (uname(&names) < 0)
		die_about("cannot name the system");
	for (i = 0, wanted = wanted == 0 ? 1 : wanted; wanted != 0; i++, wanted >>= 1)
		if (wanted & 1)
			printf("%s%c", parts[i], wanted == 1 ? '\n' : ' ');
	return finish();
}
