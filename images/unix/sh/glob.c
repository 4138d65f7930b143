/* The paths that match a pattern, found one level at a time with one directory open. */
#include "shell.h"
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <wildcard.h>

char *remove_escapes(char *pattern)
{
	char *from = pattern, *to = pattern;

	do
		if (*from == '\\' && from[1] != '\0')
			from++;
	while ((*to++ = *from++) != '\0');
	return pattern;
}

static int has_wildcard(const char *pattern)
{
	for (; *pattern != '\0'; pattern++) {
		if (*pattern == '*' || *pattern == '?' || *pattern == '[')
			return 1;
		if (*pattern == '\\' && pattern[1] != '\0')
			pattern++;
	}
	return 0;
}

static void add_path(struct list *paths, const char *directory, const char *name, const char *slashes)
{
	size_t start = text_length;

	add_text(directory);
	add_text(name);
	add_text(slashes);
	append(paths, take_text(start));
}

static void close_directory(void *argument)
{
	DIR **directory = argument;

	if (*directory != NULL)
		closedir(*directory);
	*directory = NULL;
}

static void add_entries(struct list *paths, const char *path, const char *pattern, const char *slashes)
{
	DIR **directory = scratch(sizeof *directory);
	struct dirent *entry;

	*directory = NULL;
	defer(close_directory, directory);
	if ((*directory = opendir(*path != '\0' ? path : ".")) == NULL)
		return;
	while ((entry = readdir(*directory)) != NULL)
		if ((*entry->d_name != '.' || *pattern == '.') && matches_wildcard(pattern, entry->d_name))
			add_path(paths, path, entry->d_name, slashes);
	close_directory(directory);
}

static int exists(const char *path)
{
	struct stat status;

	if (path[strlen(path) - 1] == '/')
		return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
	return lstat(path, &status) == 0;
}

int add_matching_paths(const char *pattern, struct list *fields)
{
	static char *top[] = { "", NULL };
	char **paths = top;
	int count = fields->count, were_listed = 0;

	while (*pattern != '\0' && *paths != NULL) {
		struct list deeper = { 0 };
		size_t length = strcspn(pattern, "/"), gap = strspn(pattern + length, "/");
		char *name = scratch_copy(pattern, length), *slashes = scratch_copy(pattern + length, gap);
		int is_wild = has_wildcard(name);

		if (!is_wild)
			remove_escapes(name);
		for (; *paths != NULL; paths++) {
			check_interrupt();
			(is_wild ? add_entries : add_path)(&deeper, *paths, name, slashes);
		}
		paths = sorted_vector_of(&deeper);
		pattern += length + gap;
		were_listed = is_wild && gap == 0;
	}
	for (; *paths != NULL; paths++)
		if (were_listed || exists(*paths))
			append(fields, *paths);
	return fields->count != count;
}
