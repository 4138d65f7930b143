/* Scratch memory, the memory of trees, the stack of text, and the limit on nesting. */
#include "shell.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORD sizeof(char *)
#define SCRATCH_STEP (256 * WORD)
#define TREE_STEP (96 * WORD) /* small, since each function keeps its last chunk */
#define TEXT_STEP (128 * WORD)
/* A shell that had taken all its address space could never fork again. */
#define MOST_TEXT (WORD == 2 ? 48000L : 1000000L)

struct chunk {
	struct chunk *previous;
	char *free, *end;
};

struct deferred {
	struct deferred *previous;
	void (*action)(void *);
	void *argument;
};

struct item {
	struct item *previous;
	char *string;
};

static struct chunk *scratch_chunks;
static struct deferred *deferred;
static size_t text_capacity;
static char *stack_base;

char *text_bytes;
size_t text_length;

static void out_of_memory(void) { fail("out of memory"); }

void *resize(void *block, size_t size)
{
	if ((block = realloc(block, size)) == NULL)
		out_of_memory();
	return block;
}

char *duplicate(const char *string) { return strcpy(resize(NULL, strlen(string) + 1), string); }

static void *carve(struct chunk **chunks, size_t size, size_t step)
{
	struct chunk *chunk = *chunks;

	if (size > (size_t)-1 - 2 * sizeof *chunk)
		out_of_memory();
	size = (size + WORD - 1) & ~(WORD - 1);
	if (chunk == NULL || size > (size_t)(chunk->end - chunk->free)) {
		if (step < size)
			step = size;
		chunk = resize(NULL, sizeof *chunk + step);
		chunk->previous = *chunks;
		chunk->free = (char *)(chunk + 1);
		chunk->end = chunk->free + step;
		*chunks = chunk;
	}
	chunk->free += size;
	return chunk->free - size;
}

static void free_chunks(struct chunk **chunks, const struct chunk *kept)
{
	struct chunk *chunk;

	while ((chunk = *chunks) != kept) {
		*chunks = chunk->previous;
		free(chunk);
	}
}

void *scratch(size_t size) { return carve(&scratch_chunks, size, SCRATCH_STEP); }

char *scratch_copy(const char *bytes, size_t length)
{
	char *copy = memcpy(scratch(length + 1), bytes, length);

	copy[length] = '\0';
	return copy;
}

void defer(void (*action)(void *), void *argument)
{
	struct deferred *latest = scratch(sizeof *latest);

	latest->previous = deferred;
	latest->action = action;
	latest->argument = argument;
	deferred = latest;
}

void set_mark(struct mark *mark)
{
	if (scratch_chunks == NULL)
		scratch(0);
	mark->chunk = scratch_chunks;
	mark->free = scratch_chunks->free;
	mark->deferred = deferred;
}

void release(const struct mark *mark)
{
	struct deferred *latest;

	while ((latest = deferred) != mark->deferred) {
		deferred = latest->previous;
		latest->action(latest->argument);
	}
	if (scratch_chunks != mark->chunk)
		free_chunks(&scratch_chunks, mark->chunk);
	scratch_chunks->free = mark->free;
}

struct tree *new_tree(void)
{
	struct tree *tree = resize(NULL, sizeof *tree);

	tree->chunks = NULL;
	tree->users = 1;
	defer(drop_tree, tree);
	return tree;
}

void *tree_memory(struct tree *tree, size_t size)
{
	return memset(carve(&tree->chunks, size, TREE_STEP), 0, size);
}

void drop_tree(void *argument)
{
	struct tree *tree = argument;

	if (--tree->users == 0) {
		free_chunks(&tree->chunks, NULL);
		free(tree);
	}
}

/* With 16-bit addresses the stack and the heap share 64 KB, but never a page of 8 KB. */
#define MOST_STACK (WORD == 2 ? 40000L : 500000L)
#define PAGE 8192
#define STACK_MARGIN 1024 /* more than is used between two checks */

void watch_stack(void *base) { stack_base = base; }

void check_depth(void)
{
	char here;
	size_t top = (size_t)&here, used = (size_t)stack_base - top;

	if (used > (size_t)MOST_STACK ||
	    (WORD == 2 && ((top - STACK_MARGIN) & ~(size_t)(PAGE - 1)) < (size_t)sbrk(0)))
		fail("nested too deeply");
}

/* Leaves room for `more` and a NUL. */
static void reserve_text(size_t more)
{
	size_t needed = text_length + more, capacity = needed + needed / 4 + TEXT_STEP;

	if (needed < more || needed > (size_t)MOST_TEXT)
		out_of_memory();
	text_bytes = resize(text_bytes, capacity);
	text_capacity = capacity;
}

void add_char(int c)
{
	if (text_capacity - text_length <= 1)
		reserve_text(1);
	text_bytes[text_length++] = c;
}

void add_bytes(const char *bytes, size_t length)
{
	if (text_capacity - text_length <= length)
		reserve_text(length);
	memcpy(text_bytes + text_length, bytes, length);
	text_length += length;
}

void add_text(const char *string) { add_bytes(string, strlen(string)); }

char *text_from(size_t start)
{
	if (text_capacity == 0)
		reserve_text(0);
	text_bytes[text_length] = '\0';
	return text_bytes + start;
}

void cut_text(size_t start)
{
	text_length = start;
	if (start == 0 && text_capacity > 4 * TEXT_STEP)
		reserve_text(0);
}

char *take_text(size_t start)
{
	char *copy = scratch_copy(text_from(start), text_length - start);

	cut_text(start);
	return copy;
}

void append(struct list *list, char *string)
{
	struct item *item = scratch(sizeof *item);

	item->previous = list->last;
	item->string = string;
	list->last = item;
	list->count++;
}

char **vector_of(const struct list *list)
{
	char **vector = (char **)scratch((list->count + 1) * sizeof *vector) + list->count;
	const struct item *item;

	*vector = NULL;
	for (item = list->last; item != NULL; item = item->previous)
		*--vector = item->string;
	return vector;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

char **sorted_vector_of(const struct list *list)
{
	char **vector = vector_of(list);

	qsort(vector, list->count, sizeof *vector, compare_strings);
	return vector;
}
