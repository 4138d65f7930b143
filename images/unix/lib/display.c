#include "display.h"
#include "terminal.h"
#include <stdlib.h>
#include <sys/ioctl.h>

#define LARGEST 500

static struct terminal_modes usual_modes;
static int keyboard = -1;

static int dimension(int measured, const char *variable, int least, int usual)
{
	const char *value = getenv(variable);

	if (measured <= 0)
		measured = value != NULL && atoi(value) > 0 ? atoi(value) : usual;
	return measured < least ? least : measured > LARGEST ? LARGEST : measured;
}

void measure_display(int fd, int *rows, int *columns)
{
	struct winsize size;

	if (ioctl(fd, TIOCGWINSZ, &size) < 0)
		size.ws_row = size.ws_col = 0;
	*rows = dimension(size.ws_row, "LINES", 2, 24);
	*columns = dimension(size.ws_col, "COLUMNS", 12, 80);
}

int take_keyboard(int fd)
{
	if (keyboard < 0 && read_keys_singly(fd, &usual_modes))
		keyboard = fd;
	return keyboard >= 0;
}

void release_keyboard(void)
{
	if (keyboard < 0)
		return;
	restore_terminal(keyboard, &usual_modes);
	keyboard = -1;
}
