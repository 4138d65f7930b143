// The entries of a directory.
#include "fs.h"

#define ENTRIES_PER_BLOCK (BLOCK_SIZE / sizeof(struct entry))
#define FIRST_ORDINARY_ENTRY 2 // after . and ..

// Returns how many entries there are in the block at `offset`, whose buffer must then be released.
static int read_entries(struct inode *directory, uint offset, struct buffer **buffer)
{
	int block = map_block(directory, offset / BLOCK_SIZE, false);

	if (block <= 0 || (*buffer = read_block(directory->fs, block)) == NULL)
		return -EIO;
	return MIN(directory->stored.size - offset, BLOCK_SIZE) / sizeof(struct entry);
}

// The first words have been compared already.
static bool same_rest(const union name *a, const union name *b)
{
	for (uint i = 1; i < COUNT(a->words); i++)
		if (a->words[i] != b->words[i])
			return false;
	return true;
}

// Returns the inode number that has the place's name, or 0, and sets the place's offset.
int search_directory(struct place *place)
{
	uint size = place->directory->stored.size, first_word = place->name.words[0];

	place->offset = size - size % sizeof(struct entry);
	for (uint offset = 0; offset < size; offset += BLOCK_SIZE) {
		struct buffer *buffer;
		int count = read_entries(place->directory, offset, &buffer);

		TRY(count);
		// Nothing below can take the buffer for another block.
		release_buffer(buffer);
		struct entry *first = (struct entry *)buffer->data, *end = first + count;
		for (struct entry *entry = first; entry < end; entry++) {
			if (entry->inode == 0) {
				place->offset = MIN(place->offset, offset + (entry - first) * sizeof *entry);
			} else if (entry->name.words[0] == first_word && same_rest(&entry->name, &place->name)) {
				place->offset = offset + (entry - first) * sizeof *entry;
				return entry->inode < place->directory->fs->shape.inodes ? (int)entry->inode : -EIO;
			}
		}
	}
	return 0;
}

int check_empty(struct inode *directory)
{
	for (uint offset = 0; offset < directory->stored.size; offset += BLOCK_SIZE) {
		struct buffer *buffer;
		int count = read_entries(directory, offset, &buffer);

		TRY(count);
		release_buffer(buffer);
		for (int i = offset == 0 ? FIRST_ORDINARY_ENTRY : 0; i < count; i++)
			if (((struct entry *)buffer->data)[i].inode != 0)
				return -ENOTEMPTY;
	}
	return 0;
}

// A null name removes the entry.
int write_entry(struct inode *directory, uint offset, const union name *name, uint inode)
{
	int block = map_block(directory, offset / BLOCK_SIZE, true);

	TRY(block);
	struct buffer *buffer = read_block(directory->fs, block);
	if (buffer == NULL)
		return -EIO;
	struct entry *entry = (struct entry *)(buffer->data + offset % BLOCK_SIZE);
	if (name == NULL)
		memset(entry, 0, sizeof *entry);
	else
		*entry = (struct entry){inode, *name};
	finish_change(directory->fs, buffer, RANK_DIRECTORY);
	if (offset + sizeof *entry > directory->stored.size)
		directory->stored.size = offset + sizeof *entry;
	mark_modified(directory);
	return 0;
}
