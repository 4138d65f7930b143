/* touch: set the dates of files, and make those that are missing. */
#include "command.h"
#include "dates.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static int creates = 1, sets_access, sets_modification, has_date;
static time_t date;

static int touch(const char *path)
{
	struct utimbuf times;
	struct stat old;

	if (stat(path, &old) < 0) {
		int fd;

		if (errno == ENOENT && !creates)
			return 1;
		if ((fd = open(path, O_WRONLY | O_CREAT, 0666)) < 0 || close(fd) < 0 || stat(path, &old) < 0)
			return 0;
	}
	/* Anyone who may write a file may say "now". Only its owner may name a time. */
	if (!has_date && (sets_modification || !sets_access))
		return utime(path, NULL) == 0;
	times.actime = sets_access || !sets_modification ? date : old.st_atime;
	times.modtime = sets_modification || !sets_access ? date : old.st_mtime;
	return utime(path, &times) == 0;
}

static void read_date(int option)
{
	struct stat model;

	has_date = 1;
	if (option == 'r') {
		if (stat(option_value, &model) < 0)
			die_about(option_value);
		date = model.st_mtime;
	} else if (!(option == 't' ? parse_stamp(option_value, 0, &date) : parse_date(option_value, &date))) {
		die("%s: not a date like %s", option_value, option == 't' ? "202612312359.59" : "2026-12-31 23:59:59");
	}
}

int main(int argc, char **argv)
{
	int option;

	start_command("touch", argv, "[-acm] [-r file | -t stamp | -d date] file...");
	date = time(NULL);
	while ((option = next_option("acd:mr:t:", "no-create=c date=d reference=r")) != 0) {
		if (option == 'a')
			sets_access = 1;
		else if (option == 'm')
			sets_modification = 1;
		else if (option == 'c')
			creates = 0;
		else
			read_date(option);
	}
	if (operand_count == 0)
		usage();
	for (; *operands != NULL; operands++)
		if (!touch(*operands))
			complain_about(*operands);
	return finish();
}
