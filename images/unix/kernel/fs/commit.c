// Keeping the disk sound, whenever the power fails.
//
// Nothing on the disk may lead to something that is not there yet, or that is someone else's.
//
// What is added is safe because the cache writes by rank: data, the bitmap and every new block;
// then indirect blocks; then inodes; then directories. That may be done at any moment.
//
// What is taken away needs the opposite order, so it waits for a commit, which has three rounds.
// When a file is removed:
//  1. Its directory is written. The disk's copy of the inode still counts the link.
//  2. The inode is written, as free.
//  3. The bitmap is written, and only now can the inode and the blocks be used again.
//
// So the worst that a stop leaves is something counted or marked in use that no longer is.
#include "fs.h"

#define MOST_WAITING 64

uint last_commit;

static struct inode *awaiting; // each held once by this list
static uint awaiting_count;

// The former contents of truncated files.
static struct {
	struct filesystem *fs;
	struct block_tree tree;
} discarded[MOST_WAITING];
static uint discarded_count;

// Releases a buffer that has been changed. The disk loses its clean mark before anything else.
void finish_change(struct filesystem *fs, struct buffer *buffer, enum rank rank)
{
	if (SUPER(fs)->clean) {
		SUPER(fs)->clean = 0;
		transfer_block(fs->volume.drive, fs->volume.first_sector, SUPER(fs), true);
	}
	mark_changed(buffer, rank);
	release_buffer(buffer);
}

void await_commit(struct inode *inode)
{
	if (inode->awaits_commit)
		return;
	inode->awaits_commit = true;
	inode->next_awaiting = awaiting;
	awaiting = hold_inode(inode);
	awaiting_count++;
}

// Keeps the lists short. For the start of any call that takes something away.
void make_room_for_removal(void)
{
	if (awaiting_count >= MOST_WAITING || discarded_count == MOST_WAITING)
		commit();
}

// The entry that made the link must have been removed already.
void drop_link(struct inode *inode)
{
	if (inode->stored.links == 0)
		return;
	inode->stored.links--;
	inode->stored.changed = now;
	inode->lost_links++;
	await_commit(inode);
	forget_program(inode);
}

void truncate_inode(struct inode *inode)
{
	make_room_for_removal();
	forget_program(inode);
	discarded[discarded_count].fs = inode->fs;
	discarded[discarded_count++].tree = inode->stored.tree;
	inode->stored.tree = (struct block_tree){0};
	inode->stored.size = 0;
	mark_modified(inode);
}

bool commit_would_free(void) { return awaiting != NULL || discarded_count != 0; }

static void free_inode(struct inode *inode)
{
	struct filesystem *fs = inode->fs;

	free_tree(fs, &inode->stored.tree);
	SUPER(fs)->free_inodes++;
	mark_changed(fs->super_buffer, RANK_DATA);
	fs->inode_hint = MIN(fs->inode_hint, inode->number);
	forget_inode(inode);
}

static void run_rounds(bool even_if_open)
{
	last_commit = ticks;
	write_changed();
	if (!commit_would_free())
		return;

	for (struct inode *inode = awaiting; inode != NULL; inode = inode->next_awaiting) {
		inode->lost_links = 0;
		if (inode->stored.links == 0 && (inode->references == 1 || even_if_open)) {
			if (IS_DEVICE(inode))
				inode->stored.tree = (struct block_tree){0};
			inode->stored.mode = 0;
		}
		store_inode(inode);
	}
	write_changed();

	for (; awaiting != NULL; awaiting = awaiting->next_awaiting) {
		awaiting->awaits_commit = false;
		awaiting->references--;
		if (awaiting->stored.mode == 0)
			free_inode(awaiting);
	}
	for (uint i = 0; i < discarded_count; i++)
		free_tree(discarded[i].fs, &discarded[i].tree);
	awaiting_count = discarded_count = 0;
	write_changed();
}

void commit(void) { run_rounds(false); }

// No process will run again, so files that are only open go too.
void commit_finally(void)
{
	await_unlinked_inodes();
	run_rounds(true);
}

int sys_sync(void)
{
	commit();
	return take_write_error();
}
