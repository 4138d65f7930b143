#ifndef _MACHINE_FCNTL_H
#define _MACHINE_FCNTL_H

#define O_CREAT 0100
#define O_EXCL 0200
#define O_TRUNC 01000
#define O_APPEND 02000
#define O_NONBLOCK 04000
#define O_NDELAY O_NONBLOCK

#endif
