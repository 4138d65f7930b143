// A terminal as processes see it: as a file, and as the centre of a session.
#include "file.h"
#include "tty.h"

#define UNBROKEN_WRITE 1024
#define PIECE 128 // bytes moved through the kernel's stack at once

struct tty ttys[FIRST_PTY + PTYS];

#define IS_UART(tty) ((tty) < ttys + UARTS)
#define MAY_READ(file) ((file)->session == (file)->tty->session)
#define IS_CONNECTED(file) ((file)->session >= (file)->tty->connected_session)

static bool is_ready(struct file *file, bool writing)
{
	struct tty *tty = file->tty;

	if (writing)
		return !IS_CONNECTED(file) || RING_ROOM(&tty->output) >= 2 * UNBROKEN_WRITE;
	if (!MAY_READ(file) || tty->input.taken != tty->line_start)
		return true;
	if (IS_UART(tty))
		current->awaited_uarts |= 1 << (tty - ttys);
	return false;
}

// Moves some input, and returns whether that ended a line.
static bool deliver_piece(struct tty *tty, struct io *io)
{
	uchar piece[PIECE];
	uint count = 0, most = MIN(io->left, sizeof piece);
	bool ended = false;

	while (!ended && tty->input.taken != tty->line_start) {
		uchar c = RING_AT(&tty->input, tty->input.taken);

		// This goes with the bytes before it, or the next read would take it for an empty line.
		if (HAS_LINES(tty) && c == END_OF_FILE) {
			ended = true;
		} else if (count < most) {
			piece[count++] = c;
			ended = HAS_LINES(tty) && c == '\n';
		} else {
			break;
		}
		tty->input.taken++;
	}
	io_deliver(io, piece, count);
	return ended;
}

static int read_terminal(struct file *file, struct io *io)
{
	struct tty *tty = file->tty;

	while (!is_ready(file, false))
		TRY(wait_on(file, &tty->readers));
	if (!MAY_READ(file))
		return 0;
	while (!deliver_piece(tty, io) && io->left != 0 && tty->input.taken != tty->line_start)
		continue;
	tty->notify(tty);
	return 0;
}

static int write_terminal(struct file *file, struct io *io)
{
	struct tty *tty = file->tty;

	while (io->left != 0) {
		while (!is_ready(file, true))
			TRY(wait_on(file, &tty->writers));
		if (!IS_CONNECTED(file))
			return -EIO;
		for (uint left = MIN(io->left, UNBROKEN_WRITE), count; left != 0; left -= count) {
			uchar piece[PIECE];

			io_fetch(io, piece, count = MIN(left, sizeof piece));
			for (uint i = 0; i < count; i++)
				put_output(tty, piece[i]);
		}
		tty->notify(tty);
		if (io->left != 0)
			TRY(take_breath());
	}
	return 0;
}

void set_size(struct tty *tty, const struct winsize *size)
{
	if (memcmp(size, &tty->size, sizeof *size) != 0)
		signal_terminal(tty, SIGWINCH);
	tty->size = *size;
}

int control_terminal(struct tty *tty, int request, user_address argument)
{
	struct sgttyb modes;
	struct winsize size;

	switch (request) {
	case TIOCGETP:
		return copy_out(argument, &tty->modes, sizeof modes);
	case TIOCSETP:
		TRY(copy_in(&modes, argument, sizeof modes));
		set_modes(tty, &modes);
		announce(&tty->readers);
		tty->notify(tty);
		return 0;
	case TIOCGWINSZ:
		return copy_out(argument, &tty->size, sizeof size);
	case TIOCSWINSZ:
		TRY(copy_in(&size, argument, sizeof size));
		set_size(tty, &size);
		return 0;
	}
	return -EINVAL;
}

// Leave to write to someone's terminal is not leave to change its modes.
static int control(struct file *file, int request, user_address argument)
{
	bool changes = request == TIOCSETP || request == TIOCSWINSZ;

	if (!IS_CONNECTED(file) || (changes && !MAY_READ(file)))
		return -EIO;
	if (changes && !IS_READABLE(file) && file->tty != current->terminal && !is_root())
		return -EPERM;
	return control_terminal(file->tty, request, argument);
}

static void close_terminal(struct file *file)
{
	if (IS_CONNECTED(file) && --file->tty->open_files == 0)
		file->tty->notify(file->tty);
}

static const struct file_kind terminal = {read_terminal, write_terminal, NULL, is_ready, control, close_terminal};

// What the last user left running is shut out, and so cannot read the next one's password.
static void start_session(struct tty *tty)
{
	FOR_EACH_PROCESS(p)
		if (p->terminal == tty)
			p->terminal = NULL;
	tty->leader = NULL;
	tty->session++;
	announce(&tty->readers);
}

void hang_up(struct tty *tty)
{
	signal_terminal(tty, SIGHUP);
	start_session(tty);
	tty->connected_session = tty->session;
	tty->open_files = 0;
	tty->was_opened = false;
	reset_terminal(tty);
	announce(&tty->writers);
}

void leave_terminal(void)
{
	if (current->terminal != NULL && current->terminal->leader == current)
		current->terminal->leader = NULL;
	current->terminal = NULL;
}

static int attach(struct file *file, struct tty *tty)
{
	file->kind = &terminal;
	file->tty = tty;
	file->session = tty->session;
	tty->open_files++;
	tty->was_opened = true;
	return 0;
}

// A process that has no controlling terminal takes the first that it opens for reading.
int open_terminal(struct file *file, uint minor)
{
	struct tty *tty = &ttys[minor];

	if (minor >= COUNT(ttys) || tty->notify == NULL)
		return -ENXIO;
	if (tty->only_user != ANY_USER && tty->only_user != current->effective.user && !is_root())
		return -EACCES;
	if (current->terminal == NULL && IS_READABLE(file)) {
		if (current->leads_session && IS_UART(tty) && tty->leader == NULL) {
			start_session(tty);
			tty->leader = current;
		}
		current->terminal = tty;
	}
	return attach(file, tty);
}

int open_own_terminal(struct file *file, uint minor)
{
	return minor != 0 || current->terminal == NULL ? -ENXIO : attach(file, current->terminal);
}
