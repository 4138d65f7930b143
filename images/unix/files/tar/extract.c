/* Listing and unpacking members. Nothing is written outside the working directory. */
#include "files.h"
#include "messages.h"
#include "modes.h"
#include "owners.h"
#include "paths.h"
#include "tar.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* They get their modes and dates last, the deepest first. */
static struct directory {
	struct directory *next;
	char *path;
	struct stat status;
} *directories;

static void show_text(const char *before, const struct string *text)
{
	fputs(before, settings.listing);
	put_visibly(text->text, strlen(text->text), settings.listing);
}

static void show_details(const struct member *member)
{
	static int width = 19; /* of owner and size, which only grows */
	const struct stat *status = &member->status;
	char owner[80], size[24], date[24];
	int length;

	if (member->user.length > 0)
		length = sprintf(owner, "%s/", member->user.text);
	else
		length = sprintf(owner, "%u/", (unsigned)status->st_uid);
	if (member->group.length > 0)
		length += sprintf(owner + length, "%s", member->group.text);
	else
		length += sprintf(owner + length, "%u", (unsigned)status->st_gid);
	if (S_ISCHR(status->st_mode) || S_ISBLK(status->st_mode))
		sprintf(size, "%d,%d", (int)major(status->st_rdev), (int)minor(status->st_rdev));
	else
		sprintf(size, "%ld", (long)status->st_size);
	if (length + 1 + (int)strlen(size) > width)
		width = length + 1 + strlen(size);
	strftime(date, sizeof date, "%Y-%m-%d %H:%M", localtime(&status->st_mtime));
	printf("%c%s ", member->is_hard_link ? 'h' : *mode_text(status->st_mode), mode_text(status->st_mode) + 1);
	put_visibly(owner, length, stdout);
	printf("%*s %s ", width - length, size, date);
}

void list_member(struct member *member)
{
	if (settings.is_verbose)
		show_details(member);
	show_text("", &member->name);
	if (settings.is_verbose && (member->is_hard_link || S_ISLNK(member->status.st_mode)))
		show_text(member->is_hard_link ? " link to " : " -> ", &member->target);
	putchar('\n');
	skip_bytes(member->status.st_size);
}

/* Whether a directory on the way is ".." or a symbolic link. */
static int leads_away(char *path)
{
	char *name, *end;
	struct stat status;
	int is_link = 0;

	for (name = path; !is_link; name = end + 1) {
		end = name + strcspn(name, "/");
		if (end - name == 2 && strncmp(name, "..", 2) == 0)
			return 1;
		if (*end == '\0')
			return 0;
		*end = '\0';
		is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
		*end = '/';
	}
	return 1;
}

/* The path on the disk for a name in the archive, which it changes; or NULL if there is none. */
static char *place_of(char *name)
{
	char *path = name + strspn(name, "/"), *end = path + strlen(path);
	long count;

	while (end > path && end[-1] == '/')
		*--end = '\0';
	for (count = settings.stripped; count > 0 && *path != '\0'; count--) {
		path += strcspn(path, "/");
		path += strspn(path, "/");
	}
	if (!leads_away(path))
		return *path == '\0' ? NULL : path;
	complain("%s: would lie outside this directory, and is left out", name);
	return NULL;
}

/* Only root gives files away, and set-id bits go with their owner. */
static void settle_owner(struct member *member)
{
	struct stat *status = &member->status;
	long id;

	if (geteuid() != 0) {
		status->st_mode &= ~(S_ISUID | S_ISGID | (settings.keeps_modes ? 0 : current_umask()));
		status->st_uid = geteuid();
		status->st_gid = getegid();
		return;
	}
	if (member->user.length > 0 && (id = user_id(member->user.text)) >= 0)
		status->st_uid = id;
	if (member->group.length > 0 && (id = group_id(member->group.text)) >= 0)
		status->st_gid = id;
}

static void make_directory(const char *path, const struct stat *status)
{
	struct directory *directory;
	struct stat old;

	if ((lstat(path, &old) < 0 || !S_ISDIR(old.st_mode)) && mkdir(path, 0700) < 0) {
		complain_about(path);
		return;
	}
	if (stat(path, &old) < 0 || (geteuid() != 0 && old.st_uid != geteuid()))
		return;
	directory = allocate(sizeof *directory);
	directory->path = copy_string(path);
	directory->status = *status;
	directory->next = directories;
	directories = directory;
}

void finish_directories(void)
{
	for (; directories != NULL; directories = directories->next)
		set_status(directories->path, &directories->status);
}

/* These two fill the draft, and say whether it is fit to be installed. */
static int draft_file(const char *path, const struct stat *status)
{
	int to = open_draft(path, 0600), is_whole = to >= 0 || complain_about(path);

	is_whole &= unpack_data(status->st_size, to, path);
	if (to >= 0 && close(to) < 0)
		is_whole = complain_about(path);
	return is_whole && set_status(draft_name(), status);
}

static int draft_node(const char *path, struct member *member)
{
	const struct stat *status = &member->status;
	const char *draft = name_draft(path), *twin;
	struct stat one, other;

	if (draft == NULL)
		return complain_about(path);
	if (member->is_hard_link) {
		if ((twin = place_of(member->target.text)) == NULL ||
		    (lstat(twin, &one) == 0 && lstat(path, &other) == 0 && SAME_FILE(&one, &other)))
			return 0;
		errno = EISDIR; /* root would be allowed to link one */
		return (!is_directory(twin) && link(twin, draft) == 0) || complain_about(path);
	}
	if (!S_ISLNK(status->st_mode))
		return mknod(draft, status->st_mode & S_IFMT, status->st_rdev) < 0 ? complain_about(path) : set_status(draft, status);
	if (symlink(member->target.text, draft) == 0)
		return 1;
	complain("%s: %s", path, errno == ENOSYS ? "this system has no symbolic links" : strerror(errno));
	return 0;
}

static int can_be_made(const char *path, const struct stat *status)
{
	struct stat old;

	if ((status->st_mode & S_IFMT) == 0)
		complain("%s: is of an unknown kind", path);
	else if (settings.keeps_old_files && !S_ISDIR(status->st_mode) && lstat(path, &old) == 0)
		complain("%s: exists, and is kept", path);
	else
		return make_parents(path, 0);
	return 0;
}

void extract_member(struct member *member)
{
	const struct stat *status = &member->status;
	int has_data = S_ISREG(status->st_mode) && !member->is_hard_link;
	const char *path;

	if (settings.is_verbose) {
		show_text("", &member->name);
		putc('\n', settings.listing);
	}
	settle_owner(member);
	if (settings.uses_stdout)
		unpack_data(status->st_size, has_data ? 1 : -1, "write error");
	else if ((path = place_of(member->name.text)) == NULL || !can_be_made(path, status))
		skip_bytes(status->st_size);
	else if (S_ISDIR(status->st_mode))
		make_directory(path, status);
	else if (has_data ? draft_file(path, status) : draft_node(path, member))
		install_draft(path);
	else
		discard_draft();
}
