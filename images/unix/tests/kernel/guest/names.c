// Paths, directories, links and permissions.
#include "check.h"
#include <utime.h>

#define LONGEST_NAME "abcdefghijklmnopqrstuvwxyz12"

static void paths(void)
{
	char path[300];

	put(LONGEST_NAME, "x");
	TRUE(holds(".//./" LONGEST_NAME, "x"));
	FAILS(access(LONGEST_NAME "3", F_OK), ENAMETOOLONG);
	FAILS(access(LONGEST_NAME "/", F_OK), ENOTDIR);
	FAILS(access(LONGEST_NAME "/x", F_OK), ENOTDIR);
	FAILS(access("none/x", F_OK), ENOENT);
	FAILS(creat("new/", 0600), ENOENT);
	FAILS(chdir(LONGEST_NAME), ENOTDIR);
	IS(status("/../..").st_ino, 1);
	memset(path, '/', sizeof path);
	path[256] = '\0';
	FAILS(chdir(path), ENAMETOOLONG);
	OK(chdir(path + 1));
	FAILS(stat("/", TEXT), EFAULT);
}

static void directories(void)
{
	struct { ino_t inode; char name[28]; } entries[4];

	OK(mkdir("d/", 0777));
	FAILS(mkdir("d", 0777), EEXIST);
	FAILS(mkdir("/", 0777), EEXIST);
	IS(status("d").st_mode, S_IFDIR | 0755);
	IS(status("d").st_nlink, 2);
	IS(status(".").st_nlink, 3);
	put("d/f", "");
	IS(read(open("d", O_RDONLY), entries, sizeof entries), 96);
	TRUE(entries[1].inode == status(".").st_ino && strcmp(entries[1].name, "..") == 0);
	FAILS(rmdir("d"), ENOTEMPTY);
	FAILS(rmdir("d/f"), ENOTDIR);
	FAILS(unlink("d"), EISDIR);
	FAILS(rmdir("/"), EBUSY);
	OK(unlink("d/f"));
	FAILS(rmdir("d/."), EINVAL);
	CHILD_ENDS(0, chdir("d"); OK(rmdir("../d")); FAILS(creat("f", 0600), ENOENT));
	FAILS(rmdir("d"), ENOENT);
	IS(status(".").st_nlink, 2);
}

// More than the kernel has slots for inodes, and enough for an indirect block.
static void a_large_directory(void)
{
	char name[10];

	for (int i = 0; i < 400; i++) {
		sprintf(name, "f%d", i);
		put(name, name);
	}
	for (int i = 0; i < 400; i++) {
		sprintf(name, "f%d", i);
		TRUE(holds(name, name));
		OK(unlink(name));
	}
	put("again", "");
	IS(status(".").st_size, 402 * 32);
}

static void linking(void)
{
	put("a", "one");
	OK(link("a", "b"));
	IS(status("b").st_nlink, 2);
	FAILS(link("a", "b"), EEXIST);
	FAILS(link("none", "c"), ENOENT);
	OK(unlink("a"));
	IS(status("b").st_nlink, 1);
	TRUE(holds("b", "one"));
	mkdir("d", 0777);
	AS_GUEST(FAILS(link("d", "e"), EPERM));
	OK(link("d", "e"));
	OK(rmdir("e"));
	IS(status("d").st_nlink, 2);
}

static void renaming(void)
{
	put("a", "one");
	put("b", "two");
	int old = open("b", O_RDONLY);
	OK(rename("a", "b"));
	TRUE(holds("b", "one") && reads(old, "two"));
	FAILS(rename("a", "b"), ENOENT);
	OK(rename("b", "b"));
	IS(status("b").st_nlink, 1);
	mkdir("d", 0777);
	FAILS(syscall(SYS_rename, "d", "e"), EISDIR);
	FAILS(rename("b", "d"), EISDIR);
	FAILS(rename("d", "b"), ENOTDIR);
	OK(rename("b", "d/b"));
}

static void moving_directories(void)
{
	mkdir("a", 0777);
	mkdir("a/b", 0777);
	mkdir("c", 0777);
	mkdir("c/empty", 0777);
	put("a/b/f", "x");
	FAILS(rename("a", "a/b/a"), EINVAL);
	FAILS(rename("a/.", "z"), EINVAL);
	FAILS(rename("c", "a"), ENOTEMPTY);
	OK(rename("a/b", "c/empty"));
	TRUE(holds("c/empty/../empty/f", "x"));
	IS(status("a").st_nlink, 2);
	IS(status("c").st_nlink, 3);
	OK(rename("c", "d"));
	IS(status("d").st_nlink, 3);
	IS(status(".").st_nlink, 4);
}

static void one_class_applies(void)
{
	put("f", "x");
	OK(chown("f", GUEST, GUESTS));
	OK(chmod("f", 0046));
	AS_GUEST(FAILS(open("f", O_RDONLY), EACCES));
	CHILD_ENDS(0, become(1, GUESTS); OK(access("f", R_OK)); FAILS(open("f", O_RDWR), EACCES));
	CHILD_ENDS(0, become(1, 1); OK(access("f", R_OK | W_OK)));
	OK(access("f", R_OK | W_OK));
	FAILS(access("f", X_OK), EACCES);
	mkdir("private", 0744);
	put("private/f", "");
	mkdir("public", 0755);
	put("public/f", "");
	AS_GUEST(
		FAILS(open("private/f", O_RDONLY), EACCES);
		FAILS(chdir("private"), EACCES);
		FAILS(creat("public/g", 0600), EACCES);
		FAILS(creat("public/f", 0600), EACCES);
		FAILS(unlink("public/f"), EACCES);
		FAILS(rename("public/f", "g"), EACCES);
		FAILS(link("f", "public/g"), EACCES);
		FAILS(mkdir("public/d", 0700), EACCES);
		TRUE(open("mine", O_RDWR | O_CREAT, 0) >= 0));
	TRUE(status("mine").st_uid == GUEST && status("mine").st_gid == GUESTS);
}

static void sticky_directories(void)
{
	chmod(".", 01777);
	put("theirs", "");
	AS_GUEST(
		put("mine", "");
		FAILS(unlink("theirs"), EACCES);
		FAILS(rename("theirs", "other"), EACCES);
		FAILS(rename("mine", "theirs"), EACCES);
		OK(unlink("mine")));
}

static void owners_and_times(void)
{
	struct utimbuf times = {1, 12345};

	put("f", "");
	put("mine", "");
	OK(chown("mine", GUEST, -1));
	FAILS(chown("f", 65536, 0), EINVAL);
	OK(utime("f", &times));
	TRUE(status("f").st_mtime == 12345 && status("f").st_atime == 12345 && status("f").st_ctime > 12345);
	AS_GUEST(
		FAILS(chmod("f", 0777), EPERM);
		FAILS(chown("mine", GUEST, GUESTS), EPERM);
		FAILS(utime("f", &times), EPERM);
		FAILS(utime("f", NULL), EACCES);
		FAILS(mknod("null", S_IFCHR | 0600, 0x200), EPERM);
		OK(chmod("mine", 06755)));
	IS(status("mine").st_mode, S_IFREG | 04755);
	chmod("f", 06666);
	AS_GUEST(OK(utime("f", NULL)); put("f", "changed"));
	IS(status("f").st_mode, S_IFREG | 0666);
	TRUE(status("f").st_mtime > 12345);
}

void (*const tests[])(void) = {
	paths, directories, a_large_directory, linking, renaming, moving_directories, one_class_applies,
	sticky_directories, owners_and_times, NULL,
};
