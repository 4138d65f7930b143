#include "modes.h"
#include <string.h>
#include <sys/stat.h>

#define ALL_BITS 07777

static int index_of(const char *letters, int c)
{
	const char *found = c == '\0' ? NULL : strchr(letters, c);

	return found == NULL ? -1 : (int)(found - letters);
}

static int octal_mode(const char *text)
{
	unsigned mode = 0;
	int digit;

	for (; *text != '\0'; text++)
		if ((digit = index_of("01234567", *text)) < 0 || (mode = mode * 8 + digit) > ALL_BITS)
			return -1;
	return mode;
}

/* Reads what follows an operator, and gives those bits for every class of user. */
static unsigned permissions(const char **text, unsigned mode)
{
	static const unsigned letter_bits[] = {0444, 0222, 0111, 06000, 01000, 0111};
	unsigned bits = 0;
	int i = index_of("ogu", **text);

	if (i >= 0) {
		++*text;
		return (mode >> 3 * i & 7) * 0111;
	}
	for (; (i = index_of("rwxstX", **text)) >= 0; ++*text)
		if (**text != 'X' || S_ISDIR(mode) || (mode & 0111) != 0)
			bits |= letter_bits[i];
	return bits;
}

int apply_mode(const char *text, unsigned mode, unsigned mask)
{
	static const unsigned class_bits[] = {04700, 02070, 01007, ALL_BITS};

	if (index_of("01234567", *text) >= 0)
		return octal_mode(text);
	do {
		unsigned who = 0;
		int i;

		for (; (i = index_of("ugoa", *text)) >= 0; text++)
			who |= class_bits[i];
		if (index_of("+-=", *text) < 0)
			return -1;
		while (index_of("+-=", *text) >= 0) {
			int operation = *text++;
			unsigned bits = permissions(&text, mode) & (who != 0 ? who : ~mask);

			if (operation == '=')
				mode &= ~(who != 0 ? who : ALL_BITS);
			mode = operation == '-' ? mode & ~bits : mode | bits;
		}
	} while (*text++ == ',');
	return text[-1] == '\0' ? (int)(mode & ALL_BITS) : -1;
}

unsigned current_umask(void)
{
	unsigned mask = umask(0);

	umask(mask);
	return mask;
}

const char *mode_text(unsigned mode)
{
	static char text[11];
	int i;

	text[0] = "?pc?d?b?-?l?s???"[mode >> 12 & 017];
	for (i = 0; i < 9; i++)
		text[1 + i] = mode & 0400 >> i ? "rwx"[i % 3] : '-';
	for (i = 0; i < 3; i++)
		if (mode & S_ISUID >> i)
			text[3 + 3 * i] = (text[3 + 3 * i] == 'x' ? "sst" : "SST")[i];
	return text;
}
