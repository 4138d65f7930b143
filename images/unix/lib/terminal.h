/* Keys one at a time, and the room that text takes on a terminal. These neither exit nor keep memory. */
#ifndef TERMINAL_H
#define TERMINAL_H

#include <sgtty.h>
#include <stddef.h>

struct terminal_modes {
	struct sgttyb basic;
#ifdef LPASS8
	int local;
	struct ltchars controls;
#endif
};

/*
 * Has a terminal pass on each byte as it is typed, with all eight bits and no echo, and still turn
 * a newline that is written into CR LF. ^C may come as a byte or as a signal. False, with nothing
 * changed, unless it is a terminal that echoes.
 */
int read_keys_singly(int fd, struct terminal_modes *saved);
void restore_terminal(int fd, const struct terminal_modes *saved);

int terminal_columns(int fd, int if_unknown);

/* The cells that a UTF-8 character takes, or -1 for a control or a stray byte; and its bytes. */
int character_width(const char *text, size_t *length);

#endif
