/* Failures, signals and the shell. */
#include "edit.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_RESCUES 99

jmp_buf edit_recovery;
char edit_error[160];
volatile sig_atomic_t is_interrupted, is_hung_up;

static const char *rescue_name;

void edit_fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(edit_error, sizeof edit_error, format, arguments);
	va_end(arguments);
	longjmp(edit_recovery, 1);
}

void edit_fail_about(const char *file) { edit_fail("%s: %s", file, strerror(errno)); }

static void note_signal(int number)
{
	if (number == SIGINT)
		is_interrupted = 1;
	else if (number != SIGQUIT)
		is_hung_up = 1;
}

void check_signals(void)
{
	if (is_hung_up)
		exit(1);
	if (is_interrupted) {
		is_interrupted = 0;
		edit_fail("Interrupt");
	}
}

/* An earlier rescue is never overwritten: the next is NAME.1, and so on. */
static int rescue_into(const char *directory)
{
	static char path[FILENAME_MAX];
	int fd = -1, copy;
	FILE *file;

	for (copy = 0; directory != NULL && copy <= MOST_RESCUES; copy++) {
		snprintf(path, sizeof path, copy == 0 ? "%s/%s" : "%s/%s.%d", directory, rescue_name, copy);
		if ((fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600)) >= 0 || errno != EEXIST)
			break;
	}
	if (fd < 0)
		return 0;
	if ((file = fdopen(fd, "w")) == NULL || !print_lines(1, last_line, file)) {
		unlink(path);
		return 0;
	}
	complain("the unsaved text is in %s", path);
	return 1;
}

static void *spare_memory; /* given back so that a rescue has some */

static void rescue(void)
{
	free(spare_memory);
	if (rescue_name == NULL || !is_modified() || last_line == 0 || setjmp(edit_recovery) != 0)
		return;
	if (!rescue_into(".") && !rescue_into(getenv("HOME")))
		rescue_into("/tmp");
}

void start_editing(const char *name)
{
	static const char caught[] = {SIGHUP, SIGTERM, SIGINT, SIGQUIT, SIGPIPE};
	int i;

	rescue_name = name;
	spare_memory = allocate(2 * BUFSIZ);
	atexit(rescue);
	for (i = 0; i < COUNT(caught); i++)
		if (signal(caught[i], note_signal) == SIG_IGN)
			signal(caught[i], SIG_IGN);
}

void quit_editing(int status)
{
	rescue_name = NULL;
	exit(finish() != 0 ? exit_status : status);
}

int run_shell(const char *command, FILE *input, FILE *output)
{
	int status = 0;
	pid_t child;

	fflush(stdout);
	if ((child = fork()) == 0) {
		if (input != NULL)
			dup2(fileno(input), STDIN_FILENO);
		if (output != NULL)
			dup2(fileno(output), STDOUT_FILENO);
		execl("/bin/sh", "sh", "-c", command, (char *)NULL);
		_exit(127);
	}
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR && !is_hung_up)
		continue;
	return child < 0 ? -1 : status;
}

int expand_shell_command(const char *typed, const char **command)
{
	static struct string last, next;
	int is_changed = *typed == '!';

	string_cut(&next, 0);
	if (is_changed && last.text == NULL)
		edit_fail("No previous command");
	if (is_changed)
		string_add(&next, last.text);
	for (typed += is_changed; *typed != '\0'; typed++) {
		if (*typed != '%') {
			typed += *typed == '\\' && typed[1] == '%';
			string_add_char(&next, *typed);
		} else if (file_name == NULL) {
			edit_fail("No current filename");
		} else {
			string_add(&next, file_name);
			is_changed = 1;
		}
	}
	swap_strings(&last, &next);
	*command = last.text;
	return is_changed;
}
