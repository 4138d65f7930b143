#include "basic.h"
#include <stdio.h>
#include <string.h>

int take_escape(const char **text, int is_for_echo)
{
	static const char letters[] = "abefnrtv\\", codes[] = "\a\b\033\f\n\r\t\v\\";
	const char *at = *text, *found;
	int c = (unsigned char)*at++, digits;

	if (c == '\\' && *at != '\0') {
		if ((found = strchr(letters, *at)) != NULL) {
			c = codes[found - letters];
			at++;
		} else if (*at == 'c' && is_for_echo) {
			c = STOP_PRINTING;
		} else if (*at >= '0' && *at <= '7') {
			at += is_for_echo && *at == '0';
			for (c = digits = 0; digits < 3 && *at >= '0' && *at <= '7'; digits++)
				c = (c << 3 | (*at++ - '0')) & 0377;
		}
	}
	*text = at;
	return c;
}

int echo_command(char **arguments)
{
	int ends_line = *++arguments == NULL || strcmp(*arguments, "-n") != 0, c;

	for (arguments += !ends_line; *arguments != NULL; arguments++) {
		const char *at = *arguments;

		while (*at != '\0') {
			if ((c = *at == '\\' ? take_escape(&at, 1) : *at++ & 0377) == STOP_PRINTING)
				return 0;
			putchar(c);
		}
		if (arguments[1] != NULL)
			putchar(' ');
	}
	if (ends_line)
		putchar('\n');
	return 0;
}
