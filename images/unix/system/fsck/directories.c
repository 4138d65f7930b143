/* Reading and writing the entries of a directory whose blocks are sound. */
#include "command.h"
#include "fsck.h"
#include <stdlib.h>
#include <string.h>

static struct name *append(struct directory *directory, uint32_t slot, const char *text, uint32_t inode)
{
	struct name *name = allocate(sizeof *name);

	strncpy(name->text, text, NAME_SIZE);
	name->inode = inode;
	name->slot = slot;
	*directory->end = name;
	directory->end = &name->next;
	if (slot >= directory->next_slot)
		directory->next_slot = slot + 1;
	return name;
}

static void read_below(struct directory *directory, uint32_t address, int depth, uint32_t first, uint32_t slots)
{
	uint32_t slot = first * ENTRIES_PER_BLOCK;
	union block block;
	int i;

	if (address == 0)
		return;
	read_block(address, &block);
	for (i = 0; depth > 0 && i < ADDRESSES_PER_BLOCK; i++)
		read_below(directory, block.addresses[i], depth - 1, first + i * SPAN_OF(depth - 1), slots);
	for (i = 0; depth == 0 && i < ENTRIES_PER_BLOCK && slot < slots; i++, slot++)
		if (block.entries[i].inode != 0)
			append(directory, slot, block.entries[i].name, block.entries[i].inode);
}

struct directory *read_directory(uint32_t number)
{
	struct directory *directory = allocate(sizeof *directory);
	struct disk_inode inode;
	uint32_t first = 0;
	int slot;

	inode = read_inode(number);
	directory->inode = number;
	directory->end = &directory->first;
	directory->next_slot = 2;
	for (slot = 0; slot < ADDRESSES; first += SPAN_OF(DEPTH_OF(slot)), slot++)
		read_below(directory, inode.addresses[slot], DEPTH_OF(slot), first, inode.size / sizeof(struct disk_entry));
	return directory;
}

void free_directory(struct directory *directory)
{
	struct name *name;

	while ((name = directory->first) != NULL) {
		directory->first = name->next;
		free(name);
	}
	free(directory);
}

static struct name **bucket_of(struct directory *directory, const char *text)
{
	unsigned hash = 0;

	for (; *text != '\0'; text++)
		hash = hash * 31 + (unsigned char)*text;
	return &directory->index[hash % INDEX_SIZE];
}

void index_name(struct directory *directory, struct name *name)
{
	struct name **bucket = bucket_of(directory, name->text);

	name->next_alike = *bucket;
	*bucket = name;
}

struct name *find_name(struct directory *directory, const char *text)
{
	struct name *name = *bucket_of(directory, text);

	while (name != NULL && strcmp(name->text, text) != 0)
		name = name->next_alike;
	return name;
}

static uint32_t or_new(uint32_t address)
{
	static const union block zeros;

	if (address != 0)
		return address;
	if ((address = allocate_block()) == 0)
		die("%s: there is no room to mend the directories; remove some files first", disk.name);
	write_block(address, &zeros);
	return address;
}

/* The block at `index` in a file, allocated if need be. */
static uint32_t reach_block(struct disk_inode *inode, uint32_t index)
{
	uint32_t address;
	int slot, depth;

	for (slot = 0; index >= SPAN_OF(DEPTH_OF(slot)); slot++)
		index -= SPAN_OF(DEPTH_OF(slot));
	address = inode->addresses[slot] = or_new(inode->addresses[slot]);
	for (depth = DEPTH_OF(slot); depth-- > 0; index %= SPAN_OF(depth)) {
		union block block;
		uint32_t *below = &block.addresses[index / SPAN_OF(depth)];

		read_block(address, &block);
		*below = or_new(*below);
		write_block(address, &block);
		address = *below;
	}
	return address;
}

void write_slot(uint32_t directory, uint32_t slot, const char *text, uint32_t number)
{
	uint32_t address, end = (slot + 1) * sizeof(struct disk_entry);
	struct disk_inode inode;
	union block block;

	inode = read_inode(directory);
	address = reach_block(&inode, slot / ENTRIES_PER_BLOCK);
	read_block(address, &block);
	block.entries[slot % ENTRIES_PER_BLOCK].inode = number;
	strncpy(block.entries[slot % ENTRIES_PER_BLOCK].name, text, NAME_SIZE);
	write_block(address, &block);
	if (inode.size < end)
		inode.size = end;
	write_inode(directory, &inode);
}

void add_name(struct directory *directory, const char *text, uint32_t inode)
{
	write_slot(directory->inode, directory->next_slot, text, inode);
	index_name(directory, append(directory, directory->next_slot, text, inode));
}
