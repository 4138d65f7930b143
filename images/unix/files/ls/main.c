/* ls: list files. This part finds and orders them. */
#include "command.h"
#include "ls.h"
#include "paths.h"
#include "terminal.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct options options;

time_t time_of(const struct entry *entry)
{
	const struct stat *status = &entry->status;

	return options.clock == 'c' ? status->st_ctime : options.clock == 'u' ? status->st_atime : status->st_mtime;
}

static long rank(const struct entry *entry)
{
	return options.order == 'S' ? entry->status.st_size : options.order == 't' ? time_of(entry) : 0;
}

static int compare(const void *first, const void *second)
{
	const struct entry *a = options.is_reversed ? second : first, *b = options.is_reversed ? first : second;

	return rank(a) > rank(b) ? -1 : rank(a) < rank(b) ? 1 : strcmp(a->name, b->name);
}

static void sort(struct listing *listing)
{
	if (options.order != 'U' && listing->count > 1)
		qsort(listing->entries, listing->count, sizeof *listing->entries, compare);
}

static void add(struct listing *listing, const char *name, const struct stat *status)
{
	listing->entries = make_room(listing->entries, listing->count, &listing->capacity, sizeof *listing->entries);
	listing->entries[listing->count].name = copy_string(name);
	listing->entries[listing->count++].status = *status;
}

static void add_from_directory(struct listing *listing, const char *name)
{
	int needs_status = options.layout == 'l' || options.order == 'S' || options.order == 't' || options.marks ||
			   options.is_recursive || options.shows_inodes || options.shows_blocks;
	char *path = join_path(listing->directory, name);
	struct stat status;

	memset(&status, 0, sizeof status);
	if (!needs_status || lstat(path, &status) == 0 || complain_about(path))
		add(listing, name, &status);
	free(path);
}

static int has_output;

static void list_contents(const char *path, int has_title)
{
	struct listing listing = {0};
	DIR *directory = opendir(path);
	struct dirent *found;
	size_t i;

	if (directory == NULL) {
		complain_about(path);
		return;
	}
	listing.directory = path;
	while ((found = readdir(directory)) != NULL)
		if (*found->d_name != '.' || options.hidden == 'a' || (options.hidden == 'A' && !is_dots(found->d_name)))
			add_from_directory(&listing, found->d_name);
	closedir(directory);
	if (has_title) {
		fputs(has_output ? "\n" : "", stdout);
		show_name(path);
		fputs(":\n", stdout);
	}
	has_output = 1;
	sort(&listing);
	show_listing(&listing);
	for (i = 0; i < listing.count; i++) {
		struct entry *entry = &listing.entries[i];

		if (options.is_recursive && S_ISDIR(entry->status.st_mode) && !is_dots(entry->name)) {
			char *below = join_path(path, entry->name);

			list_contents(below, 1);
			free(below);
		}
		free(entry->name);
	}
	free(listing.entries);
}

static void list_operands(char **names)
{
	struct listing files = {0}, directories = {0};
	int follows = options.layout != 'l' && options.marks != 'F' && !options.lists_directories_as_files;
	struct stat status;
	size_t i;

	for (; *names != NULL; names++) {
		if ((!follows || stat(*names, &status) < 0) && lstat(*names, &status) < 0)
			complain_about(*names);
		else
			add(S_ISDIR(status.st_mode) && !options.lists_directories_as_files ? &directories : &files, *names, &status);
	}
	sort(&files);
	show_listing(&files);
	has_output = files.count > 0;
	sort(&directories);
	for (i = 0; i < directories.count; i++)
		list_contents(directories.entries[i].name, operand_count > 1 || options.is_recursive);
}

static int screen_width(void)
{
	const char *variable = getenv("COLUMNS");

	return variable != NULL && atoi(variable) > 0 ? atoi(variable) : terminal_columns(1, 80);
}

static void take_option(int option)
{
	switch (option) {
	case '1': options.layout = options.layout == 'l' ? 'l' : '1'; break;
	case 'C': case 'l': case 'm': case 'x': options.layout = option; break;
	case 'g': options.hides_owner = 1; options.layout = 'l'; break;
	case 'o': options.hides_group = 1; options.layout = 'l'; break;
	case 'n': options.is_numeric = 1; options.layout = 'l'; break;
	case 'S': case 't': case 'U': options.order = option; break;
	case 'f': options.order = 'U'; options.hidden = 'a'; break;
	case 'c': case 'u': options.clock = option; break;
	case 'a': case 'A': options.hidden = option; break;
	case 'F': case 'p': options.marks = option; break;
	case 'd': options.lists_directories_as_files = 1; break;
	case 'h': options.is_for_humans = 1; break;
	case 'i': options.shows_inodes = 1; break;
	case 'q': options.hides_controls = 1; break;
	case 'r': options.is_reversed = 1; break;
	case 'R': options.is_recursive = 1; break;
	case 's': options.shows_blocks = 1; break;
	case 'w': options.width = (int)number_or_die(option_value, 1, 10000); break;
	}
}

int main(int argc, char **argv)
{
	static char *here[] = {".", NULL};
	int option;

	start_command("ls", argv, "[-1AaCcdFfghiklmnopqRrSstUux] [-w width] [file...]");
	failure_status = 2;
	options.hides_controls = isatty(1);
	options.layout = options.hides_controls ? 'C' : '1';
	options.width = screen_width();
	while ((option = next_option("1AaCcdFfghiklmnopqRrSstUuw:x", "all=a almost-all=A classify=F directory=d "
				     "human-readable=h inode=i recursive=R reverse=r size=s width=w")) != 0)
		take_option(option);
	if (options.clock != 0 && options.order == 0 && options.layout != 'l')
		options.order = 't';
	list_operands(operand_count == 0 ? here : operands);
	return finish();
}
