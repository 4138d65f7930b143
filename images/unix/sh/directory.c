/* cd and pwd. The shell keeps the path by which it came, so `cd ..` goes back through a link. */
#include "shell.h"
#include <errno.h>
#include <paths.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_PATH 1024
#define PHYSICAL 1 /* -P */

static char *present; /* NULL if it cannot be found */

static int is_here(const char *path)
{
	struct stat there, here;

	return path != NULL && *path == '/' && stat(path, &there) == 0 && stat(".", &here) == 0 &&
	       SAME_FILE(&there, &here);
}

static const char *physical_path(void) { return getcwd(scratch(LONGEST_PATH), LONGEST_PATH); }

static void arrive(const char *path)
{
	char *copy = path != NULL ? duplicate(path) : NULL;

	free(present);
	if ((present = copy) != NULL)
		set_variable("PWD", present, EXPORTED);
}

void start_directory(void) { arrive(is_here(variable("PWD")) ? variable("PWD") : physical_path()); }

/* From the root, without `.`, `..` or doubled slashes. */
static char *logical_path(const char *path)
{
	size_t start = text_length, length;

	if (*path != '/' && strcmp(present, "/") != 0)
		add_text(present);
	for (; *(path += strspn(path, "/")) != '\0'; path += length) {
		length = strcspn(path, "/");
		if (length == 2 && path[0] == '.' && path[1] == '.') {
			while (text_length > start && text_bytes[--text_length] != '/')
				continue;
		} else if (length != 1 || *path != '.') {
			add_char('/');
			add_bytes(path, length);
		}
	}
	add_text(text_length == start ? "/" : "");
	return take_text(start);
}

static int change_to(const char *path, int is_physical)
{
	const char *logical = is_physical || (present == NULL && *path != '/') ? NULL : logical_path(path);

	/* The way from the root may be shut, too long or renamed where the way from here is not. */
	if (logical == NULL || chdir(logical) < 0) {
		if (chdir(path) < 0)
			return 0;
		logical = physical_path();
	}
	if (present != NULL)
		set_variable("OLDPWD", present, EXPORTED);
	arrive(logical);
	return 1;
}

static int is_searched_for(const char *path)
{
	size_t dots = strspn(path, ".");

	return dots > 2 || (path[dots] != '/' && path[dots] != '\0');
}

int do_cd(char **arguments)
{
	const char *path = *read_letters(arguments, "PL"), *search = NULL, *candidate;
	int tells = path != NULL && strcmp(path, "-") == 0;

	if (path == NULL || tells)
		path = variable(tells ? "OLDPWD" : "HOME");
	if (path == NULL || *path == '\0')
		path = ".";
	if (is_searched_for(path))
		search = variable("CDPATH");
	while (search != NULL) {
		struct stat status;

		candidate = next_candidate(&search, path);
		if (stat(candidate, &status) == 0 && S_ISDIR(status.st_mode)) {
			tells |= strcmp(candidate, path) != 0;
			path = candidate;
			break;
		}
	}
	if (!change_to(path, letters_seen & PHYSICAL))
		fail("%s: %s", path, strerror(errno));
	if (tells && present != NULL)
		puts(present);
	return 0;
}

int do_pwd(char **arguments)
{
	const char *path;

	read_letters(arguments, "PL");
	if ((path = !(letters_seen & PHYSICAL) && is_here(present) ? present : physical_path()) == NULL)
		fail("cannot find this directory: %s", strerror(errno));
	puts(path);
	return 0;
}
