/* Changing /etc/passwd and /etc/group so that a crash, a full disk or a second writer loses nothing. */
#include "accounts.h"
#include "command.h"
#include "files.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LOCK "/etc/passwd.lock"
#define PATIENCE 10 /* seconds. Nobody holds the lock while asking, so one this old is a dead command's. */

static void unlock_accounts(void) { unlink(LOCK); }

void lock_accounts(void)
{
	static const int endings[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM };
	struct stat lock;
	int fd, i;

	for (i = 0; i < COUNT(endings); i++)
		signal(endings[i], SIG_IGN);
	for (i = 0; (fd = open(LOCK, O_WRONLY | O_CREAT | O_EXCL, 0600)) < 0; i++) {
		if (errno != EEXIST || i > 2 * PATIENCE)
			die_about(LOCK);
		if (i == 2 * PATIENCE - 1 || (stat(LOCK, &lock) == 0 && labs(time(NULL) - lock.st_mtime) > PATIENCE))
			unlock_accounts();
		else
			sleep(1);
	}
	close(fd);
	atexit(unlock_accounts);
}

/* With a name, `text` is its second field. Without, it is a new last line. */
static void rewrite(const char *path, const char *name, const char *text)
{
	struct string line = { 0 };
	struct stat old;
	FILE *from = fopen(path, "r"), *to = NULL;
	int fd;

	if (from == NULL || stat(path, &old) < 0 || (fd = open_draft(path, 0600)) < 0 ||
	    (to = fdopen(fd, "w")) == NULL)
		die_about(path);
	while (read_line(from, &line)) {
		size_t length = strcspn(line.text, ":");
		const char *rest = line.text;

		if (name != NULL && strlen(name) == length && strncmp(rest, name, length) == 0 && rest[length]) {
			fprintf(to, "%s:%s", name, text);
			rest += length + 1 + strcspn(rest + length + 1, ":");
		}
		fprintf(to, "%s\n", rest);
	}
	if (name == NULL)
		fprintf(to, "%s\n", text);
	if (ferror(from) || ferror(to) || fclose(to) == EOF || chown(draft_name(), old.st_uid, old.st_gid) < 0 ||
	    chmod(draft_name(), old.st_mode & 0777) < 0)
		die_about(path);
	fclose(from);
	string_free(&line);
	sync();
	if (!install_draft(path))
		exit(exit_status);
	sync();
}

void change_password(const char *name, const char *hash) { rewrite(PASSWORD_FILE, name, hash); }
void add_line_to(const char *path, const char *line) { rewrite(path, NULL, line); }
