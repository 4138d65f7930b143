// The four serial lines.
//
// The modem signals mean this: the carrier drops when a caller hangs up; a ring on the console is
// the power button; RTS is on while a process waits for input; and a change of DSR says that the
// scratch register has the terminal's size to give.
#include "file.h"
#include "tty.h"

enum { DATA, ENABLES, CAUSE, FIFO_CONTROL = CAUSE, FORMAT, MODEM_CONTROL, LINE_STATUS, MODEM_STATUS, SCRATCH };
enum { DIVISOR_LOW, DIVISOR_HIGH };

enum { ON_INPUT = 0x01, ON_ROOM = 0x02, ON_MODEM = 0x08 };		 // ENABLES
enum { EIGHT_BITS = 0x03, SHOW_DIVISOR = 0x80 };			 // FORMAT
enum { DTR = 0x01, RTS = 0x02, OUT2 = 0x08 };				 // MODEM_CONTROL
enum { HAS_INPUT = 0x01, HAS_ROOM = 0x20 };				 // LINE_STATUS
enum { RESIZED = 2, RING = 4, CARRIER_CHANGED = 8, CARRIER = 0x80 };	 // MODEM_STATUS
#define NO_CAUSE 0x01
#define USE_FIFOS 0x01
#define SIZE_MARK ('W' | 'S' << 8)
#define FIFO_SIZE 16
#define DIVISOR_FOR_9600 12

static struct uart {
	volatile uchar *registers;
	uchar enables;
	int readers; // asleep
} uarts[UARTS] = {
	{(uchar *)0xFFFFFF00},
	{(uchar *)0xFFFFFF08},
	{(uchar *)0xFFFFFF30},
	{(uchar *)0xFFFFFF38},
};

// Sends what it can, and asks for the interrupts that there is now a use for.
static void drive(struct tty *tty)
{
	struct uart *uart = &uarts[tty - ttys];
	volatile uchar *registers = uart->registers;
	struct ring *output = &tty->output;

	while (RING_HELD(output) != 0 && registers[LINE_STATUS] & HAS_ROOM)
		for (uint count = MIN(RING_HELD(output), FIFO_SIZE); count != 0; count--)
			registers[DATA] = RING_TAKE(output);
	uchar wanted = ON_MODEM | (accepts_input(tty) ? ON_INPUT : 0) | (RING_HELD(output) != 0 ? ON_ROOM : 0);
	if (wanted != uart->enables)
		registers[ENABLES] = uart->enables = wanted;
}

void start_uarts(void)
{
	for (int i = 0; i < UARTS; i++) {
		volatile uchar *registers = uarts[i].registers;
		struct tty *tty = &ttys[i];

		registers[FORMAT] = SHOW_DIVISOR;
		registers[DIVISOR_LOW] = DIVISOR_FOR_9600;
		registers[DIVISOR_HIGH] = 0;
		registers[FORMAT] = EIGHT_BITS;
		registers[FIFO_CONTROL] = USE_FIFOS;
		registers[MODEM_CONTROL] = DTR | OUT2;
		tty->input.bytes = carve(RING_SIZE);
		tty->output.bytes = carve(RING_SIZE);
		tty->only_user = ANY_USER;
		tty->notify = drive;
		reset_terminal(tty);
		drive(tty);
	}
}

static void drain(struct tty *tty)
{
	while (RING_HELD(&tty->output) != 0)
		drive(tty);
}

void stop_uarts(void)
{
	for (int i = 0; i < UARTS; i++) {
		drain(&ttys[i]);
		uarts[i].registers[ENABLES] = 0;
	}
}

// For the kernel's own messages, whatever the console's modes.
void put_on_console(char c)
{
	drain(ttys);
	if (c == '\n')
		RING_ADD(&ttys->output, '\r');
	RING_ADD(&ttys->output, c);
	drain(ttys);
}

static uint read_scratch_pair(volatile uchar *registers)
{
	uint low = registers[SCRATCH];

	return low | registers[SCRATCH] << 8;
}

// A real chip repeats one byte, and so never gives the mark.
static void take_size(struct tty *tty, volatile uchar *registers)
{
	struct winsize size = {0};

	if (read_scratch_pair(registers) != SIZE_MARK)
		return;
	size.ws_row = read_scratch_pair(registers);
	size.ws_col = read_scratch_pair(registers);
	set_size(tty, &size);
}

static void serve(int number)
{
	volatile uchar *registers = uarts[number].registers;
	struct tty *tty = &ttys[number];

	if (registers[CAUSE] & NO_CAUSE)
		return;
	uint modem = registers[MODEM_STATUS];
	if (modem & RING && number == 0)
		power_button_pressed = true;
	if ((modem & (CARRIER_CHANGED | CARRIER)) == CARRIER_CHANGED)
		hang_up(tty);
	if (modem & RESIZED)
		take_size(tty, registers);
	// Endless input that is never queued, such as erasures, must not hold the kernel here.
	for (int count = 0; count < FIFO_SIZE && accepts_input(tty) && registers[LINE_STATUS] & HAS_INPUT; count++)
		receive(tty, registers[DATA]);
	drive(tty);
	if (tty->input.taken != tty->line_start) {
		wake_urgently(&tty->readers);
		wake_urgently(&selectors);
	}
	announce(&tty->writers);
}

void serve_uarts(uint lines)
{
	for (int number = 0; number < UARTS; number++)
		if (lines & (number % 2 == 0 ? EVEN_UART_LINE : ODD_UART_LINE))
			serve(number);
}

// A process that waits for input from these UARTs has gone to sleep (1), or woken (-1).
void count_readers(uint mask, int change)
{
	for (struct uart *uart = uarts; mask != 0; uart++, mask >>= 1)
		if (mask & 1)
			uart->registers[MODEM_CONTROL] = DTR | OUT2 | ((uart->readers += change) != 0 ? RTS : 0);
}
