/* Variables, functions and aliases by name. */
#include "shell.h"
#include <stdlib.h>
#include <string.h>

struct table variables, functions, aliases;

/* The link that leads to the entry, or that ends its bucket. */
static struct entry **link_to(struct table *table, const char *name)
{
	unsigned hash = 0;
	const char *at;
	struct entry **link;

	for (at = name; *at != '\0'; at++)
		hash += hash + hash + *at;
	link = &table->buckets[hash % BUCKETS];
	while (*link != NULL && ((*link)->name[0] != *name || strcmp((*link)->name, name) != 0))
		link = &(*link)->next;
	return link;
}

struct entry *find_entry(struct table *table, const char *name) { return *link_to(table, name); }

struct entry *make_entry(struct table *table, const char *name)
{
	struct entry **link = link_to(table, name), *entry = *link;

	if (entry == NULL) {
		*link = entry = resize(NULL, sizeof *entry + strlen(name));
		entry->next = NULL;
		entry->value = NULL;
		entry->flags = 0;
		strcpy(entry->name, name);
	}
	return entry;
}

void remove_entry(struct table *table, const char *name)
{
	struct entry **link = link_to(table, name), *entry = *link;

	if (entry != NULL) {
		*link = entry->next;
		free(entry->value);
		free(entry);
	}
}

char **sorted_names(struct table *table)
{
	struct list names = { 0 };
	struct entry *entry;
	int i;

	for (i = 0; i < BUCKETS; i++)
		for (entry = table->buckets[i]; entry != NULL; entry = entry->next)
			append(&names, entry->name);
	return sorted_vector_of(&names);
}
