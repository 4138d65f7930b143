/* The table of names, and lists and words. */
#include "make.h"
#include <string.h>

static struct name *buckets[sizeof(int) == 2 ? 127 : 4093];

struct name *find_name(const char *text, int creates)
{
	struct name **link;
	unsigned hash = 0;
	const char *p;

	for (p = text; *p != '\0'; p++)
		hash = hash * 31 + *p;
	for (link = &buckets[hash % COUNT(buckets)]; *link != NULL && strcmp((*link)->text, text) != 0;)
		link = &(*link)->next;
	if (*link == NULL && creates) {
		*link = allocate(sizeof **link + (p - text));
		memcpy((*link)->text, text, p - text);
	}
	return *link;
}

void for_each_name(void (*visit)(struct name *))
{
	struct name *name;
	int i;

	for (i = 0; i < COUNT(buckets); i++)
		for (name = buckets[i]; name != NULL; name = name->next)
			visit(name);
}

void add_item(struct list *list, void *item)
{
	if (list->capacity == 0) /* most lists stay short */
		list->items = allocate((list->capacity = 2) * sizeof item);
	list->items = make_room(list->items, list->count, &list->capacity, sizeof item);
	list->items[list->count++] = item;
}

static void reverse(void **items, size_t start, size_t end)
{
	for (; start + 1 < end; start++) {
		void *kept = items[start];

		items[start] = items[--end];
		items[end] = kept;
	}
}

void move_to_front(struct list *list, size_t first)
{
	reverse(list->items, 0, first);
	reverse(list->items, first, list->count);
	reverse(list->items, 0, list->count);
}

char *next_word(char **rest)
{
	char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);

	*rest = end + (*end != '\0');
	*end = '\0';
	return *word == '\0' ? NULL : word;
}

void add_word(struct string *words, const char *word)
{
	if (words->length > 0 && *word != '\0')
		string_add_char(words, ' ');
	string_add(words, word);
}

char *trim(char *text)
{
	char *end = strchr(text += strspn(text, BLANKS), '\0');

	while (end > text && strchr(BLANKS, end[-1]) != NULL)
		*--end = '\0';
	return text;
}

char *match_stem(const char *pattern, const char *word)
{
	size_t before = strcspn(pattern, "%"), length = strlen(word), after;

	if (pattern[before] == '\0')
		return strcmp(pattern, word) == 0 ? copy_string("") : NULL;
	after = strlen(pattern + before + 1);
	if (length < before + after || strncmp(pattern, word, before) != 0 ||
	    strcmp(pattern + before + 1, word + length - after) != 0)
		return NULL;
	return copy_bytes(word + before, length - before - after);
}

void add_with_stem(struct string *result, const char *pattern, const char *stem)
{
	size_t before = strcspn(pattern, "%");

	string_add_bytes(result, pattern, before);
	if (pattern[before] != '\0') {
		string_add(result, stem);
		string_add(result, pattern + before + 1);
	}
}
