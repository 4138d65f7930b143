/* The lines' ids, in a chain of blocks, so that a change anywhere moves few of them. */
#include "edit.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_LINES (sizeof(int) == 2 ? 64 : 256)
#define WORKING_ROOM 4096 /* that the table leaves for lines and patterns */

struct block {
	struct block *previous, *next;
	int count;
	text_id ids[BLOCK_LINES]; /* negative if flagged */
};

int last_line;

static struct block head, *near = &head;
static int lines_before_near;
static int first_flagged = INT_MAX; /* no earlier line is */

/* Leaves `near` at the line's block. The line after the last is at the end of the last block. */
static text_id *locate(int line)
{
	if (line <= lines_before_near / 2) {
		near = &head;
		lines_before_near = 0;
	}
	while (line <= lines_before_near)
		lines_before_near -= (near = near->previous)->count;
	for (; line > lines_before_near + near->count && near->next != NULL; near = near->next)
		lines_before_near += near->count;
	return &near->ids[line - lines_before_near - 1];
}

text_id line_id(int line) { return labs(*locate(line)); }

void table_replace(int line, text_id id)
{
	text_id *place = locate(line);

	*place = *place < 0 ? -id : id;
}

static void split_near(int kept)
{
	void *room = malloc(WORKING_ROOM);
	struct block *block = room == NULL ? NULL : malloc(sizeof *block);

	free(room);
	if (block == NULL)
		edit_fail("Too many lines for memory");
	block->count = near->count - kept;
	memcpy(block->ids, near->ids + kept, block->count * sizeof(text_id));
	near->count = kept;
	block->previous = near;
	if ((block->next = near->next) != NULL)
		block->next->previous = block;
	near->next = block;
}

void table_insert(int line, text_id id)
{
	text_id *place = locate(line);

	if (near->count == (int)BLOCK_LINES) {
		int kept = place - near->ids; /* so that a row of insertions fills its blocks */

		split_near(kept == 0 ? 1 : kept == near->count ? kept - 1 : kept);
		place = locate(line);
	}
	memmove(place + 1, place, (near->ids + near->count++ - place) * sizeof *place);
	*place = id;
	last_line++;
	if (line <= first_flagged && first_flagged != INT_MAX)
		first_flagged++;
}

void table_delete(int line)
{
	text_id *place = locate(line);
	struct block *block = near;

	memmove(place, place + 1, (block->ids + --block->count - place) * sizeof *place);
	last_line--;
	if (line < first_flagged && first_flagged != INT_MAX)
		first_flagged--;
	if (block->count > 0 || block == &head)
		return;
	near = block->previous;
	lines_before_near -= near->count;
	if ((near->next = block->next) != NULL)
		near->next->previous = near;
	free(block);
}

void flag_line(int line)
{
	text_id *place = locate(line);

	*place = -labs(*place);
	if (line < first_flagged)
		first_flagged = line;
}

int take_flagged_line(void)
{
	for (; first_flagged <= last_line; first_flagged++) {
		text_id *place = locate(first_flagged);

		if (*place < 0) {
			*place = -*place;
			return first_flagged++;
		}
	}
	first_flagged = INT_MAX;
	return 0;
}
