/* getty: makes a terminal ready for its next user, and asks for a name. */
#include <accounts.h>
#include <command.h>
#include <sgtty.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define LOGIN "/bin/login"
#define IDLE_MODE 0600

static void reset_terminal(const char *line)
{
	struct sgttyb modes;
	struct stat status;
	char device[32];

	/* Left alone if they are right, so that starting up writes nothing. */
	snprintf(device, sizeof device, "/dev/%s", line);
	if (stat(device, &status) == 0 && (status.st_uid != 0 || (status.st_mode & 0777) != IDLE_MODE)) {
		chown(device, 0, TERMINAL_GROUP);
		chmod(device, IDLE_MODE);
	}
	if (ioctl(STDIN_FILENO, TIOCGETP, &modes) < 0)
		die_about(line);
	modes.sg_flags = ECHO | CRMOD;
	modes.sg_erase = '\b';
	modes.sg_kill = 'U' & 037;
	ioctl(STDIN_FILENO, TIOCSETP, &modes);
	record_login(line, "");
}

int main(int argc, char **argv)
{
	struct utsname system;
	char name[64];

	start_command("getty", argv, "terminal");
	next_option("", NULL);
	if (operand_count != 1 || strchr(*operands, '/') != NULL)
		usage();
	if (geteuid() != 0)
		die("only root may offer logins");
	reset_terminal(*operands);
	uname(&system);
	printf("\n%s (%s)\n", system.sysname, *operands);
	do
		if (!ask("login: ", name, sizeof name, 0))
			return 0;
	while (*name == '\0' || *name == '-');
	execl(LOGIN, "login", name, *operands, (char *)NULL);
	die_about(LOGIN);
	return 1;
}
