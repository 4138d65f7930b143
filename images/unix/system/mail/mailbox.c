/*
 * A mailbox is never written in place. Its next version is made as USER:new, which is also the
 * lock, and is renamed when it is whole and on the disk.
 */
#include "mail.h"
#include "files.h"
#include "paths.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SPOOL "/usr/spool/mail"
#define PATIENCE 10 /* seconds for which a lock may show no sign of life */
#define LARGEST_MAILBOX 3145728L /* what can be read into memory */

static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

struct update {
	char *path;
	struct string lock;
	int fd;
	void (*handlers[COUNT(endings)])(int);
};

static char *path_of(const char *user)
{
	if (strchr(user, '/') != NULL || *user == '.' || *user == '\0')
		die("%s: cannot have a mailbox", user);
	return join_path(SPOOL, user);
}

static int take_lock(const char *lock)
{
	struct stat now, before;
	int fd, idle = 0;

	memset(&before, 0, sizeof before);
	while ((fd = open(lock, O_WRONLY | O_CREAT | O_EXCL, 0660)) < 0 && errno == EEXIST) {
		if (stat(lock, &now) < 0)
			continue;
		idle = now.st_size == before.st_size && now.st_ctime == before.st_ctime ? idle + 1 : 0;
		before = now;
		if (idle < PATIENCE)
			sleep(1);
		else if (unlink(lock) < 0 && errno != ENOENT)
			break;
	}
	return fd;
}

static int begin_update(const char *user, struct update *update)
{
	unsigned mask = umask(007);
	int i;

	memset(update, 0, sizeof *update);
	update->path = path_of(user);
	string_add(&update->lock, update->path);
	string_add(&update->lock, ":new");
	update->fd = take_lock(update->lock.text);
	umask(mask);
	if (update->fd < 0)
		return complain_about(update->path);
	for (i = 0; i < COUNT(endings); i++)
		update->handlers[i] = signal(endings[i], SIG_IGN);
	return 1;
}

static int end_update(struct update *update, int is_whole)
{
	struct stat mine, there;
	int i, is_done = 0;

	sync();
	if (fstat(update->fd, &mine) < 0 || stat(update->lock.text, &there) < 0 || !SAME_FILE(&mine, &there))
		complain("%s: another mail took it over", update->path);
	else if (!(is_done = is_whole && (rename(update->lock.text, update->path) == 0 || complain_about(update->path))))
		unlink(update->lock.text);
	close(update->fd);
	for (i = 0; i < COUNT(endings); i++)
		signal(endings[i], update->handlers[i]);
	free(update->path);
	string_free(&update->lock);
	return is_done;
}

static int write_text(const struct update *update, const struct string *text)
{
	return write_all(update->fd, text->text, text->length) || complain_about(update->path);
}

int deliver(const char *user, const struct string *message)
{
	struct update update;
	struct stat status;
	int old, is_whole;

	if (!begin_update(user, &update))
		return 0;
	if (stat(update.path, &status) == 0 && status.st_size + (long)message->length > LARGEST_MAILBOX) {
		complain("%s: the mailbox is full", user);
		is_whole = 0;
	} else if ((old = open(update.path, O_RDONLY)) < 0) {
		is_whole = errno == ENOENT || complain_about(update.path);
	} else {
		is_whole = copy_data(old, update.path, update.fd, update.path);
		close(old);
	}
	return end_update(&update, is_whole && write_text(&update, message));
}

/* Gives each message to `take`, which may keep the string and leave an empty one, until that is false. */
static int for_each_message(const char *path, int (*take)(struct string *, void *), void *context)
{
	struct string line = {0}, text = {0};
	FILE *file = fopen(path, "r");
	int has_line, is_whole = 1;

	if (file == NULL)
		return errno == ENOENT || complain_about(path);
	do {
		has_line = read_line(file, &line);
		if (text.length > 0 && (!has_line || strncmp(line.text, "From ", 5) == 0)) {
			is_whole = take(&text, context);
			string_cut(&text, 0);
		}
		string_add_bytes(&text, line.text, line.length);
		string_add_char(&text, '\n');
	} while (has_line && is_whole);
	string_free(&line);
	string_free(&text);
	return close_input(file, path) && is_whole;
}

static int keep_in_memory(struct string *text, void *context)
{
	struct mailbox *box = context;

	box->messages = make_room(box->messages, box->count, &box->capacity, sizeof *box->messages);
	box->messages[box->count].is_deleted = 0;
	box->messages[box->count++].text = *text;
	memset(text, 0, sizeof *text);
	return 1;
}

int read_mailbox(const char *user, struct mailbox *box) { return for_each_message(path_of(user), keep_in_memory, box); }

struct pruning {
	struct update update;
	const struct mailbox *box;
	size_t next; /* of the messages that were read, the first that has not been met again */
};

/* Messages are known by their text, since others may have come or gone meanwhile. */
static int keep_unless_deleted(struct string *text, void *context)
{
	struct pruning *pruning = context;
	size_t i;

	for (i = pruning->next; i < pruning->box->count; i++) {
		const struct message *known = &pruning->box->messages[i];

		if (known->text.length == text->length && memcmp(known->text.text, text->text, text->length) == 0) {
			pruning->next = i + 1;
			return known->is_deleted || write_text(&pruning->update, text);
		}
	}
	return write_text(&pruning->update, text);
}

int remove_deleted(const char *user, const struct mailbox *box)
{
	struct pruning pruning;

	pruning.box = box;
	pruning.next = 0;
	return begin_update(user, &pruning.update) &&
	       end_update(&pruning.update, for_each_message(pruning.update.path, keep_unless_deleted, &pruning));
}

int append_as_user(const char *path, const struct string *text)
{
	int fd, status = 1;
	pid_t child;

	fflush(stdout);
	if ((child = fork()) < 0)
		return complain_about(path);
	if (child == 0) {
		if (setgid(getgid()) < 0 || (fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600)) < 0 ||
		    !write_all(fd, text->text, text->length) || close(fd) < 0)
			die_about(path);
		sync();
		_exit(0);
	}
	while (waitpid(child, &status, 0) < 0 && errno == EINTR)
		continue;
	return status == 0;
}
