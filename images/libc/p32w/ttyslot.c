/* A terminal's minor number gives its name and its record in utmp. */
#include <stdio.h>
#include <sys/pinfo.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_PSEUDO 5

const char *ttylabel(int line)
{
	static char name[16];

	sprintf(name, line < FIRST_PSEUDO ? "tty%d" : "ttyp%d", line < FIRST_PSEUDO ? line : line - FIRST_PSEUDO);
	return name;
}

int ttyslot(void)
{
	struct stat status;

	return isatty(STDIN_FILENO) && fstat(STDIN_FILENO, &status) == 0 ? minor(status.st_rdev) : -1;
}
