/* Messages, and the ways out of a command: to whoever catches errors, or out of the shell. */
#include "shell.h"
#include <stdarg.h>
#include <unistd.h>

struct catcher *catcher;
static const char typed_input[] = "sh"; /* the script whose lines have no numbers */
const char *script_name = typed_input, *builtin_name;
unsigned line_number;

/* What was deferred before this belongs to the shell that forked this one. */
static struct mark outermost;

void start_catching(struct catcher *inner)
{
	set_mark(&inner->mark);
	inner->text_length = text_length;
	inner->outer = catcher;
	catcher = inner;
}

static void tell(const char *format, va_list arguments)
{
	fflush(stdout);
	fprintf(stderr, "%s: ", script_name);
	if (line_number != 0 && script_name != typed_input)
		fprintf(stderr, "%u: ", line_number);
	if (builtin_name != NULL)
		fprintf(stderr, "%s: ", builtin_name);
	vfprintf(stderr, format, arguments);
	putc('\n', stderr);
	fflush(stderr);
}

void warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	tell(format, arguments);
	va_end(arguments);
}

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	tell(format, arguments);
	va_end(arguments);
	abandon(FAILURE);
}

void abandon(int status)
{
	builtin_name = NULL;
	if (catcher == NULL)
		exit_shell(status);
	release(&catcher->mark);
	cut_text(catcher->text_length);
	last_status = status;
	longjmp(catcher->resume, 1);
}

void abandon_everything(int status)
{
	while (catcher != NULL && catcher->outer != NULL)
		catcher = catcher->outer;
	abandon(status);
}

void become_outermost(void)
{
	catcher = NULL;
	set_mark(&outermost);
}

void exit_shell(int status)
{
	fflush(stdout);
	if (trap_count != 0) {
		catcher = NULL;
		release(&outermost);
		last_status = status;
		run_exit_trap();
	}
	_exit(status);
}
