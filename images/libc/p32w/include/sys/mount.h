#ifndef _SYS_MOUNT_H
#define _SYS_MOUNT_H

/* The flags are not used. */
int mount(const char *special, const char *directory, int flags);
int umount(const char *special);

#endif
