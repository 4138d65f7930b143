// The processor, and the registers of the devices.
#ifndef MACHINE_H
#define MACHINE_H

#include "../kernel.h"

#define PAGE_SIZE 4096U
#define PAGE_SHIFT 12

#define RAM_START 0x100000U
#define RAM_LIMIT 0x4000000U
#define BANK_SIZE 0x200000U

#define DEVICE_BYTE(address) (*(volatile uchar *)(address))
#define DEVICE_WORD(address) (*(volatile uint *)(address))

#define INPUT_PORT DEVICE_BYTE(0xFFFFFF20)
#define OUTPUT_PORT DEVICE_BYTE(0xFFFFFF21)

// Interrupt lines.
#define TIMER_LINE 1
#define DISK_LINE 2
#define EVEN_UART_LINE 4
#define ODD_UART_LINE 8
#define USUAL_LINES (TIMER_LINE | EVEN_UART_LINE | ODD_UART_LINE)

enum cause {
	CAUSE_ILLEGAL = 1,
	CAUSE_PRIVILEGE,
	CAUSE_MISALIGNED,
	CAUSE_BUS,
	CAUSE_SYSCALL,
	CAUSE_BREAK,
	CAUSE_FETCH_MISS = 8,
	CAUSE_READ_MISS,
	CAUSE_WRITE_MISS,
	CAUSE_PROTECT
};
#define CAUSE_INTERRUPT 0x80000000U

#define STATUS_WAS_SUPERVISOR 4
#define TLB_FETCH_SIDE 0x100
#define TLB_SLOTS 64

// A process's registers while it is in the kernel, at the top of its kernel stack.
// entry.s knows the layout.
struct frame {
	uint r[16];
	uint pc;
	uint *page_table;
	uint refills;
};
#define SP 15

// What a debugger or tracer outside the machine may know of the running process.
struct nameplate {
	uint magic;
	pid_t pid, ppid;
	uint *page_table;
	char *name;
};
#define NAMEPLATE_MAGIC 0x434F5250

// entry.s
#define SAVED_BY_SWITCH 7 // words, under the return address
void switch_stacks(uint **save, uint *resume);
void first_return(void);

// control.s
uint read_status(void), read_bad_address(void), read_tlb_tag(void), pending_lines(void);
void enable_lines(uint lines), wait_for_lines(void);
void write_tlb(uint tag, uint entry);
void enter_space(uint asid, struct nameplate *);
bool memory_answers(uint address);
void halt(int status), restart(void);

// trap.c
void serve_interrupts(bool in_user_mode);
int take_breath(void);

// calendar.c
time_t read_calendar(void);
void set_calendar(time_t);

// disk.c
#define SECTOR_SIZE 512U
#define BLOCK_SIZE 1024U
#define BLOCK_SECTORS 2U
#define ATA_DRIVES 6
#define RAM_DRIVE ATA_DRIVES

// How many sectors a drive has, or an error if it is absent.
int drive_size(int drive);
int transfer_block(int drive, uint sector, void *data, bool writing);

#endif
