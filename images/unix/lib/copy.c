/* Copying files and trees, so that a failure leaves an old target as it was. */
#include "command.h"
#include "files.h"
#include "links.h"
#include "modes.h"
#include "paths.h"
#include "sizes.h"
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <ustat.h>

static const struct copying *how;
static const char *top_source, *top_target;

/* One file to be copied. `old` is NULL unless the target exists. */
struct job {
	const char *source, *target;
	const struct stat *from, *old;
};

static int fill(const struct job *job, int from, int to)
{
	int is_whole = copy_data(from, job->source, to, job->target);

	return (close(to) == 0 || complain_about(job->target)) && is_whole;
}

static unsigned new_mode(const struct job *job) { return how->preserves ? 0600 : job->from->st_mode & 0777; }

static int write_new(const struct job *job, int from)
{
	int to = open(job->target, O_WRONLY | O_CREAT | O_EXCL, new_mode(job));

	if (to < 0)
		return complain_about(job->target);
	if (fill(job, from, to))
		return !how->preserves || set_status(job->target, job->from);
	unlink(job->target);
	return 0;
}

static int write_draft(const struct job *job, int from, int to)
{
	if (fill(job, from, to) && (!how->preserves || set_status(draft_name(), job->from)))
		return install_draft(job->target);
	discard_draft();
	return 0;
}

/* A draft that nobody could tell from the old file, or -1. */
static int open_twin(const struct job *job)
{
	const struct stat *old = job->old;
	struct stat got;
	int to;

	if (!S_ISREG(old->st_mode) || old->st_nlink > 1 || old->st_size == 0 ||
	    (to = open_draft(job->target, 0600)) < 0)
		return -1;
	if ((chown(draft_name(), old->st_uid, old->st_gid) == 0 ||
	     (fstat(to, &got) == 0 && got.st_uid == old->st_uid && got.st_gid == old->st_gid)) &&
	    chmod(draft_name(), old->st_mode & 07777) == 0)
		return to;
	close(to);
	discard_draft();
	return -1;
}

/* For a device, or a file that has other names or another owner. There must be room before it is emptied. */
static int write_over(const struct job *job, int from)
{
	struct ustat disk;
	int to;

	if (S_ISREG(job->old->st_mode) && ustat(job->old->st_dev, &disk) == 0 &&
	    disk.f_tfree + blocks_of(job->old) < blocks_of(job->from)) {
		errno = ENOSPC;
		return complain_about(job->target);
	}
	if ((to = open(job->target, O_WRONLY | O_TRUNC)) < 0)
		return complain_about(job->target);
	return fill(job, from, to) &&
	       (!how->preserves || !S_ISREG(job->old->st_mode) || set_status(job->target, job->from));
}

static int write_contents(const struct job *job, int from)
{
	int to;

	if (job->old == NULL)
		return write_new(job, from);
	if (!how->replaces && (to = open(job->target, O_WRONLY)) >= 0) {
		close(to);
		return (to = open_twin(job)) < 0 ? write_over(job, from) : write_draft(job, from, to);
	}
	if ((!how->replaces && !how->is_forced) || (to = open_draft(job->target, new_mode(job))) < 0)
		return complain_about(job->target);
	return write_draft(job, from, to);
}

static int copy_contents(const struct job *job)
{
	int from = open(job->source, O_RDONLY), is_done;

	if (from < 0)
		return complain_about(job->source);
	is_done = write_contents(job, from);
	close(from);
	return is_done;
}

/* A device, a symbolic link, or another name for `twin`. */
static int copy_node(const struct job *job, const char *twin)
{
	const char *name = job->target, *text = NULL;
	int result;

	if (twin == NULL && S_ISLNK(job->from->st_mode) && (text = link_target(job->source)) == NULL)
		return complain_about(job->source);
	if (job->old != NULL && (name = name_draft(job->target)) == NULL)
		return complain_about(job->target);
	if (twin != NULL)
		result = link(twin, name);
	else if (text != NULL)
		result = symlink(text, name);
	else
		result = mknod(name, job->from->st_mode & (S_IFMT | 0777), job->from->st_rdev);
	if (result < 0)
		complain_about(job->target);
	else if (!how->preserves || twin != NULL || text != NULL || set_status(name, job->from))
		return job->old == NULL || install_draft(job->target);
	discard_draft();
	return 0;
}

static int copy_file(const struct job *job)
{
	int has_twins = how->keeps_links && job->from->st_nlink > 1;
	const char *twin = has_twins ? remembered_name(job->from) : NULL;

	if (twin != NULL)
		return copy_node(job, twin);
	if (!(S_ISREG(job->from->st_mode) || !how->is_recursive ? copy_contents(job) : copy_node(job, NULL)))
		return 0;
	if (has_twins)
		remember_name(job->from, job->target);
	return 1;
}

/* It is private until it is filled. */
static int start_directory(const struct job *job)
{
	if (!how->is_recursive)
		complain("%s: is a directory; -r copies it", job->source);
	else if (job->old != NULL && !S_ISDIR(job->old->st_mode))
		complain("%s: is not a directory", job->target);
	else
		return job->old != NULL || mkdir(job->target, 0700) == 0 || complain_about(job->target);
	return 0;
}

static char *target_of(const char *source)
{
	const char *rest = source + strlen(top_source);

	return *rest == '\0' ? copy_string(top_target) : join_path(top_target, rest + (*rest == '/'));
}

/* A directory's `total` says whether it is new. */
static int enter(struct visit *file)
{
	char *target = target_of(file->path);
	struct stat old, followed;
	struct job job;
	int is_done = 0;

	if (!how->is_recursive && S_ISLNK(file->status.st_mode))
		stat(file->path, &file->status);
	job.source = file->path;
	job.target = target;
	job.from = &file->status;
	job.old = lstat(target, &old) == 0 ? &old : NULL;
	file->total = job.old == NULL;
	if (!how->replaces && stat(target, &followed) == 0 && SAME_FILE(&followed, job.from))
		complain("%s and %s are the same file", job.source, target);
	else if (S_ISDIR(job.from->st_mode))
		is_done = start_directory(&job);
	else if (job.old != NULL && S_ISDIR(old.st_mode))
		complain("%s: is a directory", target);
	else if (job.old == NULL || how->may_overwrite == NULL || how->may_overwrite(target, job.from, &old))
		is_done = copy_file(&job);
	if (is_done && how->is_verbose && (file->total || !S_ISDIR(job.from->st_mode)))
		printf("'%s' -> '%s'\n", job.source, target);
	free(target);
	return is_done && S_ISDIR(job.from->st_mode);
}

static void leave_directory(struct visit *directory)
{
	char *target = target_of(directory->path);

	if (how->preserves)
		set_status(target, &directory->status);
	else if (directory->total && chmod(target, directory->status.st_mode & 01777 & ~current_umask()) < 0)
		complain_about(target);
	free(target);
}

int copy_tree(const char *source, const char *target, const struct copying *copying)
{
	int earlier_status = exit_status, is_done;
	struct stat from;

	if (copying->is_recursive && lstat(source, &from) == 0 && S_ISDIR(from.st_mode) && lies_within(target, &from)) {
		complain("%s: cannot go inside itself, as %s", source, target);
		return 0;
	}
	how = copying;
	top_source = source;
	top_target = target;
	exit_status = 0;
	walk_tree_in_place(source, enter, leave_directory);
	is_done = exit_status == 0;
	if (is_done)
		exit_status = earlier_status;
	return is_done;
}
