/*
 * The first pages stay in memory, as does the one being filled. The others go to a temporary file
 * when they are full. So reading never has to write, and a full disk cannot lock the text in.
 */
#include "edit.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PAGE_SHIFT (sizeof(int) == 2 ? 9 : 12)
#define PAGE (1 << PAGE_SHIFT)
#define RESIDENT (sizeof(int) == 2 ? 8 : 256)
#define CACHED 6

static char *resident[RESIDENT], filling[PAGE];
static long size = 1, resident_count;
static int scratch = -1;

static struct {
	long number; /* from 1 */
	char bytes[PAGE];
} cache[CACHED];

static int seek_page(long number) { return lseek(scratch, (number - resident_count) << PAGE_SHIFT, SEEK_SET) >= 0; }

static void put_away(long number)
{
	if (number == resident_count && number < (long)RESIDENT && (resident[number] = malloc(PAGE)) != NULL) {
		memcpy(resident[resident_count++], filling, PAGE);
		return;
	}
	if ((scratch < 0 && (scratch = open_scratch()) < 0) || !seek_page(number) || !write_all(scratch, filling, PAGE))
		edit_fail_about("temporary file");
}

static const char *page_at(long at)
{
	static int victim;
	long number = at >> PAGE_SHIFT;
	int i;

	if (number < resident_count)
		return resident[number];
	if (number == size >> PAGE_SHIFT)
		return filling;
	for (i = 0; i < CACHED; i++)
		if (cache[i].number == number + 1)
			return cache[i].bytes;
	victim = (victim + 1) % CACHED;
	cache[victim].number = 0;
	if (!seek_page(number) || read(scratch, cache[victim].bytes, PAGE) != PAGE)
		edit_fail_about("temporary file");
	cache[victim].number = number + 1;
	return cache[victim].bytes;
}

static size_t part_of(long at, size_t length)
{
	size_t room = PAGE - ((size_t)at & (PAGE - 1));

	return length < room ? length : room;
}

long store_bytes(const void *bytes, size_t length)
{
	const char *from = bytes;
	long start = size;
	size_t part;

	for (; length > 0; length -= part, from += part) {
		part = part_of(size, length);
		memcpy(filling + ((size_t)size & (PAGE - 1)), from, part);
		if (((size_t)(size + part) & (PAGE - 1)) == 0)
			put_away(size >> PAGE_SHIFT);
		size += part;
	}
	return start;
}

void fetch_bytes(long at, void *bytes, size_t length)
{
	char *to = bytes;
	size_t part;

	for (; length > 0; length -= part, to += part, at += part)
		memcpy(to, page_at(at) + ((size_t)at & (PAGE - 1)), part = part_of(at, length));
}

text_id store_text(const char *text, size_t length)
{
	text_id id = store_bytes(&length, sizeof length);

	store_bytes(text, length);
	return id;
}

text_id fetch_text(text_id id, struct string *text)
{
	size_t length;

	fetch_bytes(id, &length, sizeof length);
	string_cut(text, length);
	fetch_bytes(id += sizeof length, text->text, length);
	return id + length;
}

size_t print_text(text_id id, FILE *to)
{
	size_t length, left, part;

	fetch_bytes(id, &length, sizeof length);
	for (id += sizeof length, left = length; left > 0; left -= part, id += part)
		fwrite(page_at(id) + ((size_t)id & (PAGE - 1)), 1, part = part_of(id, left), to);
	return length;
}
