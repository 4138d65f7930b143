/* od: dump files in octal and other forms. Both machines put a word's low byte first. */
#include "lines.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct format {
	int letter, size, width, shows_text;
};

static struct format *formats;
static size_t format_count, format_capacity;
static int radix = 'o', line_size = 16, shows_repeats;
static int line_width; /* of the widest format, to which the others are padded */

/* Digits in the largest number of 1, 2, 4 and 8 bytes. */
static const struct {
	char letter, widths[4];
} kinds[] = {
	{'a', {3}}, {'c', {3}}, {'d', {4, 6, 11, 20}}, {'o', {3, 6, 11, 22}}, {'u', {3, 5, 10, 20}}, {'x', {2, 4, 8, 16}},
};

static const char *const shorthands[] = {"aa", "bo1", "cc", "du2", "hx2", "id4", "ld4", "oo2", "sd2", "xx2"};

static void add_formats(const char *list)
{
	static const char sizes[] = "1248CSIL";
	const char *p = list, *size;

	while (*p != '\0') {
		struct format format;
		int kind = 0, scale = 0;

		while (kinds[kind].letter != *p)
			if (++kind == COUNT(kinds))
				die("%s: unknown type", list);
		format.letter = *p++;
		if (format.letter != 'a' && format.letter != 'c') {
			scale = 2;
			if (*p != '\0' && (size = strchr(sizes, *p)) != NULL)
				scale = *p++ == 'L' ? 2 : (size - sizes) % 4;
		}
		format.size = 1 << scale;
		format.width = kinds[kind].widths[scale];
		p += format.shows_text = *p == 'z';
		formats = make_room(formats, format_count, &format_capacity, sizeof *formats);
		formats[format_count++] = format;
	}
}

static void spell_character(int c, int letter, char *text)
{
	static const char names[] = "nulsohstxetxeotenqackbel bs ht nl vt ff cr so sidledc1dc2dc3dc4naksynetbcan emsubesc fs gs rs us sp";

	if (letter == 'a' && ((c &= 127) <= ' ' || c == 127))
		sprintf(text, "%.3s", c == 127 ? "del" : names + 3 * c);
	else if (c == '\0' || (c >= '\a' && c <= '\r'))
		sprintf(text, "\\%c", c == '\0' ? '0' : "abtnvfr"[c - '\a']);
	else
		sprintf(text, isprint(c) ? "%c" : "%03o", c);
}

/* By long division of the bytes, since eight of them fit no type. Digits end at `end`. */
static char *spell_number(const unsigned char *bytes, const struct format *format, char *end)
{
	unsigned base = format->letter == 'o' ? 8 : format->letter == 'x' ? 16 : 10, carry = 1;
	int is_negative = format->letter == 'd' && bytes[format->size - 1] & 0x80, size = format->size, i;
	unsigned char value[8];
	char *p = end;

	for (i = 0; i < size; i++, carry >>= 8) {
		carry += bytes[i] ^ 0xff;
		value[i] = is_negative ? carry : bytes[i];
	}
	*p = '\0';
	do {
		for (carry = 0, i = size; --i >= 0; carry %= base) {
			carry = carry << 8 | value[i];
			value[i] = carry / base;
		}
		*--p = "0123456789abcdef"[carry];
		while (size > 0 && value[size - 1] == 0)
			size--;
	} while (size > 0 || (base != 10 && end - p < format->width));
	if (is_negative)
		*--p = '-';
	return p;
}

static void show_blanks(int count)
{
	while (count-- > 0)
		putchar(' ');
}

static void show_fields(const struct format *format, const unsigned char *bytes, int length)
{
	int fields = line_size / format->size, column = 0, i;

	for (i = 0; i * format->size < length; i++) {
		int end = line_width - (int)((long)line_width * (fields - i - 1) / fields);
		char room[24], *text = room;

		if (format->letter == 'a' || format->letter == 'c')
			spell_character(bytes[i], format->letter, room);
		else
			text = spell_number(bytes + i * format->size, format, room + sizeof room - 1);
		show_blanks(end - column - (int)strlen(text));
		fputs(text, stdout);
		column = end;
	}
	if (format->shows_text) {
		show_blanks(line_width - column);
		fputs("  >", stdout);
		for (i = 0; i < length; i++)
			putchar(isprint(bytes[i]) ? bytes[i] : '.');
		putchar('<');
	}
	putchar('\n');
}

static int show_offset(long offset)
{
	return radix == 'n' ? 0 : printf(radix == 'o' ? "%07lo" : radix == 'd' ? "%07ld" : "%06lx", offset);
}

/* The files are one stream. Takes up to `count` bytes; with no `bytes`, skips them. */
static long take(unsigned char *bytes, long count)
{
	static FILE *file;
	static int next;
	long taken = 0;

	while (taken < count && (file != NULL || next < operand_count)) {
		int c;

		if (file == NULL) {
			file = open_input(operands[next++]);
		} else if ((c = getc(file)) == EOF) {
			close_input(file, operands[next - 1]);
			file = NULL;
		} else if (taken++, bytes != NULL) {
			*bytes++ = c;
		}
	}
	return taken;
}

static void dump(long offset, long left)
{
	unsigned char *line = allocate(line_size), *previous = allocate(line_size);
	long repeats = -1;
	int length, indent;
	size_t i;

	for (; (length = (int)take(line, left < line_size ? left : line_size)) > 0; offset += length, left -= length) {
		if (!shows_repeats && repeats >= 0 && length == line_size && memcmp(line, previous, length) == 0) {
			if (repeats++ == 0)
				puts("*");
			continue;
		}
		repeats = 0;
		memcpy(previous, line, length);
		memset(line + length, 0, line_size - length);
		indent = show_offset(offset);
		for (i = 0; i < format_count; i++) {
			show_blanks(i == 0 ? 0 : indent);
			show_fields(&formats[i], line, length);
		}
	}
	if (show_offset(offset) > 0)
		putchar('\n');
}

int main(int argc, char **argv)
{
	long skipped = 0, most = LONG_MAX;
	int option, i;

	start_command("od", argv, "[-abcdosvx] [-A doxn] [-j skip] [-N bytes] [-t type] [-w bytes] [file...]");
	while ((option = next_option("A:N:abcdhij:lost:vw:x", "address-radix=A read-bytes=N skip-bytes=j format=t "
	                                                      "output-duplicates=v width=w")) != 0) {
		switch (option) {
		case 'A':
			if ((radix = *option_value) == '\0' || strchr("doxn", radix) == NULL)
				usage();
			break;
		case 'N': most = size_or_die(option_value, 0); break;
		case 'j': skipped = size_or_die(option_value, 0); break;
		case 't': add_formats(option_value); break;
		case 'v': shows_repeats = 1; break;
		case 'w': line_size = (int)number_or_die(option_value, 1, 4096); break;
		default:
			for (i = 0; *shorthands[i] != option;)
				i++;
			add_formats(shorthands[i] + 1);
		}
	}
	if (format_count == 0)
		add_formats("o2");
	for (i = 0; i < (int)format_count; i++) {
		int width = (formats[i].width + 1) * (line_size / formats[i].size);

		if (line_size % formats[i].size != 0)
			die("a line of %d bytes does not hold whole numbers", line_size);
		if (width > line_width)
			line_width = width;
	}
	if (operand_count == 0)
		operands[operand_count++] = "-";
	if (take(NULL, skipped) < skipped)
		die("cannot skip past the end of the input");
	dump(skipped, most);
	return finish();
}
