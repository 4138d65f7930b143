/* cp: copy files. */
#include "command.h"
#include "files.h"

static struct copying how;

static void copy(const char *source, const char *target) { copy_tree(source, target, &how); }

int main(int argc, char **argv)
{
	const char *directory = NULL;
	int option, is_plain = 0;

	start_command("cp", argv, "[-afinpRruTv] [-t directory] source... target");
	while ((option = next_option("afinpPRrt:Tuv", "archive=a force=f interactive=i no-clobber=n preserve=p "
						      "recursive=r target-directory=t update=u verbose=v")) != 0) {
		how.is_recursive |= option == 'a' || option == 'r' || option == 'R';
		how.preserves |= option == 'a' || option == 'p';
		how.keeps_links |= option == 'a';
		how.is_forced |= option == 'f';
		how.is_verbose |= option == 'v';
		is_plain |= option == 'T';
		if (option == 'i' || option == 'n' || option == 'u')
			overwriting_policy = option;
		if (option == 't')
			directory = option_value;
	}
	how.may_overwrite = policy_allows;
	for_each_source(directory, is_plain, copy);
	return finish();
}
