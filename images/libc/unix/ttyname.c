#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICES "/dev/"

char *ttyname(int fd)
{
	static char path[sizeof DEVICES + MAXNAMLEN];
	struct stat wanted, status;
	struct dirent *entry;
	DIR *directory;

	if (!isatty(fd) || fstat(fd, &wanted) < 0 || (directory = opendir(DEVICES)) == NULL)
		return NULL;
	strcpy(path, DEVICES);
	while ((entry = readdir(directory)) != NULL) {
		strcpy(path + sizeof DEVICES - 1, entry->d_name);
		if (entry->d_ino == wanted.st_ino && stat(path, &status) == 0 && S_ISCHR(status.st_mode) &&
		    status.st_rdev == wanted.st_rdev)
			break;
	}
	closedir(directory);
	return entry != NULL ? path : NULL;
}
