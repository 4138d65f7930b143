/* login: checks a name and a password, and starts that user's shell. */
#include <accounts.h>
#include <command.h>
#include <paths.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define TRIES 3
#define MESSAGE_OF_THE_DAY "/etc/motd"
#define MAILBOXES "/usr/spool/mail"

static struct passwd *identify(const char *given)
{
	struct passwd *user;
	char name[64];
	int tries;

	for (tries = 0; tries < TRIES; tries++, given = "") {
		for (; *given == '\0'; given = name)
			if (!ask("login: ", name, sizeof name, 0))
				exit(1);
		if (proves_identity("Password: ", user = getpwnam(given)))
			return user;
		puts("Login incorrect");
	}
	exit(1);
	return NULL;
}

/* The terminal is the one on stdin, whatever it is said to be. */
static void claim_terminal(const struct passwd *user)
{
	const char *device = ttyname(STDIN_FILENO);

	if (device != NULL) {
		chown(device, user->pw_uid, TERMINAL_GROUP);
		chmod(device, 0620);
		record_login(strrchr(device, '/') + 1, user->pw_name);
	}
}

static void greet(const struct passwd *user)
{
	FILE *message = fopen(MESSAGE_OF_THE_DAY, "r");
	struct stat box;
	int c;

	if (message != NULL) {
		while ((c = getc(message)) != EOF)
			putchar(c);
		fclose(message);
	}
	if (stat(join_path(MAILBOXES, user->pw_name), &box) == 0 && box.st_size != 0)
		puts("You have mail.");
}

int main(int argc, char **argv)
{
	char *arguments[2] = { NULL, NULL };
	const struct passwd *user;

	start_command("login", argv, "[name [terminal]]");
	next_option("+", NULL);
	if (operand_count > 2)
		usage();
	if (geteuid() != 0)
		die("only root may run login; log out, or use su");
#ifdef SIGTSTP
	/* With no job control, nothing could continue a stopped session. */
	signal(SIGTSTP, SIG_IGN);
#endif
	user = identify(operand_count != 0 ? *operands : "");
	claim_terminal(user);
	greet(user);
	become_user(user);
	prepare_login(user);
	become_shell(user, 1, arguments);
	return 1;
}
