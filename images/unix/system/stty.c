/* stty: show or set the modes of the terminal that is the standard input. */
#include "command.h"
#include <ctype.h>
#include <string.h>
#include <sys/ioctl.h>

static struct sgttyb modes;
static struct winsize size;

/* What each word turns on and off. With a dash, it does the opposite. The first few are shown. */
static const struct {
	const char *name;
	int on, off;
} switches[] = {
	{"raw", RAW, 0}, {"cbreak", CBREAK, 0}, {"echo", ECHO, 0}, {"nl", 0, CRMOD},
	{"cooked", 0, RAW}, {"icanon", 0, CBREAK}, {"crmod", CRMOD, 0}, {"icrnl", CRMOD, 0}, {"onlcr", CRMOD, 0},
};
#define SHOWN 4

static void show_key(const char *name, int key)
{
	key &= 0377;
	if (key == 0377)
		printf("%s = <undef>; ", name);
	else
		printf(iscntrl(key) ? "%s = ^%c; " : "%s = %c; ", name, iscntrl(key) ? key ^ 0100 : key);
}

static void show_modes(void)
{
	int i;

	show_key("erase", modes.sg_erase);
	show_key("kill", modes.sg_kill);
	printf("rows %u; columns %u;\n", size.ws_row, size.ws_col);
	for (i = 0; i < SHOWN; i++) {
		int is_on = (modes.sg_flags & (switches[i].on | switches[i].off)) == switches[i].on;

		printf("%s%s%c", is_on ? "" : "-", switches[i].name, i + 1 < SHOWN ? ' ' : '\n');
	}
}

static int read_key(const char *text)
{
	if (strcmp(text, "undef") == 0 || strcmp(text, "^-") == 0 || *text == '\0')
		return -1;
	if (strlen(text) == 2 && *text == '^')
		return toupper((unsigned char)text[1]) ^ 0100;
	if (strlen(text) != 1)
		die("%s: a key is one character, or like ^H", text);
	return *text;
}

static int set_switch(const char *word)
{
	int is_negated = *word == '-', i;

	for (i = 0; i < COUNT(switches); i++)
		if (strcmp(switches[i].name, word + is_negated) == 0) {
			modes.sg_flags |= is_negated ? switches[i].off : switches[i].on;
			modes.sg_flags &= ~(is_negated ? switches[i].on : switches[i].off);
			return 1;
		}
	return 0;
}

static int set_saved(const char *word)
{
	unsigned flags, erase, kill;
	char extra;

	if (sscanf(word, "%x:%x:%x%c", &flags, &erase, &kill, &extra) != 3)
		return 0;
	modes.sg_flags = flags;
	modes.sg_erase = erase;
	modes.sg_kill = kill;
	return 1;
}

static int set_value(const char *word, const char *value)
{
	if (strcmp(word, "erase") == 0)
		modes.sg_erase = read_key(value);
	else if (strcmp(word, "kill") == 0)
		modes.sg_kill = read_key(value);
	else if (strcmp(word, "rows") == 0)
		size.ws_row = number_or_die(value, 0, 9999);
	else if (strcmp(word, "cols") == 0 || strcmp(word, "columns") == 0)
		size.ws_col = number_or_die(value, 0, 9999);
	else
		return 0;
	return 1;
}

static void obey(const char *word)
{
	if (strcmp(word, "sane") == 0)
		modes.sg_flags = (modes.sg_flags | ECHO | CRMOD) & ~(RAW | CBREAK);
	if (strcmp(word, "sane") == 0 || strcmp(word, "ek") == 0) {
		modes.sg_erase = '\b';
		modes.sg_kill = 'U' ^ 0100;
	} else if (strcmp(word, "size") == 0) {
		printf("%u %u\n", size.ws_row, size.ws_col);
	} else if (strcmp(word, "-g") == 0) {
		printf("%x:%x:%x\n", modes.sg_flags, modes.sg_erase & 0377, modes.sg_kill & 0377);
	} else if (strcmp(word, "-a") == 0 || strcmp(word, "all") == 0) {
		show_modes();
	} else if (!set_switch(word) && !set_saved(word)) {
		die("%s: unknown setting, or one that lacks its value", word);
	}
}

int main(int argc, char **argv)
{
	struct winsize old_size;
	char **word;

	start_command("stty", argv, "[-a | -g | size | setting...]");
	if (argc == 2 && strcmp(argv[1], "--help") == 0)
		next_option("", NULL);
	if (ioctl(0, TIOCGETP, &modes) < 0)
		die_about("standard input");
	ioctl(0, TIOCGWINSZ, &size);
	old_size = size;
	if (argc < 2)
		show_modes();
	for (word = argv + 1; word < argv + argc; word++) {
		if (word[1] != NULL && set_value(word[0], word[1]))
			word++;
		else
			obey(*word);
	}
	if (ioctl(0, TIOCSETN, &modes) < 0 || (memcmp(&old_size, &size, sizeof size) != 0 && ioctl(0, TIOCSWINSZ, &size) < 0))
		die_about("standard input");
	return finish();
}
