/* Memory that is always there. */
#include "command.h"
#include <stdlib.h>
#include <string.h>

void *reallocate(void *block, size_t size)
{
	if ((block = realloc(block, size > 0 ? size : 1)) == NULL)
		die("out of memory");
	return block;
}

void *allocate(size_t size) { return memset(reallocate(NULL, size), 0, size); }

char *copy_bytes(const char *bytes, size_t length)
{
	char *copy = reallocate(NULL, length + 1);

	copy[length] = '\0';
	return memcpy(copy, bytes, length);
}

char *copy_string(const char *text) { return copy_bytes(text, strlen(text)); }

void *make_room(void *items, size_t used, size_t *capacity, size_t item_size)
{
	size_t wanted = used + used / 2 + 8;

	if (used < *capacity)
		return items;
	if (wanted < used || wanted > (size_t)-1 / item_size)
		die("out of memory");
	*capacity = wanted;
	return reallocate(items, wanted * item_size);
}
