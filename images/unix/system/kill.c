/* kill: send a signal to processes. */
#include "command.h"
#include "signals.h"
#include <ctype.h>
#include <limits.h>
#include <signal.h>
#include <string.h>

static int signal_named(const char *text)
{
	int number = signal_number(text);

	if (number < 0)
		die("%s: unknown signal; -l lists them", text);
	return number;
}

/* A number may be the status of a command that the signal ended. */
static void translate(const char *text)
{
	const char *name;

	if (!isdigit((unsigned char)*text))
		printf("%d\n", signal_named(text));
	else if ((name = signal_name((int)number_or_die(text, 0, 255) & 0177)) != NULL)
		puts(name);
	else
		complain("%s: unknown signal", text);
}

static int list(char **words)
{
	int number;

	for (number = 1; *words == NULL && number < NSIG; number++)
		if (signal_name(number) != NULL)
			printf(number == 1 ? "%s" : number == SIGWINCH ? "\n%s" : " %s", signal_name(number));
	if (*words == NULL)
		putchar('\n');
	for (; *words != NULL; words++)
		translate(*words);
	return finish();
}

int main(int argc, char **argv)
{
	char **words = argv + 1;
	int number = SIGTERM;
	long pid;

	start_command("kill", argv, "[-s signal | -signal] pid... | -l [signal...]");
	if (argc < 2)
		usage();
	if (strcmp(*words, "--help") == 0)
		next_option("", NULL);
	if (strcmp(*words, "-l") == 0)
		return list(words + 1);
	if (strcmp(*words, "-s") == 0 && argc > 2) {
		number = signal_named(words[1]);
		words += 2;
	} else if (**words == '-' && strcmp(*words, "--") != 0) {
		number = signal_named(*words++ + 1);
	}
	if (*words != NULL && strcmp(*words, "--") == 0)
		words++;
	if (*words == NULL)
		usage();
	for (; *words != NULL; words++) {
		if (!parse_number(*words, 10, &pid) || pid < INT_MIN || pid > INT_MAX)
			complain("%s: not a process's number", *words);
		else if (kill((int)pid, number) < 0)
			complain_about(*words);
	}
	return finish();
}
