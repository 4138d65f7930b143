// A test program runs as init. Each of its `tests` gets a process of its own, as root, in an empty
// directory that anyone may write, with the console on descriptors 0 to 2.
#ifndef CHECK_H
#define CHECK_H

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <ustat.h>

#define SELF "/etc/init"
#define GUEST 200
#define GUESTS 20
#define PAGE 4096
#define TEXT ((void *)0x1000)
#define TOP 0x800000
#define KERNEL ((void *)0x80100000)
// A program that was evicted while it ran is in memory twice, if it has been run again.
#define RELOADED (8 * PAGE)
#define EXITED(code) ((code) << 8)

extern void (*const tests[])(void); // ends with a null

void check_equal(long got, long wanted, const char *text, int line);
#define IS(got, wanted) check_equal((long)(got), (long)(wanted), #got, __LINE__)
#define OK(call) IS(call, 0)
#define TRUE(test) check_equal(!!(test), 1, #test, __LINE__)
#define FAILS(call, error) check_equal((long)(call) == -1 ? errno : 0, error, "errno of " #call, __LINE__)

// Runs the statements in a child, which exits with 0 unless they end it or a check fails.
#define SPAWN(pid, ...) \
	if (((pid) = fork()) == 0) { \
		__VA_ARGS__; \
		finish(); \
	}
#define CHILD_ENDS(status, ...) \
	do { \
		pid_t child; \
		SPAWN(child, __VA_ARGS__) \
		check_equal(status_of(child), status, #__VA_ARGS__, __LINE__); \
	} while (0)
#define AS_GUEST(...) CHILD_ENDS(0, become(GUEST, GUESTS); __VA_ARGS__)

void finish(void), become(int user, int group), nap(int ticks);
int status_of(pid_t);
void put(const char *path, const char *text), copy(const char *from, const char *to, int mode);
int holds(const char *path, const char *text), reads(int fd, const char *text);
struct stat status(const char *path);
long free_blocks(void);
struct sysinfo figures(void);

#endif
