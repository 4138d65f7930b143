/* Taking path names apart and putting them together. */
#include "paths.h"
#include "command.h"
#include <string.h>

char *join_path(const char *directory, const char *name)
{
	size_t length = strlen(directory);
	char *path = strcpy(allocate(length + strlen(name) + 2), directory);

	if (length > 0 && path[length - 1] != '/')
		path[length++] = '/';
	strcpy(path + length, name);
	return path;
}

/* These two give the length of `path` without its last slashes, or its last name. */
static size_t less_slashes(const char *path, size_t length)
{
	while (length > 1 && path[length - 1] == '/')
		length--;
	return length;
}

static size_t less_name(const char *path, size_t length)
{
	while (length > 0 && path[length - 1] != '/')
		length--;
	return length;
}

char *base_name(const char *path)
{
	size_t end = less_slashes(path, strlen(path));
	size_t start = end == 1 ? 0 : less_name(path, end);

	return copy_bytes(path + start, end - start);
}

char *directory_name(const char *path)
{
	size_t end = less_name(path, less_slashes(path, strlen(path)));

	return end == 0 ? copy_string(".") : copy_bytes(path, less_slashes(path, end));
}

int is_directory(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

int is_dots(const char *name) { return strcmp(name, ".") == 0 || strcmp(name, "..") == 0; }
