/*
 * Redirections. Scripts name descriptors 0 to 9, and the shell keeps its own from 10 up. It closes
 * those itself before another program starts, since not every kernel can be asked to.
 */
#include "shell.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define FIRST_HIDDEN 10
#define MOST_HIDDEN 32
#define PIPE_ROOM 1024 /* what the smallest pipe holds with nobody reading */

struct saved_descriptor {
	int fd, copy; /* no copy if it was closed */
};

static unsigned long hidden;
int trace_fd;

int hide_descriptor(int fd)
{
	int copy = fcntl(fd, F_DUPFD, FIRST_HIDDEN);

	if (copy >= FIRST_HIDDEN + MOST_HIDDEN) {
		close(copy);
		errno = EMFILE;
		return -1;
	}
	if (copy >= 0)
		hidden |= 1UL << (copy - FIRST_HIDDEN);
	return copy;
}

void close_hidden(int fd)
{
	hidden &= ~(1UL << (fd - FIRST_HIDDEN));
	close(fd);
}

void close_all_hidden(void)
{
	int fd;

	for (fd = FIRST_HIDDEN; hidden != 0; fd++, hidden >>= 1)
		if (hidden & 1)
			close(fd);
}

void move_descriptor(int from, int to)
{
	if (from != to) {
		dup2(from, to);
		close(from);
	}
}

void make_pipe(int *ends)
{
	if (pipe(ends) < 0)
		fail("cannot make a pipe: %s", strerror(errno));
}

static void restore_descriptor(void *argument)
{
	const struct saved_descriptor *saved = argument;

	if (saved->copy < 0) {
		close(saved->fd);
	} else {
		dup2(saved->copy, saved->fd);
		close_hidden(saved->copy);
	}
}

static void save_descriptor(int fd)
{
	struct saved_descriptor *saved = scratch(sizeof *saved);

	saved->fd = fd;
	if ((saved->copy = hide_descriptor(fd)) < 0 && errno != EBADF)
		fail("redirections are nested too deeply: %s", strerror(errno));
	defer(restore_descriptor, saved);
	if (fd == trace_fd)
		trace_fd = saved->copy;
}

/* Text alone is written straight from the tree, which matters when memory is 64 KB. */
static int is_plain_text(const struct part *part)
{
	while (part != NULL && part->kind == LITERAL)
		part = part->next;
	return part == NULL;
}

static void write_document(int fd, const char *expanded, const struct part *part)
{
	if (expanded != NULL)
		write_all(fd, expanded, strlen(expanded));
	else
		while (part != NULL && write_all(fd, part->text, strlen(part->text)))
			part = part->next;
}

/* A long document has a writer of its own. It is an orphan, so that nobody waits for it. */
static int open_document(const struct part *parts)
{
	const char *expanded = is_plain_text(parts) ? NULL : expand_string(parts);
	size_t length = expanded != NULL ? strlen(expanded) : 0;
	const struct part *part;
	struct job *job = new_job(1, NULL);
	int ends[2], status = 0, fd;
	pid_t pid;

	for (part = parts; expanded == NULL && part != NULL; part = part->next)
		length += strlen(part->text);
	make_pipe(ends);
	if (length <= PIPE_ROOM) {
		write_document(ends[1], expanded, parts);
	} else if ((pid = fork_into(job)) == 0) {
		close(ends[0]);
		if ((pid = fork()) == 0) {
			for (fd = 0; fd < FIRST_HIDDEN; fd++)
				if (fd != ends[1])
					close(fd);
			write_document(ends[1], expanded, parts);
		}
		_exit(pid < 0);
	} else {
		status = pid < 0 || await_job(job);
	}
	close(ends[1]);
	if (status == 0)
		return ends[0];
	close(ends[0]);
	warn("cannot start a process to write a here-document");
	return -1;
}

static int open_file(const char *path, int kind)
{
	static const int modes[] = {
		O_RDONLY, O_RDWR | O_CREAT, 0, 0, 0, O_WRONLY | O_CREAT | O_TRUNC,
		O_WRONLY | O_CREAT | O_TRUNC, O_WRONLY | O_CREAT | O_APPEND,
	};
	struct stat status;
	int mode = modes[kind], fd = -1;

	if (kind == WRITE_FILE && settings[NOCLOBBER] &&
	    (stat(path, &status) < 0 || S_ISREG(status.st_mode)))
		mode |= O_EXCL;
	errno = ENOENT;
	if (*path == '\0' || (fd = open(path, mode, 0666)) < 0)
		warn("cannot %s %s: %s", kind == READ_FILE ? "open" : "create", path, strerror(errno));
	return fd;
}

static int copy_descriptor(const char *name, int fd)
{
	if (strcmp(name, "-") == 0) {
		close(fd);
	} else if (*name < '0' || *name > '9' || name[1] != '\0') {
		fail("%s: bad descriptor number", name);
	} else if (dup2(*name - '0', fd) < 0) {
		warn("%s: %s", name, strerror(errno));
		return 0;
	}
	return 1;
}

int redirect(const struct redirection *each, int is_temporary)
{
	for (; each != NULL; each = each->next) {
		int kind = each->kind, is_document = kind == HERE_DOCUMENT || kind == INDENTED_DOCUMENT, fd;
		const char *name = is_document ? NULL : expand_string(each->target);

		if (is_temporary)
			save_descriptor(each->fd);
		if (kind == COPY_INPUT || kind == COPY_OUTPUT) {
			if (!copy_descriptor(name, each->fd))
				return 0;
		} else {
			if ((fd = is_document ? open_document(each->target) : open_file(name, kind)) < 0)
				return 0;
			move_descriptor(fd, each->fd);
		}
	}
	return 1;
}
