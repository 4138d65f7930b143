/* Paths from the root, worked out from their text. */
#include "command.h"
#include "paths.h"
#include <limits.h>
#include <string.h>
#include <unistd.h>

char *absolute_path(const char *path)
{
	struct string whole = {0};
	char here[PATH_MAX];

	if (*path != '/' && getcwd(here, sizeof here) == NULL)
		return NULL;
	string_add(&whole, *path == '/' || strcmp(here, "/") == 0 ? "" : here);
	while (*(path += strspn(path, "/")) != '\0') {
		size_t length = strcspn(path, "/");

		if (length > 2 || strncmp(path, "..", length) != 0) {
			string_add_char(&whole, '/');
			string_add_bytes(&whole, path, length);
		} else if (length == 2 && whole.length > 0) {
			string_cut(&whole, strrchr(whole.text, '/') - whole.text);
		}
		path += length;
	}
	string_add(&whole, whole.length == 0 ? "/" : "");
	return whole.text;
}
