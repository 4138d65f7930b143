#ifndef _USTAT_H
#define _USTAT_H

struct ustat {
	long f_blocks, f_tfree; /* all and free, of 1,024 bytes */
	long f_inodes, f_tinode;
	int f_clean; /* whether it was clean when it was mounted */
};

/* Describes the filesystem that is mounted from a device. */
int ustat(int, struct ustat *);

#endif
