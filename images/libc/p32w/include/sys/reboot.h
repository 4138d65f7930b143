#ifndef _SYS_REBOOT_H
#define _SYS_REBOOT_H

#define RB_HALT 0	 /* a status in the low byte becomes the emulator's */
#define RB_RESTART 0x100 /* through the ROM */
#define RB_NOSYNC 0x200	 /* write nothing more to the disks */

int reboot(int);

#endif
