// The calls that look at a file's inode, or change it.
#include "fs.h"
#include <utime.h>

#define UNCHANGED (-1)

static int with_inode(user_address path, int (*action)(struct inode *, uint, uint), uint first, uint second)
{
	struct inode *inode;

	TRY(find_inode(path, &inode));
	int result = action(inode, first, second);
	release_inode(inode);
	return result;
}

static bool owns(struct inode *inode) { return is_root() || current->effective.user == inode->stored.user; }

void describe_inode(struct inode *inode, struct stat *s)
{
	s->st_dev = inode->fs->device;
	s->st_ino = inode->number;
	s->st_mode = inode->stored.mode;
	s->st_nlink = inode->stored.links;
	s->st_uid = inode->stored.user;
	s->st_gid = inode->stored.group;
	s->st_rdev = IS_DEVICE(inode) ? DEVICE_OF(inode) : 0;
	s->st_size = inode->stored.size;
	s->st_atime = s->st_mtime = inode->stored.modified;
	s->st_ctime = inode->stored.changed;
}

static int report(struct inode *inode, user_address result, uint unused)
{
	struct stat s;

	describe_inode(inode, &s);
	return copy_out(result, &s, sizeof s);
}

static int enter_directory(struct inode *inode, uint unused, uint unused_too)
{
	if (!IS_DIRECTORY(inode))
		return -ENOTDIR;
	TRY(check_access(inode, X_OK));
	release_inode(current->directory);
	current->directory = hold_inode(inode);
	return 0;
}

static int test_access(struct inode *inode, uint wanted, uint unused)
{
	return wanted > (R_OK | W_OK | X_OK) ? -EINVAL : check_access(inode, wanted);
}

static int set_mode(struct inode *inode, uint mode, uint unused)
{
	if (!owns(inode))
		return -EPERM;
	if (!is_root() && current->effective.group != inode->stored.group)
		mode &= ~S_ISGID;
	inode->stored.mode = (inode->stored.mode & S_IFMT) | (mode & 07777);
	mark_altered(inode);
	return 0;
}

static int set_owner(struct inode *inode, uint user, uint group)
{
	if (!is_root())
		return -EPERM;
	if ((user != (ushort)user && (int)user != UNCHANGED) || (group != (ushort)group && (int)group != UNCHANGED))
		return -EINVAL;
	if ((int)user != UNCHANGED)
		inode->stored.user = user;
	if ((int)group != UNCHANGED)
		inode->stored.group = group;
	mark_altered(inode);
	return 0;
}

static int set_time(struct inode *inode, user_address given, uint unused)
{
	struct utimbuf times = {now, now};

	if (!owns(inode))
		TRY(given != 0 ? -EPERM : check_access(inode, W_OK));
	if (given != 0)
		TRY(copy_in(&times, given, sizeof times));
	inode->stored.modified = times.modtime;
	mark_altered(inode);
	return 0;
}

int sys_stat(user_address path, user_address result) { return with_inode(path, report, result, 0); }
int sys_chdir(user_address path) { return with_inode(path, enter_directory, 0, 0); }
int sys_chmod(user_address path, uint mode) { return with_inode(path, set_mode, mode, 0); }
int sys_chown(user_address path, uint user, uint group) { return with_inode(path, set_owner, user, group); }
int sys_utime(user_address path, user_address times) { return with_inode(path, set_time, times, 0); }

int sys_access(user_address path, uint wanted)
{
	struct ids effective = current->effective;

	current->effective = current->real;
	int result = with_inode(path, test_access, wanted, 0);
	current->effective = effective;
	return result;
}
