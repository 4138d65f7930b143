/* chmod: change the modes of files. */
#include "command.h"
#include "modes.h"
#include "paths.h"
#include <string.h>

static const char *change;
static unsigned mask;
static int is_recursive, is_verbose;

static int change_mode(struct visit *file)
{
	int mode;

	if (S_ISLNK(file->status.st_mode) && (file->depth > 0 || stat(file->reach, &file->status) < 0))
		return 0;
	mode = apply_mode(change, file->status.st_mode, mask);
	if (chmod(file->reach, mode) < 0)
		complain_about(file->path);
	else if (is_verbose)
		printf("%s: %04o (%s)\n", file->path, mode, mode_text(mode) + 1);
	return is_recursive;
}

/* A mode such as -x is taken out of the arguments before they are read as options. */
static void take_dashed_mode(char **argv)
{
	char **word = argv + 1;

	while (*word != NULL && **word == '-' && strcmp(*word, "--") != 0 && apply_mode(*word, 0, 0) < 0)
		word++;
	if (*word == NULL || **word != '-' || strcmp(*word, "--") == 0)
		return;
	for (change = *word; *word != NULL; word++)
		word[0] = word[1];
}

int main(int argc, char **argv)
{
	int option;

	start_command("chmod", argv, "[-Rv] mode file...");
	if (argc > 0)
		take_dashed_mode(argv);
	while ((option = next_option("Rv", "recursive=R verbose=v")) != 0) {
		is_recursive |= option == 'R';
		is_verbose |= option == 'v';
	}
	if (operand_count < (change == NULL ? 2 : 1))
		usage();
	if (change == NULL)
		change = *operands++;
	mask = current_umask();
	if (apply_mode(change, 0, mask) < 0)
		die("%s: not a mode", change);
	for (; *operands != NULL; operands++)
		walk_tree(*operands, change_mode, NULL);
	return finish();
}
