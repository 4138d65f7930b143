/* write: send lines to another user's terminal. It is set-gid only until that is open. */
#include "command.h"
#include "messages.h"
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* A terminal that takes messages is preferred, and then one that is not the sender's. */
static int merit(const struct login *login) { return 1 + 2 * TAKES_MESSAGES(login) + !is_own_terminal(login); }

static struct login find_terminal(const char *user, const char *line)
{
	struct login login, best;
	int best_merit = 0;

	if (line != NULL && strncmp(line, "/dev/", 5) == 0)
		line += 5;
	while (next_login(&login))
		if (is_user(&login, user) && (line == NULL || strcmp(login.line, line) == 0) && merit(&login) > best_merit) {
			best = login;
			best_merit = merit(&login);
		}
	if (best_merit == 0)
		die(line == NULL ? "%s is not logged in" : "%s is not logged in on %s", user, line);
	return best;
}

static int is_still_welcome(const struct login *first)
{
	struct login login;
	int is_there = 0;

	while (next_login(&login))
		is_there |= strcmp(login.line, first->line) == 0 && is_user(&login, first->user) &&
			    login.since == first->since && (TAKES_MESSAGES(&login) || getuid() == 0);
	return is_there;
}

/* Interrupting the read is enough to end the conversation. */
static void note_signal(int number) {}

int main(int argc, char **argv)
{
	struct string line = {0};
	struct login reader;
	FILE *terminal;

	guard_descriptors();
	start_command("write", argv, "user [terminal]");
	next_option("", NULL);
	if (operand_count < 1 || operand_count > 2)
		usage();
	reader = find_terminal(operands[0], operands[1]);
	if ((terminal = open_terminal_of(&reader)) == NULL)
		die("%s on %s: %s", reader.user, reader.line, errno == EACCES ? "takes no messages" : strerror(errno));
	if (setgid(getgid()) < 0)
		die_about("cannot give up the group");
	if (signal(SIGINT, SIG_IGN) != SIG_IGN)
		signal(SIGINT, note_signal);
	put_banner("Message", terminal);
	while (fflush(terminal) != EOF && read_line(stdin, &line)) {
		if (!is_still_welcome(&reader))
			die("%s on %s has left, or takes no more messages", reader.user, reader.line);
		put_visibly(line.text, line.length, terminal);
		putc('\n', terminal);
	}
	if (ferror(terminal) || fputs("EOF\n", terminal) == EOF || fclose(terminal) == EOF)
		die_about(reader.device);
	return 0;
}
