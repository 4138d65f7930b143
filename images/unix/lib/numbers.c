/* Numbers on the command line. */
#include "command.h"
#include <errno.h>
#include <stdlib.h>

int parse_number(const char *text, int base, long *value)
{
	char *end;

	errno = 0;
	*value = strtol(text, &end, base);
	return end != text && *end == '\0' && errno == 0;
}

long number_or_die(const char *text, long least, long most)
{
	long value;

	if (!parse_number(text, 10, &value) || value < least || value > most)
		die("%s: not a number from %ld to %ld", text, least, most);
	return value;
}
