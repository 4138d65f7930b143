/* Terminal control. */
#ifndef _SGTTY_H
#define _SGTTY_H

struct sgttyb {
	char sg_ispeed, sg_ospeed; /* read as 0, and ignored */
	char sg_erase, sg_kill;
	int sg_flags;
};

/* Zeros mean that the size is unknown. */
struct winsize {
	unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

#define CBREAK 02
#define ECHO 010
#define CRMOD 020
#define RAW 040

#define TIOCGETP 1
#define TIOCSETP 2 /* keeps what has been typed ahead */
#define TIOCSETN TIOCSETP
#define TIOCGWINSZ 3
#define TIOCSWINSZ 4

int gtty(int, struct sgttyb *), stty(int, const struct sgttyb *);
int ioctl(int, int, ...);

#endif
