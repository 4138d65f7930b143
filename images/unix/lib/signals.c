#include "signals.h"
#include "command.h"
#include <signal.h>
#include <string.h>

static const struct {
	int number;
	const char *name;
} signals[] = {
	{SIGHUP, "HUP"}, {SIGINT, "INT"}, {SIGQUIT, "QUIT"}, {SIGILL, "ILL"}, {SIGTRAP, "TRAP"},
	{SIGABRT, "ABRT"}, {SIGEMT, "EMT"}, {SIGFPE, "FPE"}, {SIGKILL, "KILL"}, {SIGBUS, "BUS"},
	{SIGSEGV, "SEGV"}, {SIGSYS, "SYS"}, {SIGPIPE, "PIPE"}, {SIGALRM, "ALRM"}, {SIGTERM, "TERM"},
#ifdef SIGSTOP
	{SIGSTOP, "STOP"}, {SIGTSTP, "TSTP"}, {SIGCONT, "CONT"}, {SIGCHLD, "CHLD"},
#endif
	{SIGWINCH, "WINCH"}, {SIGUSR1, "USR1"}, {SIGUSR2, "USR2"},
};

const char *signal_name(int number)
{
	int i;

	for (i = 0; i < COUNT(signals); i++)
		if (signals[i].number == number)
			return signals[i].name;
	return NULL;
}

int signal_number(const char *text)
{
	long number;
	int i;

	if (parse_number(text, 10, &number))
		return number >= 0 && number < NSIG ? (int)number : -1;
	if (strncasecmp(text, "SIG", 3) == 0)
		text += 3;
	for (i = 0; i < COUNT(signals); i++)
		if (strcasecmp(signals[i].name, text) == 0)
			return signals[i].number;
	return -1;
}
