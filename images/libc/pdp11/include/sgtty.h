/* Terminal control, with the Seventh Edition's names and numbers in every universe. */
#ifndef _SGTTY_H
#define _SGTTY_H

struct sgttyb {
	char sg_ispeed, sg_ospeed;
	char sg_erase, sg_kill;
	int sg_flags;
};

struct tchars {
	char t_intrc, t_quitc, t_startc, t_stopc, t_eofc, t_brkc;
};

/* Zeros mean that the size is unknown. */
struct ltchars {
	char t_suspc, t_dsuspc, t_rprntc, t_flushc, t_werasc, t_lnextc;
};

struct winsize {
	unsigned short ws_row, ws_col, ws_xpixel, ws_ypixel;
};

#define TANDEM 01
#define CBREAK 02
#define LCASE 04
#define ECHO 010
#define CRMOD 020
#define RAW 040
#define ODDP 0100
#define EVENP 0200
#define ANYP 0300
#define XTABS 06000
#define ALLDELAY 0177400

#define B0 0
#define B50 1
#define B75 2
#define B110 3
#define B134 4
#define B150 5
#define B200 6
#define B300 7
#define B600 8
#define B1200 9
#define B1800 10
#define B2400 11
#define B4800 12
#define B9600 13

#define TIOCGETP ('t' << 8 | 8)
#define TIOCSETP ('t' << 8 | 9)
#define TIOCSETN ('t' << 8 | 10)
#define TIOCSETC ('t' << 8 | 17)
#define TIOCGETC ('t' << 8 | 18)

/* Berkeley's. The local modes are an int. */
#define TIOCSWINSZ ('t' << 8 | 103)
#define TIOCGWINSZ ('t' << 8 | 104)
#define TIOCGLTC ('t' << 8 | 116)
#define TIOCSLTC ('t' << 8 | 117)
#define TIOCLGET ('t' << 8 | 124)
#define TIOCLSET ('t' << 8 | 125)
#define LPASS8 04000

int gtty(int, struct sgttyb *), stty(int, const struct sgttyb *);
int ioctl(int, int, ...);

#endif
