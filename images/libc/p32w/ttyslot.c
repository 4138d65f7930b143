#include <sys/stat.h>
#include <unistd.h>

int ttyslot(void)
{
	struct stat status;

	return isatty(STDIN_FILENO) && fstat(STDIN_FILENO, &status) == 0 ? minor(status.st_rdev) : -1;
}
