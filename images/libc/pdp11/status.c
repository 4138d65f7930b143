/* The attributes of files. Our struct stat is V7's. */
#include "era.h"
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

struct v1_status {
	unsigned inode, flags;
	unsigned char links, user;
	unsigned size, blocks[8];
	unsigned long created, modified;
};

struct v4_status {
	unsigned device, inode, flags;
	unsigned char links, user, group, size_high;
	unsigned size_low, blocks[8];
	long accessed, modified;
};

/* It starts as V7's does. */
struct bsd_status {
	unsigned same[9];
	struct {
		long seconds;
		int spare;
	} accessed, modified, changed;
};

/* The first three editions have six bits of mode. Lower inodes than this are devices. */
#define V1_SET_UID 040
#define V1_EXECUTE 020
#define V1_FIRST_FILE 41

static int from_v1_mode(const struct v1_status *v1)
{
	int flags = v1->flags, mode = (flags & 014) << 5 | (flags & 3) * 022;

	if (flags & (V1_EXECUTE | S_IFDIR))
		mode |= 0111;
	if (flags & V1_SET_UID)
		mode |= S_ISUID;
	return mode | (flags & S_IFDIR ? S_IFDIR : v1->inode < V1_FIRST_FILE ? S_IFCHR : S_IFREG);
}

int __mode(int mode)
{
	if (__era > 3)
		return mode;
	return (mode >> 5 & 014) | (mode >> 1 & 3) | (mode & 0111 ? V1_EXECUTE : 0) |
	       (mode & S_ISUID ? V1_SET_UID : 0);
}

/* Makes the call, on a path or a descriptor, and converts its answer. */
int __status(int (*call)(), int file, struct stat *s)
{
	union {
		raw_status words;
		struct v1_status v1;
		struct v4_status v4;
		struct bsd_status bsd;
	} raw;

	if (call(file, &raw) < 0)
		return -1;
	memcpy(s, &raw, sizeof *s);
	if (__era > 7) {
		s->st_mtime = raw.bsd.modified.seconds;
		s->st_ctime = raw.bsd.changed.seconds;
	} else if (__era <= 3) {
		s->st_dev = s->st_gid = s->st_rdev = 0;
		s->st_ino = raw.v1.inode;
		s->st_mode = from_v1_mode(&raw.v1);
		s->st_nlink = raw.v1.links;
		s->st_uid = raw.v1.user;
		s->st_size = raw.v1.size;
		s->st_atime = s->st_mtime = s->st_ctime = __seconds(raw.v1.modified);
	} else if (__era < 7) {
		s->st_mode = (raw.v4.flags & 067777) | (raw.v4.flags & S_IFBLK ? 0 : S_IFREG);
		s->st_nlink = raw.v4.links;
		s->st_uid = raw.v4.user;
		s->st_gid = raw.v4.group;
		s->st_rdev = raw.v4.blocks[0];
		s->st_size = (long)raw.v4.size_high << 16 | raw.v4.size_low;
		s->st_atime = raw.v4.accessed;
		s->st_mtime = s->st_ctime = raw.v4.modified;
	}
	return 0;
}

int stat(const char *path, struct stat *s) { return __status(_stat, (int)path, s); }
int fstat(int fd, struct stat *s) { return __status(_fstat, fd, s); }
int lstat(const char *path, struct stat *s) { return __status(__era > 7 ? _lstat : _stat, (int)path, s); }

/* Before V7 the mask is the library's, and is lost by exec. */
int __mask;

int __new_mode(int mode) { return __mode(mode & ~__mask); }

int umask(int mask)
{
	int before = __mask;

	if (__era >= 7)
		return _umask(mask);
	__mask = mask & 0777;
	return before;
}

int chmod(const char *path, int mode) { return _chmod(path, __mode(mode)); }

int chown(const char *path, int user, int group)
{
	struct stat s;

	if (__era <= 7) {
		if (stat(path, &s) < 0)
			return -1;
		if (user == -1)
			user = s.st_uid;
		if (group == -1)
			group = s.st_gid;
	}
	if (__era >= 7)
		return _chown(path, user, group);
	if ((user | group) & ~0377 || (__era < 6 && group != s.st_gid))
		return __fail(EINVAL);
	return _own(path, __era < 6 ? user : group << 8 | user);
}

int access(const char *path, int wanted)
{
	struct stat s;
	int allowed;

	if (__era >= 7)
		return _access(path, wanted);
	if (stat(path, &s) < 0)
		return -1;
	if (getuid() == 0)
		allowed = R_OK | W_OK | (s.st_mode & 0111 || S_ISDIR(s.st_mode) ? X_OK : 0);
	else
		allowed = s.st_mode >> (s.st_uid == getuid() ? 6 : s.st_gid == getgid() ? 3 : 0);
	return wanted & ~allowed ? __fail(EACCES) : 0;
}

int utime(const char *path, const struct utimbuf *times)
{
	struct utimbuf now;
	struct timeval precise[2];

	if (times == NULL) {
		now.actime = now.modtime = time(NULL);
		times = &now;
	}
	if (__era <= 7)
		return _utime(path, times);
	precise[0].tv_sec = times->actime;
	precise[1].tv_sec = times->modtime;
	precise[0].tv_usec = precise[1].tv_usec = 0;
	return _utime(path, precise);
}
