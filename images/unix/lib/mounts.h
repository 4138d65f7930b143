/* What is mounted: the root, and then the lines of /etc/mtab that are still true. */
#ifndef MOUNTS_H
#define MOUNTS_H

#define ROOT_DEVICE "/dev/disk"

struct mounted {
	struct mounted *next;
	char *special, *directory;
	unsigned device;
};

struct mounted *read_mounts(void);
void write_mounts(const struct mounted *); /* complains if it cannot */

#endif
