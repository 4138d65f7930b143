/* ln: give files more names. */
#include "command.h"
#include "files.h"
#include "paths.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

static int is_symbolic, is_verbose;

static int link_as(const char *source, const char *name, const char *target)
{
	if ((is_symbolic ? symlink(source, name) : link(source, name)) == 0)
		return 1;
	if (is_symbolic && errno == ENOSYS)
		complain("%s: this system has no symbolic links", target);
	else
		complain("cannot link %s to %s: %s", target, source, strerror(errno));
	return 0;
}

/* The old file stays unless the new link can be made. */
static int link_over(const char *source, const char *target)
{
	if (name_draft(target) == NULL)
		return complain_about(target);
	if (link_as(source, draft_name(), target))
		return install_draft(target);
	discard_draft();
	return 0;
}

static void make_link(const char *source, const char *target)
{
	struct stat from, old;
	int has_source = stat(source, &from) == 0, is_done = 0;

	if (!is_symbolic && !has_source)
		complain_about(source);
	else if (!is_symbolic && S_ISDIR(from.st_mode))
		complain("%s: a directory has one name only", source);
	else if (overwriting_policy == 0 || lstat(target, &old) < 0)
		is_done = link_as(source, target, target);
	else if (!has_source || !SAME_FILE(&from, &old))
		is_done = policy_allows(target, &from, &old) && link_over(source, target);
	else if (is_symbolic || from.st_nlink == 1 || strcmp(source, target) == 0)
		complain("%s and %s are the same file", source, target);
	if (is_done && is_verbose)
		printf("'%s' %c> '%s'\n", target, is_symbolic ? '-' : '=', source);
}

int main(int argc, char **argv)
{
	const char *directory = NULL;
	int option, is_plain = 0;

	start_command("ln", argv, "[-fisTv] [-t directory] file... [target]");
	while ((option = next_option("fist:Tv", "force=f interactive=i symbolic=s target-directory=t verbose=v")) != 0) {
		is_symbolic |= option == 's';
		is_verbose |= option == 'v';
		is_plain |= option == 'T';
		if (option == 'f' || option == 'i')
			overwriting_policy = option;
		if (option == 't')
			directory = option_value;
	}
	for_each_source(directory == NULL && operand_count == 1 ? "." : directory, is_plain, make_link);
	return finish();
}
