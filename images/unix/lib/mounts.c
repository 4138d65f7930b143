#include "mounts.h"
#include "command.h"
#include "files.h"
#include <string.h>
#include <unistd.h>

#define TABLE "/etc/mtab"

static struct mounted *describe(const char *special, const char *directory)
{
	struct mounted *entry = allocate(sizeof *entry);
	struct stat status;

	entry->special = copy_string(special);
	entry->directory = copy_string(directory);
	if (stat(directory, &status) == 0)
		entry->device = status.st_dev;
	return entry;
}

struct mounted *read_mounts(void)
{
	struct mounted *first = describe(ROOT_DEVICE, "/"), *last = first;
	struct string line = {0};
	FILE *table = fopen(TABLE, "r");

	if (table == NULL)
		return first;
	while (read_line(table, &line)) {
		char *directory = strchr(line.text, ' ');
		struct stat special, top;

		if (directory == NULL)
			continue;
		*directory++ = '\0';
		if (stat(line.text, &special) == 0 && stat(directory, &top) == 0 && special.st_rdev == top.st_dev)
			last = last->next = describe(line.text, directory);
	}
	string_free(&line);
	fclose(table);
	return first;
}

void write_mounts(const struct mounted *entry)
{
	int fd = open_draft(TABLE, 0644);
	FILE *table = fd < 0 ? NULL : fdopen(fd, "w");

	if (table == NULL) {
		complain_about(TABLE);
		return;
	}
	while ((entry = entry->next) != NULL)
		fprintf(table, "%s %s\n", entry->special, entry->directory);
	if (fclose(table) == EOF || chmod(draft_name(), 0644) < 0)
		complain_about(TABLE);
	else
		install_draft(TABLE);
}
