// The line discipline, by way of pseudo-terminals.
#include "check.h"
#include <sgtty.h>

static int master, slave;
static volatile int caught;

static void note(int number) { caught = number; }
static void type(const char *keys) { IS(write(master, keys, strlen(keys)), strlen(keys)); }

static void connect(int flags)
{
	struct sgttyb modes;

	IS(setsid(), getpid());
	FAILS(open("/dev/tty", O_RDWR), ENXIO);
	master = open("/dev/ptyp3", O_RDWR);
	slave = open("/dev/ttyp3", O_RDWR);
	signal(SIGHUP, note);
	OK(gtty(slave, &modes));
	TRUE(modes.sg_flags == (ECHO | CRMOD) && modes.sg_erase == 8 && modes.sg_kill == 21);
	modes.sg_flags = flags;
	OK(stty(slave, &modes));
}

static void typing(void)
{
	static const struct { int flags; const char *keys, *echo, *first, *second; } rows[] = {
		{ECHO | CRMOD, "one\r\ntwo\n", "one\r\ntwo\r\n", "one\n", "two\n"},
		{ECHO | CRMOD, "ab\b\177\177c\r", "ab\b \b\b \bc\r\n", "c\n"},
		{ECHO | CRMOD, "a\1\25b\r", "a^A\b \b\b \b\b \bb\r\n", "b\n"},
		{ECHO | CRMOD, "ab\4\4", "ab", "ab", ""},
		{ECHO, "\341\r\n", "a^M\n", "a\r\n"},
		{ECHO, "\303\234\342\202\254\b\n", "\303\234\342\202\254\b \b\n", "\303\234\n"},
		{CRMOD, "secret\r", NULL, "secret\n"},
		{CBREAK | CRMOD, "a\b\4\r", NULL, "a\b\4\n"},
		{RAW, "\3\341\r", NULL, "\3\341\r"},
		{RAW | ECHO | CRMOD, "a\r", "a\r\n", "a\n"},
	};

	for (int i = 0; i < sizeof rows / sizeof *rows; i++) {
		connect(rows[i].flags);
		type(rows[i].keys);
		fcntl(master, F_SETFL, O_NONBLOCK);
		IS(rows[i].echo == NULL ? read(master, &errno, 1) < 0 : reads(master, rows[i].echo), 1);
		IS(reads(slave, rows[i].first) ? i : -1, i);
		TRUE(rows[i].second == NULL || reads(slave, rows[i].second));
		close(slave);
		close(master);
	}
}

static void type_ahead_outlasts_modes(void)
{
	struct sgttyb modes = {0, 0, '#', '@', CBREAK};
	char c;

	connect(0);
	type("ab");
	stty(slave, &modes);
	TRUE(read(slave, &c, 1) == 1 && c == 'a');
	type("cd");
	modes.sg_flags = 0;
	stty(slave, &modes);
	type("#\n");
	TRUE(reads(slave, "bc\n"));
	FAILS(ioctl(slave, 99, NULL), EINVAL);
	FAILS(stty(slave, KERNEL), EFAULT);
	FAILS(lseek(slave, 0, SEEK_SET), ESPIPE);
}

static void long_input(void)
{
	static char line[6000];
	pid_t typist;

	connect(0);
	memset(line, 'x', sizeof line - 1);
	type(line);
	type("\n");
	IS(read(slave, line, sizeof line), 4096);
	IS(line[4095], '\n');
	// Lines that come faster than they are read are not lost.
	SPAWN(typist, for (int i = 0; i < 1000; i++) type("123456789\n"))
	nap(30);
	for (int i = 0; i < 1000; i++)
		TRUE(reads(slave, "123456789\n"));
}

static void long_output(void)
{
	static char text[10000];
	int total = 0, count;
	pid_t writer;

	connect(CRMOD);
	memset(text, '\n', sizeof text);
	SPAWN(writer, IS(write(slave, text, sizeof text), sizeof text))
	close(slave);
	while ((count = read(master, text, 999)) > 0)
		total += count;
	IS(total, 2 * sizeof text);
	IS(count, 0);
}

static void keys_that_signal(void)
{
	struct winsize size = {24, 80}, got;
	pid_t member, outsider;

	connect(ECHO);
	SPAWN(member, pause())
	SPAWN(outsider, setsid(); nap(20))
	nap(5);
	signal(SIGINT, note);
	signal(SIGQUIT, note);
	signal(SIGWINCH, note);
	type("lost\n\3kept\n");
	IS(caught, SIGINT);
	TRUE(reads(open("/dev/tty", O_RDONLY), "kept\n") && reads(master, "lost\n^Ckept\n"));
	type("\34");
	IS(caught, SIGQUIT);
	IS(status_of(member), SIGINT);
	OK(status_of(outsider));
	OK(ioctl(master, TIOCSWINSZ, &size));
	IS(caught, SIGWINCH);
	caught = 0;
	OK(ioctl(slave, TIOCSWINSZ, &size));
	TRUE(caught == 0 && ioctl(slave, TIOCGWINSZ, &got) == 0 && got.ws_col == 80);
}

static void hanging_up(void)
{
	FAILS(open("/dev/ttyp3", O_RDWR), ENXIO);
	connect(0);
	FAILS(open("/dev/ptyp3", O_RDWR), EBUSY);
	close(master);
	IS(caught, SIGHUP);
	int old = slave;
	connect(0);
	type("new\n");
	TRUE(reads(old, ""));
	FAILS(write(old, "x", 1), EIO);
	TRUE(reads(slave, "new\n"));
}

static void a_new_session_silences_the_last(void)
{
	struct sgttyb modes;
	int old = open("/dev/tty2", O_RDWR);

	CHILD_ENDS(0, setsid(); open("/dev/tty2", O_RDWR));
	TRUE(reads(old, ""));
	OK(gtty(old, &modes));
	FAILS(stty(old, &modes), EIO);
	IS(write(old, "x", 1), 1);
}

static void a_pair_is_its_takers(void)
{
	int ready[2];
	pid_t taker;

	pipe(ready);
	SPAWN(taker, become(GUEST, GUESTS); connect(0); write(ready[1], "", 1); nap(10))
	read(ready[0], &errno, 1);
	CHILD_ENDS(0, become(1, 1); FAILS(open("/dev/ttyp3", O_RDWR), EACCES));
	OK(status_of(taker));
}

void (*const tests[])(void) = {
	typing, type_ahead_outlasts_modes, long_input, long_output, keys_that_signal, hanging_up,
	a_new_session_silences_the_last, a_pair_is_its_takers, NULL,
};
