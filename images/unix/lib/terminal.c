#include "terminal.h"
#include "command.h"
#include <string.h>
#include <sys/ioctl.h>

int read_keys_singly(int fd, struct terminal_modes *saved)
{
	struct sgttyb modes;

	if (ioctl(fd, TIOCGETP, &saved->basic) < 0 || !(saved->basic.sg_flags & ECHO))
		return 0;
	modes = saved->basic;
	modes.sg_flags = (modes.sg_flags & ~(ECHO | RAW)) | CRMOD;
#ifdef LPASS8
	/* Berkeley's raw mode would discard what was typed ahead, and leave newlines alone. */
	modes.sg_flags |= CBREAK;
	if (ioctl(fd, TIOCLGET, &saved->local) == 0) {
		int local = saved->local | LPASS8;
		struct ltchars none; /* so that ^Y, ^V and ^Z are keys like any other */

		ioctl(fd, TIOCLSET, &local);
		ioctl(fd, TIOCGLTC, &saved->controls);
		ioctl(fd, TIOCSLTC, memset(&none, 0377, sizeof none));
	}
#else
	modes.sg_flags |= RAW;
#endif
	return ioctl(fd, TIOCSETN, &modes) == 0;
}

void restore_terminal(int fd, const struct terminal_modes *saved)
{
	ioctl(fd, TIOCSETN, &saved->basic);
#ifdef LPASS8
	ioctl(fd, TIOCLSET, &saved->local);
	ioctl(fd, TIOCSLTC, &saved->controls);
#endif
}

int terminal_columns(int fd, int if_unknown)
{
	struct winsize size;

	return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col : if_unknown;
}

/* The main blocks of combining marks, and of East Asian characters and emoji. */
static const struct {
	long first, last;
	int width;
} odd_widths[] = {
	{ 0x0080L, 0x009FL, -1 }, { 0x0300L, 0x036FL, 0 }, { 0x1100L, 0x115FL, 2 },
	{ 0x200BL, 0x200FL, 0 }, { 0x20D0L, 0x20FFL, 0 }, { 0x3099L, 0x309AL, 0 },
	{ 0x2E80L, 0xA4CFL, 2 }, { 0xAC00L, 0xD7A3L, 2 }, { 0xF900L, 0xFAFFL, 2 },
	{ 0xFE00L, 0xFE0FL, 0 }, { 0xFE30L, 0xFE6FL, 2 }, { 0xFF00L, 0xFF60L, 2 },
	{ 0xFFE0L, 0xFFE6L, 2 }, { 0x1F300L, 0x1FAFFL, 2 }, { 0x20000L, 0x3FFFDL, 2 },
};

int character_width(const char *text, size_t *length)
{
	int first = (unsigned char)*text, count = first >= 0360 ? 4 : first >= 0340 ? 3 : 2, i;
	long code;

	*length = 1;
	if (first < 0302 || first > 0364)
		return first >= ' ' && first < 0177 ? 1 : -1;
	for (code = first & 0177 >> count, i = 1; i < count; i++) {
		if ((text[i] & 0300) != 0200)
			return -1;
		code = code << 6 | (text[i] & 077);
	}
	*length = count;
	for (i = 0; i < COUNT(odd_widths); i++)
		if (code >= odd_widths[i].first && code <= odd_widths[i].last)
			return odd_widths[i].width;
	return 1;
}
