// What a terminal does with each byte: editing, echo, signals and line ends.
#include "tty.h"

#define INTERRUPT 3
#define QUIT 28
#define DELETE 127
#define USUAL_ERASE '\b'
#define USUAL_KILL 21

#define IS_SET(tty, flag) ((tty)->modes.sg_flags & (flag))
#define IS_LEAD(c) ((c) >= 0xC2 && (c) <= 0xF4)
#define IS_TAIL(c) (((c) & 0xC0) == 0x80)
#define SHOWS_AS_CARET(c) (((c) < ' ' && (c) != '\n' && (c) != '\t' && (c) != '\b') || (c) == DELETE)

static void discard_input(struct tty *tty) { tty->input.taken = tty->line_start = tty->input.added; }

void reset_terminal(struct tty *tty)
{
	discard_input(tty);
	tty->output.taken = tty->output.added;
	tty->after_return = false;
	tty->lead = tty->owed_tail = 0;
	tty->modes = (struct sgttyb){0, 0, USUAL_ERASE, USUAL_KILL, ECHO | CRMOD};
	tty->size = (struct winsize){0};
}

// What has been typed ahead is kept. In line mode its unfinished last line can be edited again.
void set_modes(struct tty *tty, const struct sgttyb *modes)
{
	struct ring *input = &tty->input;

	tty->modes = (struct sgttyb){0, 0, modes->sg_erase, modes->sg_kill, modes->sg_flags};
	tty->line_start = input->added;
	if (HAS_LINES(tty) && RING_ROOM(input) != 0)
		while (tty->line_start != input->taken && !IS_LINE_END(RING_AT(input, tty->line_start - 1)))
			tty->line_start--;
}

void signal_terminal(struct tty *tty, int signal)
{
	FOR_EACH_PROCESS(p)
		if (p->terminal == tty)
			send_signal(p, signal);
}

// Writers wait for room, so only echo is ever dropped.
void put_output(struct tty *tty, uchar c)
{
	if (RING_ROOM(&tty->output) < 2)
		return;
	if (c == '\n' && IS_SET(tty, CRMOD))
		RING_ADD(&tty->output, '\r');
	RING_ADD(&tty->output, c);
}

static void echo(struct tty *tty, uchar c)
{
	if (!IS_SET(tty, ECHO))
		return;
	if (SHOWS_AS_CARET(c) && !IS_SET(tty, RAW)) {
		put_output(tty, '^');
		c ^= 0x40;
	}
	put_output(tty, c);
}

static bool erase(struct tty *tty)
{
	if (tty->input.added == tty->line_start)
		return false;
	uchar c = RING_AT(&tty->input, --tty->input.added);
	while (IS_TAIL(c) && tty->input.added != tty->line_start)
		c = RING_AT(&tty->input, --tty->input.added);
	for (int columns = SHOWS_AS_CARET(c) ? 2 : 1; columns > 0; columns--) {
		echo(tty, '\b');
		echo(tty, ' ');
		echo(tty, '\b');
	}
	return true;
}

// The last place is kept for a line's end, so that a line that is too long can still be finished.
static void edit_line(struct tty *tty, uchar c)
{
	if (c == (uchar)tty->modes.sg_erase || c == DELETE) {
		erase(tty);
	} else if (c == (uchar)tty->modes.sg_kill) {
		while (erase(tty))
			continue;
	} else if (IS_LINE_END(c) || RING_ROOM(&tty->input) > 1) {
		RING_ADD(&tty->input, c);
		if (c != END_OF_FILE)
			echo(tty, c);
		if (IS_LINE_END(c))
			tty->line_start = tty->input.added;
	}
}

// While there is something to read, input is held back rather than lost.
bool accepts_input(struct tty *tty)
{
	return RING_ROOM(&tty->input) > 1 || tty->input.taken == tty->line_start;
}

static void take_key(struct tty *tty, uchar c)
{
	bool after_return = tty->after_return;

	tty->after_return = c == '\r' && IS_SET(tty, CRMOD);
	if (tty->after_return)
		c = '\n';
	else if (c == '\n' && after_return)
		return;

	if (!IS_SET(tty, RAW) && (c == INTERRUPT || c == QUIT)) {
		discard_input(tty);
		echo(tty, c);
		signal_terminal(tty, c == INTERRUPT ? SIGINT : SIGQUIT);
	} else if (HAS_LINES(tty)) {
		edit_line(tty, c);
	} else {
		RING_ADD(&tty->input, c);
		tty->line_start = tty->input.added;
		echo(tty, c);
	}
}

// Only if accepts_input. Lines keep UTF-8: cut to seven bits, it would hold ^C, ^D and other keys.
void receive(struct tty *tty, uchar c)
{
	uchar lead = tty->lead, owed_tail = tty->owed_tail;

	tty->lead = tty->owed_tail = 0;
	if (lead != 0) {
		owed_tail = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
		take_key(tty, IS_TAIL(c) ? lead : lead & 0x7F);
	}
	if (owed_tail != 0 && IS_TAIL(c)) {
		tty->owed_tail = owed_tail - 1;
		take_key(tty, c);
	} else if (HAS_LINES(tty) && IS_LEAD(c)) {
		tty->lead = c;
	} else {
		take_key(tty, IS_SET(tty, RAW) ? c : c & 0x7F);
	}
}
