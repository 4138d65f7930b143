/* Where each source of cp, mv or ln goes. */
#include "command.h"
#include "files.h"
#include "paths.h"
#include <stdlib.h>
#include <string.h>

int overwriting_policy;

int policy_allows(const char *target, const struct stat *from, const struct stat *old)
{
	switch (overwriting_policy) {
	case 'i': return confirm("overwrite %s?", target);
	case 'n': return 0;
	case 'u': return from->st_mtime > old->st_mtime;
	default: return 1;
	}
}

/* Whether an earlier source has the same last name, so that this one would replace what that became. */
static int is_repeat(char **names, int index, const char *target)
{
	int i;

	for (i = 0; i < index && !is_dots(names[index]); i++)
		if (strcmp(names[i], names[index]) == 0)
			return !is_directory(target);
	return 0;
}

static void act_in_directory(const char *directory, int count, void (*act)(const char *, const char *))
{
	char **names = allocate((count + 1) * sizeof *names);
	int i;

	for (i = 0; i < count; i++) {
		char *target;

		names[i] = base_name(operands[i]);
		target = join_path(directory, is_dots(names[i]) || *names[i] == '/' ? "." : names[i]);
		if (is_repeat(names, i, target))
			complain("%s: would replace %s, which an earlier operand is for", operands[i], target);
		else
			act(operands[i], target);
		free(target);
	}
	free_names(names);
}

void for_each_source(const char *directory, int is_plain, void (*act)(const char *, const char *))
{
	int count = directory == NULL ? operand_count - 1 : operand_count;
	const char *target;

	if (count < 1 || (is_plain && (directory != NULL || count > 1)))
		usage();
	target = directory == NULL ? operands[count] : directory;
	if (!is_plain && is_directory(target))
		act_in_directory(target, count, act);
	else if (directory != NULL || count > 1 ||
		 (*target != '\0' && target[strlen(target) - 1] == '/' && !is_directory(operands[0])))
		complain("%s: is not a directory", target);
	else
		act(operands[0], target);
}

int lies_within(const char *path, const struct stat *directory)
{
	char *place = is_directory(path) ? copy_string(path) : directory_name(path);
	struct stat here, below;
	int is_within = 0, steps;

	for (steps = 0; !is_within && stat(place, &here) == 0; steps++) {
		char *above;

		if (steps > 0 && SAME_FILE(&here, &below))
			break;
		is_within = SAME_FILE(&here, directory);
		below = here;
		above = join_path(place, "..");
		free(place);
		place = above;
	}
	free(place);
	return is_within;
}
