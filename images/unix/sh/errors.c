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
static jmp_buf way_out;
static int has_way_out;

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
	has_way_out = 0;
	set_mark(&outermost);
}

/* The trap for EXIT runs from here, however deep the stack was when the shell gave up. */
void run_and_exit(void (*run)(const struct node *, int), const struct node *node, int flags)
{
	if (setjmp(way_out) == 0) {
		has_way_out = 1;
		run(node, flags | LAST);
	}
	has_way_out = 0;
	exit_shell(last_status);
}

void exit_shell(int status)
{
	fflush(stdout);
	if (trap_count != 0) {
		catcher = NULL;
		release(&outermost);
		last_status = status;
		if (has_way_out)
			longjmp(way_out, 1);
		run_exit_trap();
	}
	_exit(status);
}
