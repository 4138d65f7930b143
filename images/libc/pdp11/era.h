/* The universe that the program was linked for, and the system calls of calls.txt. */
#ifndef _ERA_H
#define _ERA_H

#include <errno.h>
#include <stddef.h>
#include <sys/select.h>
#include <sys/stat.h>

/* 1 to 7 for the editions and all that kept their calls, then these two. */
extern int __era;
#define BSD210 8
#define BSD211 9

/* The linker's __univ. */
extern int __universe;
#define IS_SYSTEM3 (__universe == 103 || __universe == 105)
#define IS_LATE_ULTRIX (__universe == 21 || __universe == 31 || __universe == 32)
#define HAS_JOB_CONTROL (__era > 7 || __universe == 28 || __universe == 29 || IS_LATE_ULTRIX)

/* A call's r0 is an int, and its r0 and r1 together are a long. */
#define R0(pair) ((int)((pair) >> 16))
#define R1(pair) ((int)(pair))

/* Up to V2, results of 32 bits come in the arithmetic element. */
#define ELEMENT_AC (*(volatile unsigned *)0177302)
#define ELEMENT_MQ (*(volatile unsigned *)0177304)

int _read(), _write(), _open(), _open_flags(), _close(), _creat(), _seek(), _dup(), _dup_to();
int _fcntl(), _gtty(), _stty(), _ioctl(), _ioctl_r0(), _select();
int _stat(), _fstat(), _lstat(), _mknod(), _mkdir(), _rmdir(), _rename(), _chmod(), _own();
int _chown(), _access(), _umask(), _utime();
int _exec(), _execve(), _wait4(), _break(), _getppid(), _geteuid(), _getegid(), _setuid();
int _setgid(), _setreuid(), _setregid(), _nice(), _getpriority(), _setpriority(), profil();
int _quit(), _intr(), _cemt(), _ilgins(), _fpe(), _destroy(), _kill(), _signal(), _sigvec();
int _sigsetmask(), _sigaction(), _sigprocmask();
int _gettimeofday(), _getrusage(), _sleep(), _alarm(), _setitimer(), _pause();
int _stime(), _settod(), _sysctl(), _statfs();
long _lseek(), _pipe(), _wait(), _getpid(), _getuid(), _getgid(), _time(), _times();

/* Sets errno and returns -1. */
int __fail(int);

/* What to give the kernel for a mode; the second also applies the mask that early ones lack. */
int __mode(int), __new_mode(int);

/* Seconds since 1970, from the sixtieths of V1 to V3. */
long __seconds(unsigned long);

/* The kernel's status of a file, in whichever era's layout. */
typedef unsigned raw_status[32];

#endif
