// Inodes in memory. Each change is copied to the cache at once, so an idle one can simply be dropped.
#include "fs.h"

// More than can be held at once by open files, directories, programs, mounts and the next commit.
#define SLOTS 320
#define BUCKETS 64
#define BUCKET(number) (&buckets[(number) % BUCKETS])

static struct inode inodes[SLOTS], *hand = inodes;
static struct inode *buckets[BUCKETS];

#define FOR_EACH_INODE(inode) for (struct inode *inode = inodes; inode < inodes + SLOTS; inode++)

static struct buffer *table_block(struct filesystem *fs, uint number)
{
	return read_block(fs, fs->shape.inode_start + number / INODES_PER_BLOCK);
}
#define STORED_IN(buffer, number) ((struct stored_inode *)(buffer)->data + (number) % INODES_PER_BLOCK)

struct inode *hold_inode(struct inode *inode)
{
	inode->references++;
	return inode;
}

void forget_inode(struct inode *inode)
{
	struct inode **link = BUCKET(inode->number);

	while (*link != inode)
		link = &(*link)->next_in_bucket;
	*link = inode->next_in_bucket;
	inode->fs = NULL;
}

static struct inode *take_slot(struct filesystem *fs, uint number)
{
	struct inode *inode;

	do {
		inode = hand;
		if (++hand == inodes + SLOTS)
			hand = inodes;
	} while (inode->references != 0);
	if (inode->fs != NULL)
		forget_inode(inode);
	inode->fs = fs;
	inode->number = number;
	inode->references = 1;
	inode->next_in_bucket = *BUCKET(number);
	return *BUCKET(number) = inode;
}

// An entry for an inode that is not in use is damage, for fsck to mend.
int get_inode(struct filesystem *fs, uint number, struct inode **result)
{
	struct buffer *buffer;

	for (struct inode *inode = *BUCKET(number); inode != NULL; inode = inode->next_in_bucket)
		if (inode->number == number && inode->fs == fs) {
			*result = hold_inode(inode);
			return 0;
		}
	if (number >= fs->shape.inodes || (buffer = table_block(fs, number)) == NULL)
		return -EIO;
	struct stored_inode *stored = STORED_IN(buffer, number);
	bool sound = stored->mode != 0 && stored->links != 0 && stored->size <= LARGEST_OFFSET;

	if (sound)
		(*result = take_slot(fs, number))->stored = *stored;
	release_buffer(buffer);
	return sound ? 0 : -EIO;
}

static int lowest_free_inode(struct filesystem *fs)
{
	if (SUPER(fs)->free_inodes == 0 && commit_would_free())
		commit();
	for (; fs->inode_hint < fs->shape.inodes; fs->inode_hint++) {
		struct buffer *buffer = table_block(fs, fs->inode_hint);

		if (buffer == NULL)
			return -EIO;
		bool is_free = STORED_IN(buffer, fs->inode_hint)->mode == 0;
		release_buffer(buffer);
		if (is_free)
			return fs->inode_hint++;
	}
	return -ENOSPC;
}

// The caller's, with one link, for which the caller must make an entry.
int new_inode(struct filesystem *fs, int mode, struct inode **result)
{
	int number = lowest_free_inode(fs);

	TRY(number);
	*result = take_slot(fs, number);
	(*result)->stored = (struct stored_inode){mode, 1, current->effective.user, current->effective.group};
	mark_modified(*result);
	SUPER(fs)->free_inodes--;
	mark_changed(fs->super_buffer, RANK_DATA);
	return 0;
}

void release_inode(struct inode *inode)
{
	if (--inode->references == 0 && inode->stored.links == 0)
		await_commit(inode);
}

void store_inode(struct inode *inode)
{
	struct buffer *buffer = table_block(inode->fs, inode->number);

	if (buffer == NULL)
		return;
	struct stored_inode *stored = STORED_IN(buffer, inode->number);
	if (inode->stored.mode == 0) {
		memset(stored, 0, sizeof *stored);
	} else {
		*stored = inode->stored;
		stored->links += inode->lost_links;
	}
	finish_change(inode->fs, buffer, RANK_INODES);
}

// After a change to the inode alone.
void mark_altered(struct inode *inode)
{
	inode->stored.changed = now;
	store_inode(inode);
}

// After a change to the contents.
void mark_modified(struct inode *inode)
{
	inode->stored.modified = now;
	mark_altered(inode);
}

void await_unlinked_inodes(void)
{
	FOR_EACH_INODE(inode)
		if (inode->fs != NULL && inode->stored.links == 0)
			await_commit(inode);
}

// For unmounting. Fails if anything is held but the root, by the mount itself.
int forget_inodes(struct filesystem *fs)
{
	FOR_EACH_INODE(inode)
		if (inode->fs == fs)
			forget_program(inode);
	commit();
	FOR_EACH_INODE(inode)
		if (inode->fs == fs && inode->references > (inode == fs->root))
			return -EBUSY;
	FOR_EACH_INODE(inode)
		if (inode->fs == fs) {
			inode->references = 0;
			forget_inode(inode);
		}
	return 0;
}
