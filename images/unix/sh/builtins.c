/* The table of built-in commands, and those that steer the shell. */
#include "shell.h"
#include <basic.h>
#include <errno.h>
#include <limits.h>
#include <modes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

int letters_seen;

char **read_letters(char **arguments, const char *letters)
{
	const char *at, *found;

	letters_seen = 0;
	while ((at = *++arguments) != NULL && *at++ == '-' && *at != '\0') {
		if (strcmp(at, "-") == 0)
			return arguments + 1;
		for (; *at != '\0'; at++) {
			if ((found = strchr(letters, *at)) == NULL)
				fail("illegal option -%c", *at);
			letters_seen |= 1 << (found - letters);
		}
	}
	return arguments;
}

static long parse_natural(const char *string)
{
	long value;

	if (!parse_number(string, 10, &value) || value < 0)
		fail("illegal number: %s", string);
	return value;
}

int parse_count(const char *string)
{
	long value = parse_natural(string);

	return value < INT_MAX ? (int)value : INT_MAX;
}

void print_quoted(const char *string)
{
	do {
		size_t length = strcspn(string, "'");

		printf("'%.*s'", (int)length, string);
		string += length;
		if ((length = strspn(string, "'")) != 0)
			printf("\"%.*s\"", (int)length, string);
		string += length;
	} while (*string != '\0');
}

static int do_true(char **arguments) { return 0; }
static int do_false(char **arguments) { return 1; }

static int status_operand(char **arguments, int otherwise)
{
	return arguments[1] != NULL ? (int)(parse_natural(arguments[1]) & 0377) : otherwise;
}

static int do_exit(char **arguments)
{
	exit_shell(status_operand(arguments, status_before_trap >= 0 ? status_before_trap : last_status));
	return 0;
}

static int do_return(char **arguments)
{
	int status = status_operand(arguments, last_status);

	jump = RETURN;
	return status;
}

static int do_break(char **arguments)
{
	int count = arguments[1] != NULL ? parse_count(arguments[1]) : 1;

	if (count == 0)
		fail("illegal number: 0");
	if (loop_depth != 0) {
		jump_count = count < loop_depth ? count : loop_depth;
		jump = **arguments == 'b' ? BREAK : CONTINUE;
	}
	return 0;
}

static int do_eval(char **arguments)
{
	size_t start = text_length;

	while (*++arguments != NULL) {
		add_text(*arguments);
		add_text(arguments[1] != NULL ? " " : "");
	}
	builtin_name = NULL;
	run_string(take_text(start), builtin_flags & TESTED);
	return last_status;
}

static void restore_script_name(void *name) { script_name = name; }

int run_file(const char *path, int flags)
{
	struct mark mark;

	set_mark(&mark);
	if (!read_from_file(path))
		return 0;
	defer(restore_script_name, (void *)script_name);
	script_name = path;
	builtin_name = NULL;
	run_input(flags);
	if (jump == RETURN)
		jump = NO_JUMP;
	release(&mark);
	return 1;
}

static int do_dot(char **arguments)
{
	const char *path;

	arguments = read_letters(arguments, "");
	if (*arguments == NULL)
		return 0;
	path = search_path(*arguments, variable_or("PATH", DEFAULT_PATH), R_OK);
	if (!run_file(path != NULL ? path : *arguments, builtin_flags & TESTED))
		fail("cannot open %s: %s", *arguments, strerror(errno));
	return last_status;
}

/* Its redirections have already been made to last. */
static int do_exec(char **arguments)
{
	const char *path = variable_or("PATH", DEFAULT_PATH), *file;

	if (*(arguments = read_letters(arguments, "")) == NULL)
		return 0;
	if ((file = search_path(*arguments, path, X_OK)) == NULL)
		abandon(report_missing(*arguments, path));
	if (settings[INTERACTIVE] && access(file, X_OK) < 0)
		fail("%s: %s", file, strerror(errno));
	execute(file, arguments);
	return 0;
}

static int do_umask(char **arguments)
{
	int allowed = ~current_umask() & 0777, bit;

	arguments = read_letters(arguments, "S");
	if (*arguments != NULL) {
		if ((allowed = apply_mode(*arguments, allowed, 0)) < 0)
			fail("illegal mode: %s", *arguments);
		umask((**arguments >= '0' && **arguments <= '7' ? allowed : ~allowed) & 0777);
	} else if (letters_seen == 0) {
		printf("%04o\n", ~allowed & 0777);
	} else {
		for (bit = 0; bit < 9; bit++) {
			if (bit % 3 == 0)
				printf("%s%c=", bit != 0 ? "," : "", "ugo"[bit / 3]);
			if (allowed & 0400 >> bit)
				putchar("rwx"[bit % 3]);
		}
		putchar('\n');
	}
	return 0;
}

static void print_time(clock_t ticks, int after)
{
	long seconds = ticks / CLOCKS_PER_SEC, hundredths = ticks % CLOCKS_PER_SEC * 100 / CLOCKS_PER_SEC;

	printf("%ldm%ld.%02lds%c", seconds / 60, seconds % 60, hundredths, after);
}

static int do_times(char **arguments)
{
	struct tms spent;

	times(&spent);
	print_time(spent.tms_utime, ' ');
	print_time(spent.tms_stime, '\n');
	print_time(spent.tms_cutime, ' ');
	print_time(spent.tms_cstime, '\n');
	return 0;
}

/* Sorted by name. */
const struct builtin builtins[] = {
	{ ".", do_dot, SPECIAL },
	{ ":", do_true, SPECIAL },
	{ "[", test_command, 0 },
	{ "alias", do_alias, DECLARES },
	{ "break", do_break, SPECIAL },
	{ "cd", do_cd, 0 },
	{ "command", do_command, 0 },
	{ "continue", do_break, SPECIAL },
	{ "echo", echo_command, 0 },
	{ "eval", do_eval, SPECIAL },
	{ "exec", do_exec, SPECIAL },
	{ "exit", do_exit, SPECIAL },
	{ "export", do_export, SPECIAL | DECLARES },
	{ "false", do_false, 0 },
	{ "getopts", do_getopts, 0 },
	{ "hash", do_hash, 0 },
	{ "history", do_history, 0 },
	{ "jobs", do_jobs, 0 },
	{ "kill", do_kill, 0 },
	{ "local", do_local, SPECIAL | DECLARES },
	{ "logout", do_exit, 0 },
	{ "printf", printf_command, 0 },
	{ "pwd", do_pwd, 0 },
	{ "read", do_read, 0 },
	{ "readonly", do_export, SPECIAL | DECLARES },
	{ "return", do_return, SPECIAL },
	{ "set", do_set, SPECIAL },
	{ "shift", do_shift, SPECIAL },
	{ "source", do_dot, 0 },
	{ "test", test_command, 0 },
	{ "times", do_times, SPECIAL },
	{ "trap", do_trap, SPECIAL },
	{ "true", do_true, 0 },
	{ "type", do_type, 0 },
	{ "umask", do_umask, 0 },
	{ "unalias", do_unalias, 0 },
	{ "unset", do_unset, SPECIAL },
	{ "wait", do_wait, 0 },
	{ NULL, NULL, 0 },
};

const struct builtin *find_builtin(const char *name)
{
	int low = 0, high = COUNT(builtins) - 1;

	while (low < high) {
		int middle = (low + high) >> 1, order = *name - *builtins[middle].name;

		if (order == 0 && (order = strcmp(name, builtins[middle].name)) == 0)
			return &builtins[middle];
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}
