// The master side of a pseudo-terminal, where a process plays the part of the UART and the typist.
#include "file.h"
#include "tty.h"

#define BURST 1024 // bytes typed without giving others a turn

// Whoever waits on each master, for either direction.
static struct queue masters[PTYS];

#define MASTERS_OF(tty) (&masters[(tty) - ttys - FIRST_PTY])
#define SLAVE_HAS_GONE(tty) ((tty)->was_opened && (tty)->open_files == 0)

static void notify_master(struct tty *tty) { announce(MASTERS_OF(tty)); }

static bool is_ready(struct file *file, bool writing)
{
	struct tty *tty = file->tty;

	return SLAVE_HAS_GONE(tty) || (writing ? accepts_input(tty) : RING_HELD(&tty->output) != 0);
}

static int read_master(struct file *file, struct io *io)
{
	struct tty *tty = file->tty;
	struct ring *output = &tty->output;

	while (!is_ready(file, false))
		TRY(wait_on(file, MASTERS_OF(tty)));
	while (io->left != 0 && RING_HELD(output) != 0) {
		uint part = MIN(MIN(io->left, RING_HELD(output)), RING_SIZE - output->taken % RING_SIZE);

		io_deliver(io, &RING_AT(output, output->taken), part);
		output->taken += part;
	}
	announce(&tty->writers);
	return 0;
}

static int write_master(struct file *file, struct io *io)
{
	struct tty *tty = file->tty;

	while (io->left != 0) {
		while (!is_ready(file, true))
			TRY(wait_on(file, MASTERS_OF(tty)));
		if (!accepts_input(tty))
			return -EIO;
		for (int count = MIN(io->left, BURST); count > 0 && accepts_input(tty); count--) {
			uchar c;

			io_fetch(io, &c, 1);
			receive(tty, c);
		}
		announce(&tty->readers);
		notify_master(tty);
		if (io->left != 0)
			TRY(take_breath());
	}
	return 0;
}

static int control(struct file *file, int request, user_address argument)
{
	return control_terminal(file->tty, request, argument);
}

static void close_master(struct file *file)
{
	struct tty *tty = file->tty;

	hang_up(tty);
	tty->notify = NULL;
	release_page(tty->input.bytes);
	release_page(tty->output.bytes);
}

static const struct file_kind master = {read_master, write_master, NULL, is_ready, control, close_master};

// Anyone may take a pair that is free, and then no other user can open its slave.
int open_pty_master(struct file *file, uint minor)
{
	if (minor >= PTYS)
		return -ENXIO;
	struct tty *tty = &ttys[FIRST_PTY + minor];
	if (tty->notify != NULL)
		return -EBUSY;
	if (!has_room(2, FOR_GROWTH))
		return -ENOMEM;
	tty->input.bytes = take_page();
	tty->output.bytes = take_page();
	tty->only_user = is_root() ? ANY_USER : current->effective.user;
	tty->notify = notify_master;
	reset_terminal(tty);
	file->kind = &master;
	file->tty = tty;
	return 0;
}
