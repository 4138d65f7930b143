/* Replacing a file all at once. */
#include "command.h"
#include "files.h"
#include "paths.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static char *volatile draft;

const char *draft_name(void) { return draft; }

static void forget_draft(void)
{
	char *name = draft;

	draft = NULL;
	free(name);
}

void discard_draft(void)
{
	if (draft != NULL)
		unlink(draft);
	forget_draft();
}

static void discard_and_die(int number)
{
	if (draft != NULL)
		unlink(draft);
	signal(number, SIG_DFL);
	kill(getpid(), number);
}

static void watch_for_the_end(void)
{
	static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
	static int is_watching;
	int i;

	if (is_watching)
		return;
	is_watching = 1;
	atexit(discard_draft);
	for (i = 0; i < COUNT(endings); i++)
		if (signal(endings[i], SIG_IGN) != SIG_IGN)
			signal(endings[i], discard_and_die);
}

int open_draft(const char *target, unsigned mode)
{
	char *directory = directory_name(target), *path = NULL, name[32];
	int fd, attempt = 0;

	watch_for_the_end();
	do {
		free(path);
		sprintf(name, ".new%d.%d", (int)getpid(), attempt++);
		path = join_path(directory, name);
		fd = open(path, O_WRONLY | O_CREAT | O_EXCL, mode);
	} while (fd < 0 && errno == EEXIST);
	draft = fd < 0 ? NULL : path;
	if (fd < 0)
		free(path);
	free(directory);
	return fd;
}

const char *name_draft(const char *target)
{
	int fd = open_draft(target, 0);

	if (fd < 0)
		return NULL;
	close(fd);
	unlink(draft);
	return draft;
}

int install_draft(const char *target)
{
	if (rename(draft, target) < 0) {
		complain_about(target);
		discard_draft();
		return 0;
	}
	forget_draft();
	return 1;
}
