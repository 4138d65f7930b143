// Devices and mounts. The slave of the second IDE channel has an empty filesystem.
#include "check.h"
#include <sys/mount.h>

static long word_at(const char *path, long offset)
{
	int fd = open(path, O_RDONLY);
	long word = -1;

	IS(lseek(fd, offset, SEEK_SET), offset);
	read(fd, &word, 4);
	close(fd);
	return word;
}

static void simple_devices(void)
{
	int null = open("/dev/null", O_RDWR), port = open("/dev/port", O_RDWR);

	IS(write(null, "abc", 3), 3);
	TRUE(reads(null, "") && !isatty(null));
	IS(write(port, "*", 1), 1);
	IS(read(port, &null, 1), 1);
	IS(null, 0x5A);
	IS(word_at("/dev/mem", 0x100000), word_at("/dev/rdisk", 512));
	IS(word_at("/dev/mem", 0x1000000), -1);
	FAILS(write(open("/dev/mem", O_WRONLY), "x", 1), EFAULT);
	FAILS(mknod("fifo", S_IFIFO | 0600, 0), EINVAL);
	OK(mknod("video", S_IFCHR | 0600, makedev(7, 0)));
	IS(status("video").st_rdev, 0x700);
	FAILS(open("video", O_RDONLY), ENXIO);
	OK(unlink("video"));
	mknod("mem", S_IFCHR | 0644, makedev(2, 1));
	AS_GUEST(FAILS(open("mem", O_RDONLY), EPERM); FAILS(open("/dev/disk", O_RDONLY), EACCES));
}

static void disks(void)
{
	IS(word_at("/dev/rdisk", 0), 0x42323350);
	IS(word_at("/dev/rdisk", 2048 * 512), 0x50333246);
	IS(word_at("/dev/disk", 0), 0x50333246);
	IS(word_at("/dev/disk", 24), 0);
	FAILS(open("/dev/disk1", O_RDONLY), ENXIO);
	FAILS(open("/dev/hdc", O_RDONLY), ENXIO);
	int ram = open("/dev/ram", O_RDWR);
	IS(lseek(ram, -2, SEEK_END), 256 * 1024 - 2);
	IS(write(ram, "abc", 3), 2);
	FAILS(write(ram, "c", 1), ENOSPC);
}

static void mounting(void)
{
	struct ustat disk;
	char here[20];

	put("file", "");
	FAILS(mount("/dev/null", "/mnt", 0), ENOTBLK);
	FAILS(mount("/dev/hdd", "file", 0), ENOTDIR);
	FAILS(mount("/dev/ram", "/mnt", 0), EINVAL);
	FAILS(mount("/dev/disk", "/mnt", 0), EBUSY);
	FAILS(umount("/dev/disk"), EBUSY);
	FAILS(umount("/dev/hdd"), EINVAL);
	FAILS(ustat(5, &disk), EINVAL);
	AS_GUEST(FAILS(mount("/dev/hdd", "/mnt", 0), EPERM));
	put("/mnt/hidden", "");
	OK(mount("/dev/hdd", "/mnt", 0));
	FAILS(access("/mnt/hidden", F_OK), ENOENT);
	TRUE(ustat(5, &disk) == 0 && disk.f_clean && disk.f_blocks == 1024 && disk.f_tinode == disk.f_inodes - 2);
	TRUE(status("/mnt").st_dev == 5 && status("/mnt/..").st_dev == 0 && status("/mnt/..").st_ino == 1);
	FAILS(link("file", "/mnt/file"), EXDEV);
	FAILS(rename("file", "/mnt/file"), EXDEV);
	FAILS(rmdir("/mnt"), EBUSY);
	OK(mkdir("/mnt/d", 0755));
	copy(SELF, "/mnt/d/p", 0755);
	CHILD_ENDS(0,
		chdir("/mnt/d");
		OK(strcmp(getcwd(here, sizeof here), "/mnt/d"));
		FAILS(umount("/dev/hdd"), EBUSY));
	CHILD_ENDS(EXITED(101), execl("/mnt/d/p", "p", NULL));
	IS(word_at("/dev/rhdd", 24), 0);
	OK(umount("/dev/hdd"));
	IS(word_at("/dev/rhdd", 24), 1);
	OK(access("/mnt/hidden", F_OK));
	OK(mount("/dev/hdd", "/mnt", 0));
	IS(status("/mnt/d/p").st_size, status(SELF).st_size);
	OK(umount("/dev/hdd"));
}

static void visit(const char *path)
{
	char block[1024];
	int fd = open(path, O_RDWR);

	for (int i = 0; i < 12 && read(fd, block, sizeof block) > 0; i++)
		continue;
	write(fd, block, sizeof block);
	close(fd);
}

// In the superblock, the first three inodes, or the first two directories.
static int telling_word(void)
{
	if (rand() % 3 == 0)
		return rand() % 9;
	return rand() % 4 != 0 ? 256 + 16 + rand() % 48 : 256 * (10 + rand() % 2) + rand() % 24;
}

// The RAM disk gets a copy of the drive's start, with a few words spoilt, again and again.
static void damaged_filesystems(void)
{
	static long image[14 * 256];
	int ram = open("/dev/ram", O_RDWR), mounts = 0;

	for (int round = 0; round < 60; round++) {
		int drive = open("/dev/hdd", O_RDONLY);

		read(drive, image, sizeof image);
		close(drive);
		image[1] = 256;
		for (int i = 0; i < 3; i++)
			image[telling_word()] = rand() % 2 ? rand() % 20 : rand() * 131075L;
		lseek(ram, 0, SEEK_SET);
		write(ram, image, sizeof image);
		if (mount("/dev/ram", "/mnt", 0) < 0)
			continue;
		mounts++;
		visit("/mnt/d/p");
		mkdir("/mnt/e", 0755);
		rename("/mnt/d", "/mnt/e/d");
		close(creat("/mnt/e/d/p", 0600));
		unlink("/mnt/e/d/p");
		rmdir("/mnt/e/d");
		OK(umount("/dev/ram"));
	}
	TRUE(mounts > 15);
}

void (*const tests[])(void) = {simple_devices, disks, mounting, damaged_filesystems, NULL};
