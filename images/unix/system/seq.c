/* seq: print a run of numbers. They are kept as multiples of their last decimal place, so they are exact. */
#include "command.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int places_of(const char *text) { return strchr(text, '.') == NULL ? 0 : (int)strlen(strchr(text, '.') + 1); }

static long scaled(const char *text, int places)
{
	const char *next = text + (*text == '-' || *text == '+');
	int zeros = places - places_of(text), has_point = 0;
	long value = 0;

	while (*next != '\0' || zeros-- > 0) {
		int digit = *next == '\0' ? '0' : (unsigned char)*next++;

		if (digit == '.' && !has_point++)
			continue;
		if (!isdigit(digit) || strpbrk(text, "0123456789") == NULL)
			die("%s: not a number", text);
		if (value > (LONG_MAX - (digit - '0')) / 10)
			die("%s: has too many digits", text);
		value = value * 10 + (digit - '0');
	}
	return *text == '-' ? -value : value;
}

/* `places` are in the value, and `shown` of them in the text. */
static const char *text_of(long value, int places, int shown, int width)
{
	static char text[64];
	int is_negative = value < 0, digits = width - is_negative - (shown > 0) + places - shown;
	char *point = text + sprintf(text, is_negative ? "-%0*ld" : "%0*ld", digits > places ? digits : places + 1, labs(value)) - places;

	memmove(point + 1, point, shown);
	*point = '.';
	point[shown + (shown > 0)] = '\0';
	return text;
}

static int larger(int a, int b) { return a > b ? a : b; }

/* A negative number is no option. */
static char **find_numbers(char **argv)
{
	for (; *argv != NULL; argv++) {
		if (**argv != '-' || isdigit((unsigned char)(*argv)[1]) || (*argv)[1] == '.')
			break;
		if ((strcmp(*argv, "-s") == 0 || strcmp(*argv, "-ws") == 0 || strcmp(*argv, "--separator") == 0) && argv[1] != NULL)
			argv++;
	}
	return argv;
}

int main(int argc, char **argv)
{
	char **numbers = find_numbers(argv + (argc > 0));
	int count = (int)(argv + argc - numbers), option, places, shown, width = 0;
	const char *separator = "\n", *first = count > 1 ? numbers[0] : "1", *step = count > 2 ? numbers[1] : "1";
	const char *last = count > 0 ? numbers[count - 1] : NULL;
	long value, increment, end;

	*numbers = NULL;
	start_command("seq", argv, "[-w] [-s separator] [first [step]] last");
	while ((option = next_option("s:w", "separator=s equal-width=w")) != 0) {
		if (option == 's')
			separator = option_value;
		else
			width = 1;
	}
	if (count < 1 || count > 3 || operand_count > 0)
		usage();
	shown = larger(places_of(first), places_of(step));
	if ((places = larger(shown, places_of(last))) > 9)
		die("at most 9 decimal places are possible");
	value = scaled(first, places);
	end = scaled(last, places);
	if ((increment = scaled(step, places)) == 0)
		die("the step cannot be 0");
	if (width > 0) {
		width = strlen(text_of(value, places, shown, 0));
		width = larger(width, strlen(text_of(end, places, shown, 0)));
	}
	for (; (increment > 0 ? value <= end : value >= end) && !ferror(stdout); value += increment) {
		unsigned long left = increment > 0 ? (unsigned long)end - value : (unsigned long)value - end;

		fputs(text_of(value, places, shown, width), stdout);
		if (left < (unsigned long)labs(increment)) {
			putchar('\n');
			break;
		}
		fputs(separator, stdout);
	}
	return finish();
}
