#include "accounts.h"
#include "command.h"
#include "paths.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utmp.h>

/* A login goes ahead without its record, as on a full disk. */
void record_login(const char *terminal, const char *user)
{
	struct utmp record;
	int slot = ttyslot(), fd = slot < 0 ? -1 : open(UTMP_FILE, O_RDWR), is_taken;

	if (fd < 0)
		return;
	lseek(fd, (off_t)slot * sizeof record, SEEK_SET);
	is_taken = read(fd, &record, sizeof record) == sizeof record && *record.ut_name != '\0';
	if (is_taken || *user != '\0') {
		memset(&record, 0, sizeof record);
		strncpy(record.ut_line, terminal, sizeof record.ut_line);
		strncpy(record.ut_name, user, sizeof record.ut_name);
		record.ut_time = time(NULL);
		lseek(fd, (off_t)slot * sizeof record, SEEK_SET);
		write(fd, &record, sizeof record);
	}
	close(fd);
}

void become_user(const struct passwd *user)
{
	if (setgid(user->pw_gid) < 0 || setuid(user->pw_uid) < 0)
		die_about(user->pw_name);
}

void define_variable(const char *name, const char *value)
{
	char *definition = allocate(strlen(name) + strlen(value) + 2);

	sprintf(definition, "%s=%s", name, value);
	if (putenv(definition) != 0)
		die_about(name);
}

static const char *shell_of(const struct passwd *user)
{
	return *user->pw_shell != '\0' ? user->pw_shell : STANDARD_SHELL;
}

void prepare_login(const struct passwd *user)
{
	static char *nothing[] = { NULL };
	const char *terminal = getenv("TERM"), *home = user->pw_dir;

	if (chdir(home) < 0) {
		complain_about(home);
		chdir(home = "/");
	}
	environ = nothing;
	define_variable("PATH", USER_PATH);
	define_variable("HOME", home);
	define_variable("USER", user->pw_name);
	define_variable("LOGNAME", user->pw_name);
	define_variable("SHELL", shell_of(user));
	define_variable("TERM", terminal != NULL ? terminal : "vt100");
}

void become_shell(const struct passwd *user, int is_login, char **arguments)
{
	struct string name = { 0 };

	string_add(&name, is_login ? "-" : "");
	string_add(&name, base_name(shell_of(user)));
	arguments[0] = name.text;
	fflush(stdout);
	execv(shell_of(user), arguments);
	die_about(shell_of(user));
}
