// Terminals: a line discipline between processes and either a UART or a pseudo-terminal's master.
#ifndef TTY_H
#define TTY_H

#include "../process/process.h"
#include <sgtty.h>

#define UARTS 4
#define FIRST_PTY 5 // minor 4 is the video console, which has no driver
#define PTYS 16

#define RING_SIZE PAGE_SIZE

struct ring {
	uchar *bytes;
	uint taken, added; // ever
};
#define RING_HELD(ring) ((ring)->added - (ring)->taken)
#define RING_ROOM(ring) (RING_SIZE - RING_HELD(ring))
#define RING_AT(ring, position) ((ring)->bytes[(position) % RING_SIZE])
#define RING_ADD(ring, byte) (RING_AT(ring, (ring)->added++) = (byte))
#define RING_TAKE(ring) RING_AT(ring, (ring)->taken++)

struct tty {
	// Tells the other end that there may be output to take, or room for input.
	// Null while there is no other end.
	void (*notify)(struct tty *);

	struct ring input, output;
	uint line_start; // the input before this position can be read
	bool after_return;
	uchar lead;      // held until the next byte shows whether it starts a UTF-8 character
	uchar owed_tail; // bytes to come of one that has started
	struct queue readers, writers;

	struct sgttyb modes;
	struct winsize size;

	// Each login and each hang-up starts a new session. Files from an earlier one cannot read,
	// and those from before the last hang-up cannot write either.
	uint session, connected_session;
	struct process *leader;
	uint open_files; // since the last hang-up
	bool was_opened;
	int only_user; // who may open it besides root, or ANY_USER
};
#define ANY_USER (-1)

extern struct tty ttys[FIRST_PTY + PTYS];

// discipline.c
#define END_OF_FILE 4
#define IS_LINE_END(c) ((c) == '\n' || (c) == END_OF_FILE)
#define HAS_LINES(tty) (!((tty)->modes.sg_flags & (RAW | CBREAK)))

void reset_terminal(struct tty *), set_modes(struct tty *, const struct sgttyb *);
bool accepts_input(struct tty *);
void receive(struct tty *, uchar), put_output(struct tty *, uchar);
void signal_terminal(struct tty *, int signal);

// terminal.c
struct file;
int open_terminal(struct file *, uint minor), open_own_terminal(struct file *, uint minor);
int control_terminal(struct tty *, int request, user_address);
void set_size(struct tty *, const struct winsize *);
void hang_up(struct tty *), leave_terminal(void);

// uart.c
void start_uarts(void), stop_uarts(void), serve_uarts(uint lines);
void count_readers(uint uarts, int change);
void put_on_console(char);

// pty.c
int open_pty_master(struct file *, uint minor);

#endif
