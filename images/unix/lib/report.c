/* Diagnostics and the exit status. */
#include "command.h"
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *command_name = "";
int exit_status;
int failure_status = 1;

static void say(const char *format, va_list arguments, int last)
{
	fflush(stdout);
	fprintf(stderr, "%s: ", command_name);
	vfprintf(stderr, format, arguments);
	putc(last, stderr);
}

void complain(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments, '\n');
	va_end(arguments);
	exit_status = failure_status;
}

int complain_about(const char *file)
{
	complain("%s: %s", file, strerror(errno));
	return 0;
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(format, arguments, '\n');
	va_end(arguments);
	exit(failure_status);
}

void die_about(const char *file) { die("%s: %s", file, strerror(errno)); }

int finish(void)
{
	if (fflush(stdout) == EOF || ferror(stdout)) {
		complain("write error: %s", strerror(errno));
		clearerr(stdout);
	}
	return exit_status;
}

int confirm(const char *format, ...)
{
	va_list arguments;
	int first, c;

	va_start(arguments, format);
	say(format, arguments, ' ');
	va_end(arguments);
	for (first = c = getchar(); c != '\n' && c != EOF;)
		c = getchar();
	return first == 'y' || first == 'Y';
}
