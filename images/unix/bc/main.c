/* bc: a calculator of any precision. */
#include "bc.h"
#include "lines.h"
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static jmp_buf recovery;
static volatile sig_atomic_t is_interrupted;

static void note_interrupt(int number) { is_interrupted = 1; }

void fail(const char *format, ...)
{
	char place[80], problem[80];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(problem, sizeof problem, format, arguments);
	va_end(arguments);
	describe_place(place, sizeof place);
	complain("%s: %s", place, problem);
	longjmp(recovery, 1);
}

void check_interrupt(void)
{
	if (is_interrupted) {
		is_interrupted = 0;
		clearerr(stdin);
		fail("interrupted; quit or ^D leaves");
	}
}

/* A failure ends only its line. */
static void interpret(FILE *file, const char *name, const char *text)
{
	start_scanning(file, name, text);
	if (setjmp(recovery) != 0) {
		unwind();
		skip_line();
	}
	while (!ferror(stdout) && parse_line())
		run(code);
	if (file != NULL)
		close_input(file, name);
}

int main(int argc, char **argv)
{
	const char *const *definition;
	int option;

	start_command("bc", argv, "[-l] [file...]");
	start_machine();
	if (getenv("BC_LINE_LENGTH") != NULL)
		line_width = atoi(getenv("BC_LINE_LENGTH"));
	while ((option = next_option("lq", "mathlib=l quiet=q")) != 0)
		for (definition = math_library; option == 'l' && *definition != NULL; definition++)
			interpret(NULL, "library", *definition);
	if (isatty(STDIN_FILENO) && signal(SIGINT, note_interrupt) == SIG_IGN)
		signal(SIGINT, SIG_IGN);
	for (; *operands != NULL; operands++)
		interpret(open_or_die(*operands), *operands, NULL);
	interpret(stdin, "standard input", NULL);
	return finish();
}
