#include "owners.h"
#include "command.h"
#include <string.h>

#define LARGEST_ID 65535L

struct owner {
	char *name;
	unsigned id;
};

struct table {
	const char *file;
	struct owner *owners;
	size_t count, capacity;
};

static struct table users = {"/etc/passwd"}, groups = {"/etc/group"};

static const char *add_owner(struct table *table, const char *name, unsigned id)
{
	table->owners = make_room(table->owners, table->count, &table->capacity, sizeof *table->owners);
	table->owners[table->count].id = id;
	return table->owners[table->count++].name = copy_string(name);
}

/* Both files have lines that start name:password:number. */
static void load(struct table *table)
{
	struct string line = {0};
	FILE *file = table->file == NULL ? NULL : fopen(table->file, "r");

	table->file = NULL;
	if (file == NULL)
		return;
	while (read_line(file, &line)) {
		char *password = strchr(line.text, ':');
		char *number = password == NULL ? NULL : strchr(password + 1, ':');
		long id;

		if (number == NULL || line.text[0] == '#')
			continue;
		*password = *number++ = '\0';
		number[strcspn(number, ":\r")] = '\0';
		if (parse_number(number, 10, &id))
			add_owner(table, line.text, (unsigned)id);
	}
	string_free(&line);
	fclose(file);
}

static const char *name_of(struct table *table, unsigned id)
{
	char digits[12];
	size_t i;

	load(table);
	for (i = 0; i < table->count; i++)
		if (table->owners[i].id == id)
			return table->owners[i].name;
	sprintf(digits, "%u", id);
	return add_owner(table, digits, id);
}

static long id_of(struct table *table, const char *name)
{
	size_t i;
	long id;

	load(table);
	for (i = 0; i < table->count; i++)
		if (strcmp(table->owners[i].name, name) == 0)
			return table->owners[i].id;
	return parse_number(name, 10, &id) && id >= 0 && id <= LARGEST_ID ? id : -1;
}

const char *user_name(unsigned uid) { return name_of(&users, uid); }
const char *group_name(unsigned gid) { return name_of(&groups, gid); }
long user_id(const char *name) { return id_of(&users, name); }
long group_id(const char *name) { return id_of(&groups, name); }
