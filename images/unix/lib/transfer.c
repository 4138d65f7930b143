/* Passing a file's contents and status on to another. */
#include "command.h"
#include "files.h"
#include <unistd.h>
#include <utime.h>

long copy_part(int from, const char *from_name, int to, const char *to_name, long length)
{
	static char buffer[TRANSFER_SIZE];
	long done = 0;

	while (done != length) {
		int is_last = length >= 0 && length - done < (long)sizeof buffer;
		ssize_t count = read(from, buffer, is_last ? (size_t)(length - done) : sizeof buffer);

		if (count == 0)
			break;
		if (count < 0 || !write_all(to, buffer, count)) {
			complain_about(count < 0 ? from_name : to_name);
			return -1;
		}
		/* An endless stream is not counted. */
		if (length >= 0)
			done += count;
	}
	return done;
}

int copy_data(int from, const char *from_name, int to, const char *to_name)
{
	return copy_part(from, from_name, to, to_name, -1L) == 0;
}

int set_status(const char *path, const struct stat *wanted)
{
	unsigned mode = wanted->st_mode & 07777;
	struct utimbuf times;
	struct stat got;

	if (chown(path, wanted->st_uid, wanted->st_gid) < 0 &&
	    (stat(path, &got) < 0 || got.st_uid != wanted->st_uid || got.st_gid != wanted->st_gid))
		mode &= ~(S_ISUID | S_ISGID);
	times.actime = wanted->st_atime;
	times.modtime = wanted->st_mtime;
	return (chmod(path, mode) == 0 && utime(path, &times) == 0) || complain_about(path);
}
