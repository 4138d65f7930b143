/* Adding files to an archive. */
#include "links.h"
#include "owners.h"
#include "paths.h"
#include "tar.h"
#include <ctype.h>
#include <fcntl.h>
#include <unistd.h>

static void set_text(struct string *string, const char *text)
{
	string_cut(string, 0);
	string_add(string, text);
}

/* An owner that has only a number gets no name. */
static void set_owner(struct string *string, const char *name) { set_text(string, isdigit((unsigned char)*name) ? "" : name); }

static void describe(const struct visit *file, const char *target, struct member *member)
{
	const char *name = without_root(file->path);

	set_text(&member->name, *name == '\0' ? "." : name);
	if (S_ISDIR(file->status.st_mode) && member->name.text[member->name.length - 1] != '/')
		string_add_char(&member->name, '/');
	set_text(&member->target, target == NULL ? "" : target);
	set_owner(&member->user, user_name(file->status.st_uid));
	set_owner(&member->group, group_name(file->status.st_gid));
	member->status = file->status;
	if (!S_ISREG(file->status.st_mode) || target != NULL)
		member->status.st_size = 0;
}

static int add_file(struct visit *file)
{
	static struct member member;
	const struct stat *status = &file->status;
	int has_twins = !S_ISDIR(status->st_mode) && status->st_nlink > 1, from = -1;
	const char *target = has_twins ? remembered_name(status) : NULL;

	if (is_excluded(file->path))
		return 0;
	if (is_the_archive(status)) {
		if (file->depth == 0 || settings.is_verbose)
			fprintf(stderr, "tar: %s: is the archive itself, and is left out\n", file->path);
		return 0;
	}
	member.is_hard_link = target != NULL;
	if (target == NULL && S_ISLNK(status->st_mode) && (target = link_target(file->reach)) == NULL)
		return complain_about(file->path);
	if (target == NULL && S_ISREG(status->st_mode) && (from = open(file->reach, O_RDONLY)) < 0)
		return complain_about(file->path);
	describe(file, target, &member);
	if (has_twins && !member.is_hard_link)
		remember_name(status, member.name.text);
	if (settings.is_verbose)
		fprintf(settings.listing, "%s\n", member.name.text);
	write_member(&member);
	if (from >= 0) {
		pack_data(member.status.st_size, from, file->path);
		close(from);
	}
	return 1;
}

void add_tree(const char *path) { walk_tree(path, add_file, NULL); }
