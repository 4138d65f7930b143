// The buffer cache. Changed blocks are never written singly, but all together and in order of rank.
#include "fs.h"

#define MOST_BUFFERS 512
#define BUCKETS 256
#define BUCKET(sector) (&buckets[(sector) / BLOCK_SECTORS % BUCKETS])

static struct buffer buffers[MOST_BUFFERS], *buffers_end, *hand = buffers;
static uchar *storage;
static struct buffer *buckets[BUCKETS];
static struct buffer *first_changed[RANKS], *last_changed[RANKS];
static bool any_changed;
static int write_error;
static uint failed_drives; // a bit for each

void start_cache(void)
{
	uint count = MIN(MOST_BUFFERS, low_memory_size() / (16 * BLOCK_SIZE));

	buffers_end = buffers + count;
	storage = carve(count * BLOCK_SIZE);
}

// A block keeps the rank that it has until it is written. So a new one, which nothing on the disk
// leads to yet, goes out with the data whatever it comes to hold.
void mark_changed(struct buffer *buffer, enum rank rank)
{
	if (buffer->rank != CLEAN)
		return;
	buffer->rank = rank;
	buffer->next_changed = NULL;
	if (first_changed[rank] == NULL)
		first_changed[rank] = buffer;
	else
		last_changed[rank]->next_changed = buffer;
	last_changed[rank] = buffer;
	any_changed = true;
}

bool has_lost_writes(int drive) { return failed_drives >> drive & 1; }

static void note_failure(struct buffer *buffer)
{
	if (!has_lost_writes(buffer->drive))
		print("drive %d: cannot write sector %d; changes are being lost\n", buffer->drive, buffer->sector);
	failed_drives |= 1 << buffer->drive;
	write_error = -EIO;
}

void write_changed(void)
{
	if (!any_changed)
		return;
	for (int rank = RANK_DATA; rank < RANKS; rank++) {
		for (struct buffer *b = first_changed[rank]; b != NULL; b = b->next_changed) {
			if (transfer_block(b->drive, b->sector, b->data, true) < 0)
				note_failure(b);
			b->rank = CLEAN;
			serve_interrupts(false);
		}
		first_changed[rank] = NULL;
	}
	any_changed = false;
}

// Whether any write has failed since this was last asked.
int take_write_error(void)
{
	int error = write_error;

	write_error = 0;
	return error;
}

static void empty_buffer(struct buffer *buffer)
{
	if (buffer->drive >= 0) {
		struct buffer **link = BUCKET(buffer->sector);

		while (*link != buffer)
			link = &(*link)->next_in_bucket;
		*link = buffer->next_in_bucket;
	}
	buffer->drive = -1;
}

// The hand goes round, and takes the first buffer that has not been used since it last passed.
static struct buffer *spare_buffer(void)
{
	for (;;) {
		struct buffer *buffer = hand;

		if (++hand == buffers_end)
			hand = buffers;
		if (buffer->data == NULL) {
			buffer->data = storage + (buffer - buffers) * BLOCK_SIZE;
			return buffer;
		}
		if (buffer->references == 0 && !buffer->recently_used) {
			if (buffer->rank != CLEAN)
				write_changed();
			empty_buffer(buffer);
			return buffer;
		}
		buffer->recently_used = false;
	}
}

static struct buffer *get_buffer(int drive, uint sector, bool reading)
{
	struct buffer **bucket = BUCKET(sector), *buffer;

	for (buffer = *bucket; buffer != NULL; buffer = buffer->next_in_bucket)
		if (buffer->sector == sector && buffer->drive == drive) {
			buffer->recently_used = true;
			buffer->references++;
			return buffer;
		}
	buffer = spare_buffer();
	if (reading && transfer_block(drive, sector, buffer->data, false) < 0) {
		buffer->drive = -1;
		return NULL;
	}
	buffer->drive = drive;
	buffer->sector = sector;
	buffer->next_in_bucket = *bucket;
	buffer->references = 1;
	return *bucket = buffer;
}

// These return a buffer that must be released, or null if it cannot be read.

struct buffer *read_sectors(int drive, uint sector) { return get_buffer(drive, sector, true); }

#define SECTOR_OF(fs, block) ((fs)->volume.first_sector + (block) * BLOCK_SECTORS)

struct buffer *read_block(struct filesystem *fs, uint block)
{
	return get_buffer(fs->volume.drive, SECTOR_OF(fs, block), true);
}

// A block that has just been allocated is zeros from the start, whatever the disk still holds.
struct buffer *new_block(struct filesystem *fs, uint block)
{
	struct buffer *buffer = get_buffer(fs->volume.drive, SECTOR_OF(fs, block), false);

	memset(buffer->data, 0, BLOCK_SIZE);
	return buffer;
}
