/* Signals. A handler only takes a note, which the shell acts on between commands. */
#include "shell.h"
#include <ctype.h>
#include <signal.h>
#include <signals.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define AT_EXIT 0

/* A signal that was ignored when a script started stays so. */
enum disposition { UNKNOWN, USUAL, CAUGHT, IGNORED, INHERITED_IGNORED };

static char *actions[NSIG]; /* an empty one ignores the signal */
static char dispositions[NSIG];
static volatile char is_due[NSIG];
static int has_handlers;

volatile int has_signals, was_interrupted;
int trap_count;              /* of those with something to do */
int status_before_trap = -1; /* for `exit` inside one */

static void note_signal(int number)
{
	if (number == SIGINT && actions[number] == NULL)
		was_interrupted = 1;
	is_due[number] = 1;
	has_signals = 1;
}

static int wanted_disposition(int number)
{
	if (actions[number] != NULL)
		return *actions[number] != '\0' ? CAUGHT : IGNORED;
	if (settings[INTERACTIVE] && (number == SIGINT || number == SIGQUIT || number == SIGTERM))
		return CAUGHT;
	return USUAL;
}

static void arrange(int number)
{
	int wanted = wanted_disposition(number), present = dispositions[number];

	if (number == AT_EXIT || wanted == present || present == INHERITED_IGNORED)
		return;
	dispositions[number] = wanted;
	has_handlers |= wanted == CAUGHT;
	if (signal(number, wanted == CAUGHT ? note_signal : wanted == IGNORED ? SIG_IGN : SIG_DFL) ==
		    SIG_IGN && present == UNKNOWN && !settings[INTERACTIVE]) {
		signal(number, SIG_IGN);
		dispositions[number] = INHERITED_IGNORED;
	}
}

static void set_action(int number, const char *action)
{
	char *copy = action != NULL ? duplicate(action) : NULL;

	trap_count -= actions[number] != NULL && *actions[number] != '\0';
	trap_count += copy != NULL && *copy != '\0';
	free(actions[number]);
	actions[number] = copy;
	arrange(number);
}

void start_signals(void)
{
	arrange(SIGINT);
	arrange(SIGQUIT);
	arrange(SIGTERM);
}

/* For a new child, and before `exec`. A signal that came since the fork was meant for the child. */
void reset_signals(int is_background, int had_signals)
{
	int number;

	settings[INTERACTIVE] = 0;
	status_before_trap = -1;
	for (number = 0; (has_handlers || trap_count != 0) && number < NSIG; number++)
		if (dispositions[number] == CAUGHT || (actions[number] != NULL && *actions[number]))
			set_action(number, NULL);
	if (is_background) {
		signal(SIGINT, SIG_IGN);
		signal(SIGQUIT, SIG_IGN);
		dispositions[SIGINT] = dispositions[SIGQUIT] = IGNORED;
	}
	for (number = 1; has_signals && number < NSIG; number++) {
		if (is_due[number] && (!had_signals || (number == SIGINT && was_interrupted)))
			kill(getpid(), number);
		is_due[number] = 0;
	}
	has_handlers = has_signals = was_interrupted = 0;
}

void check_interrupt(void)
{
	if (!was_interrupted)
		return;
	was_interrupted = 0;
	jump = NO_JUMP;
	write(STDERR_FILENO, "\n", 1);
	abandon_everything(SIGNALLED + SIGINT);
}

int trapped_signal(void)
{
	int number;

	for (number = 1; has_signals && number < NSIG; number++)
		if (is_due[number] && actions[number] != NULL)
			return number;
	return 0;
}

static void leave_trap(void *outer_status) { status_before_trap = *(int *)outer_status; }

static void run_trap(const char *action)
{
	int status = last_status, outer_status = status_before_trap, outer_jump = jump;
	unsigned line = line_number;
	struct mark mark;

	set_mark(&mark);
	defer(leave_trap, &outer_status);
	status_before_trap = status;
	jump = NO_JUMP;
	run_string(scratch_copy(action, strlen(action)), 0);
	release(&mark);
	if (jump == NO_JUMP) {
		jump = outer_jump;
		last_status = status;
	}
	line_number = line;
}

void handle_signals(void)
{
	int number;

	check_interrupt();
	has_signals = 0;
	for (number = 1; number < NSIG; number++)
		if (is_due[number]) {
			is_due[number] = 0;
			if (actions[number] != NULL)
				run_trap(actions[number]);
		}
}

void run_exit_trap(void)
{
	char *action = actions[AT_EXIT];

	if (action != NULL) {
		action = scratch_copy(action, strlen(action));
		set_action(AT_EXIT, NULL);
		builtin_name = NULL;
		run_trap(action);
	}
}

/* Warns and gives -1 if there is no such signal. */
int parse_signal(const char *string)
{
	int number = strcasecmp(string, "EXIT") == 0 ? AT_EXIT : signal_number(string);

	if (number < 0)
		warn("%s: bad signal", string);
	return number;
}

static void list_traps(void)
{
	int number;

	for (number = 0; number < NSIG; number++)
		if (actions[number] != NULL) {
			const char *name = number == AT_EXIT ? "EXIT" : signal_name(number);

			fputs("trap -- ", stdout);
			print_quoted(actions[number]);
			printf(" %s\n", name != NULL ? name : decimal(number));
		}
}

int do_trap(char **arguments)
{
	const char *action = NULL;
	int number, status = 0;

	arguments = read_letters(arguments, "");
	if (*arguments == NULL)
		list_traps();
	else if (arguments[1] != NULL && !(isdigit(**arguments & 0377) && signal_number(*arguments) >= 0))
		action = *arguments++;
	if (action != NULL && strcmp(action, "-") == 0)
		action = NULL;
	for (; *arguments != NULL; arguments++)
		if ((number = parse_signal(*arguments)) < 0)
			status = 1;
		else
			set_action(number, action);
	return status;
}
