#include "messages.h"
#include "command.h"
#include "owners.h"
#include "paths.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE 5 /* seconds, with a terminal that takes nothing */

int next_login(struct login *login)
{
	static FILE *file;
	struct utmp record;

	if (file == NULL && (file = fopen(UTMP_FILE, "r")) == NULL)
		return 0;
	while (fread(&record, sizeof record, 1, file) == 1) {
		memset(login, 0, sizeof *login);
		memcpy(login->user, record.ut_name, sizeof record.ut_name);
		memcpy(login->line, record.ut_line, sizeof record.ut_line);
		sprintf(login->device, "/dev/%s", login->line);
		login->since = record.ut_time;
		if (*login->user != '\0' && strchr(login->line, '/') == NULL &&
		    stat(login->device, &login->terminal) == 0 && S_ISCHR(login->terminal.st_mode))
			return 1;
	}
	fclose(file);
	file = NULL;
	return 0;
}

int is_user(const struct login *login, const char *name) { return strncmp(login->user, name, UTMP_SIZE(ut_name)) == 0; }

int is_own_terminal(const struct login *login)
{
	return own_terminal() != NULL && strcmp(own_terminal(), login->line) == 0;
}

const char *own_terminal(void)
{
	static char *name;
	const char *path;
	int fd;

	for (fd = 0; fd <= 2 && name == NULL; fd++)
		if ((path = ttyname(fd)) != NULL)
			name = base_name(path);
	return name;
}

FILE *open_terminal_of(const struct login *login)
{
	int fd;

	if (!TAKES_MESSAGES(login) && getuid() != 0) {
		errno = EACCES;
		return NULL;
	}
	return (fd = open(login->device, O_WRONLY)) < 0 ? NULL : fdopen(fd, "w");
}

void put_banner(const char *title, FILE *to)
{
	time_t now = time(NULL);

	fprintf(to, "\r\n\a%s from %s", title, user_name(getuid()));
	if (own_terminal() != NULL)
		fprintf(to, " on %s", own_terminal());
	fprintf(to, " at %.5s ...\n", ctime(&now) + 11);
}

void put_visibly(const char *text, size_t length, FILE *to)
{
	const unsigned char *next = (const unsigned char *)text, *end = next + length;

	for (; next < end; next++) {
		/* UTF-8 has a second set of control characters. */
		if (*next == 0xC2 && next + 1 < end && (next[1] & 0xE0) == 0x80)
			fprintf(to, "M-^%c", *++next ^ 0xC0);
		else if ((*next < ' ' && *next != '\t' && *next != '\n') || *next == 0177)
			fprintf(to, "^%c", *next ^ 0100);
		else
			putc(*next, to);
	}
}

/* Each terminal has a process of its own, so that one which is stuck holds up nobody. */
static void send_apart(const struct login *login, const char *text, size_t length)
{
	FILE *terminal;

	signal(SIGALRM, SIG_DFL);
	alarm(PATIENCE);
	if ((terminal = open_terminal_of(login)) != NULL) {
		put_banner("Broadcast message", terminal);
		put_visibly(text, length, terminal);
		fclose(terminal);
	}
	_exit(0);
}

void broadcast(const char *text, size_t length)
{
	struct login login;
	int children = 0, status;

	while (next_login(&login)) {
		pid_t child = fork();

		if (child == 0)
			send_apart(&login, text, length);
		if (child < 0)
			complain_about(login.device);
		else
			children++;
	}
	while (children-- > 0)
		wait(&status);
}

void guard_descriptors(void)
{
	int fd;

	while ((fd = open("/dev/null", O_RDWR)) <= 2)
		if (fd < 0)
			exit(1);
	close(fd);
}
