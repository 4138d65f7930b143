// What every part of the kernel shares.
//
// Three rules shape the rest:
//  - The kernel runs with interrupts off. It takes them from user mode, or by asking at safe
//    places (serve_interrupts), so nothing needs a lock.
//  - It waits for the disk without switching processes, so each change to a filesystem is
//    indivisible. Only terminals, pipes, timers and children make a process sleep.
//  - A function that can fail returns a negative error number.
#ifndef KERNEL_H
#define KERNEL_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/types.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;

// An address in a process. The kernel cannot follow one: see memory/user.c.
typedef uint user_address;

#define HZ 50
#define LARGEST_OFFSET 0x7FFFFFFFU

#define COUNT(array) (sizeof(array) / sizeof(array)[0])
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define ROUND_UP(n, unit) (((n) + (unit) - 1) & ~((unit) - 1))

// Passes a failure on to the caller.
#define TRY(call) \
	do { \
		int failure = (call); \
		if (failure < 0) \
			return failure; \
	} while (0)

// main.c
void print(const char *format, ...);
void panic(const char *why);
void shut_down(int how);
extern bool power_button_pressed;

// clock.c
#define NEVER 0xFFFFFFFFU
extern uint ticks; // since the start
extern time_t now;
extern uint load_averages[3];
void start_clock(void), stop_clock(void);
void tick(bool in_user_mode);
uint timer_after(uint seconds, uint more_ticks);

#endif
