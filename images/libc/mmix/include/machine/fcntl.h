#ifndef _MACHINE_FCNTL_H
#define _MACHINE_FCNTL_H

#define O_APPEND 010
#define O_CREAT 01000
#define O_TRUNC 02000
#define O_EXCL 04000

#endif
