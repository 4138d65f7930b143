/* Keys come from a queue, which . and @ fill, or else from the terminal. */
#include "vi.h"
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

#define SEQUENCE_WAIT 50000L /* microseconds; after that, an escape was typed alone */
#define MOST_QUEUED 16000

struct string recorded_keys;

static struct string queue; /* last key first */
static unsigned char ahead[16];
static int ahead_count;

void beep(void) { edit_fail(""); }
void drop_queued_keys(void) { string_cut(&queue, 0); }

void queue_keys(const char *keys, size_t count)
{
	if (queue.length > MOST_QUEUED)
		edit_fail("Too many keys are waiting");
	while (count > 0)
		string_add_char(&queue, keys[--count]);
}

static int is_typed_within(long microseconds)
{
	struct timeval patience;
	fd_set readable;

	patience.tv_sec = 0;
	patience.tv_usec = microseconds;
	FD_ZERO(&readable);
	FD_SET(STDIN_FILENO, &readable);
	return select(STDIN_FILENO + 1, &readable, NULL, NULL, &patience) > 0;
}

static int read_ahead(void)
{
	int count = read(STDIN_FILENO, ahead + ahead_count, 1);

	if (count == 0 || (count < 0 && errno != EINTR))
		is_hung_up = 1;
	ahead_count += count > 0;
	return count > 0;
}

/* The screen is drawn only when no key waits, so pasting is quick. */
static int take_byte(void)
{
	int byte;

	while (ahead_count == 0) {
		if (is_interrupted) {
			is_interrupted = 0;
			return CONTROL('c');
		}
		check_signals();
		if (!is_typed_within(0L))
			draw_screen();
		read_ahead();
	}
	byte = *ahead;
	memmove(ahead, ahead + 1, --ahead_count);
	return byte;
}

static int peek_byte(int index)
{
	return index < ahead_count || (is_typed_within(SEQUENCE_WAIT) && read_ahead()) ? ahead[index] : EOF;
}

/* After an escape: [ and a letter, or [, a number and ~. Returns 0 for a key that means nothing here. */
static int read_sequence(void)
{
	static const char letters[] = "ABCDHF", letter_keys[] = "kjlh0$";
	static const char numbered_keys[] = {0, '0', 'i', 'x', '$', CONTROL('b'), CONTROL('f'), '0', '$'};
	int number = 0, c;

	if (peek_byte(0) != '[' || peek_byte(1) == '[' || peek_byte(1) == EOF)
		return ESCAPE;
	for (take_byte(); c = take_byte(), isdigit(c) || c == ';';)
		number = number < 100 && c != ';' ? number * 10 + (c - '0') : 100;
	if (c == '~')
		return number > 0 && number < COUNT(numbered_keys) ? KEY(numbered_keys[number]) : 0;
	return c != '\0' && strchr(letters, c) != NULL ? KEY(letter_keys[strchr(letters, c) - letters]) : 0;
}

/* A register that runs itself can be stopped by ^C. */
static int take_queued(void)
{
	static unsigned char taken;

	if (++taken == 0 && !is_hung_up && isatty(STDIN_FILENO) && is_typed_within(0L)) {
		ahead_count -= ahead_count == COUNT(ahead);
		if (read_ahead() && ahead[ahead_count - 1] == CONTROL('c')) {
			drop_queued_keys();
			return take_byte();
		}
	}
	check_signals();
	return (unsigned char)queue.text[--queue.length];
}

int read_key(void)
{
	int key;

	if (queue.length > 0)
		key = take_queued();
	else
		while ((key = take_byte()) == ESCAPE && (key = read_sequence()) == 0)
			continue;
	string_add_char(&recorded_keys, key & 0xff);
	return key;
}

const char *read_character(void)
{
	static char bytes[5];
	int key = read_key(), length = key >= 0360 ? 4 : key >= 0340 ? 3 : key >= 0300 ? 2 : 1, i;

	if (key == ESCAPE || key == CONTROL('c') || key >= KEY(0))
		beep();
	if (key == CONTROL('v'))
		*bytes = (key = read_key()) == '\n' ? '\r' : key;
	else
		*bytes = key == '\r' ? '\n' : key;
	for (i = 1; i < length; i++)
		bytes[i] = read_key();
	bytes[length] = '\0';
	return bytes;
}

const char *read_prompted(int prompt)
{
	static struct string line;
	int key;

	string_cut(&line, 0);
	string_add_char(&line, prompt);
	set_prompt(&line);
	while (line.length > 0 && (key = read_key()) != '\r' && key != '\n') {
		if (key == ESCAPE || key == CONTROL('c')) {
			line.length = 0;
		} else if (key == '\b' || key == RUBOUT || key == CONTROL('u')) {
			while ((line.text[line.length - 1] & 0xc0) == 0x80)
				line.length--;
			string_cut(&line, key == CONTROL('u') ? 1 : line.length - 1);
		} else if (key == CONTROL('w')) {
			string_cut(&line, start_of_word(&line, line.length, 1));
		} else if (key < KEY(0)) {
			if (key == CONTROL('v') && (key = read_key()) == '\n')
				key = '\r';
			string_add_char(&line, key);
		}
	}
	set_prompt(NULL);
	return line.length > 0 ? line.text + 1 : NULL;
}
