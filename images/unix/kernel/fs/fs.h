// The filesystem. commit.c explains the order in which changes reach the disk.
#ifndef FS_H
#define FS_H

#include "../process/process.h"
#include <sys/stat.h>
#include <unistd.h>

// What is on a disk: the superblock, the inodes, a bitmap of the blocks in use, and the rest.

struct superblock {
	uint magic, blocks, inodes;
	uint inode_start, bitmap_start, data_start;
	uint clean, free_blocks, free_inodes;
};

#define DIRECT_BLOCKS 8
#define INDIRECT_LEVELS 3

struct block_tree {
	uint roots[DIRECT_BLOCKS + INDIRECT_LEVELS];
};

struct stored_inode {
	ushort mode, links, user, group; // a free inode has no mode
	uint size;
	time_t modified, changed;
	struct block_tree tree; // a device has its number in place of the first block
};

#define NAME_LENGTH 28

// Filled with nulls, and unterminated at full length.
union name {
	char text[NAME_LENGTH];
	uint words[NAME_LENGTH / 4];
};

struct entry {
	uint inode; // 0 in a vacant one
	union name name;
};

#define ROOT_INODE 1
#define INODES_PER_BLOCK (BLOCK_SIZE / sizeof(struct stored_inode))
#define BITS_PER_BLOCK (BLOCK_SIZE * 8)
#define MOST_LINKS 32767

// What is in memory.

// Changed blocks are written in this order.
enum rank { CLEAN, RANK_DATA, RANK_INDIRECT, RANK_INODES, RANK_DIRECTORY, RANKS };

struct buffer {
	uchar *data; // null until the buffer is first used
	uint sector;
	signed char drive; // -1 while it holds nothing
	uchar rank, references;
	bool recently_used;
	struct buffer *next_in_bucket, *next_changed;
};

// A drive, or the part of the boot card that holds the root.
struct volume {
	int drive;
	uint first_sector, sectors;
};

struct filesystem {
	struct inode *root; // null if nothing is mounted here
	struct inode *covered;
	dev_t device;
	struct volume volume;
	struct superblock shape;     // as it was when mounted and checked
	struct buffer *super_buffer; // held throughout, for the counts and the clean mark
	uint inode_hint, block_hint; // nothing below these is free
	bool examined;		     // its device has been opened and closed, as fsck does
};
#define SUPER(fs) ((struct superblock *)(fs)->super_buffer->data)

struct inode {
	struct filesystem *fs; // null in a vacant slot
	uint number, references;
	struct stored_inode stored;
	uint lost_links; // which the disk must go on counting until the next commit
	bool awaits_commit;
	struct inode *next_in_bucket, *next_awaiting;
	struct filesystem *mounted;
	struct program *program;
};
#define IS_DIRECTORY(inode) S_ISDIR((inode)->stored.mode)
#define IS_DEVICE(inode) (S_ISCHR((inode)->stored.mode) || S_ISBLK((inode)->stored.mode))
#define DEVICE_OF(inode) ((dev_t)(inode)->stored.tree.roots[0])

// Where a path leads: an entry in a directory, which need not exist.
struct place {
	struct inode *directory;
	struct inode *inode; // null if there is no such entry
	union name name;
	uint offset; // of the entry, or of room for it
	bool ends_in_slash;
};

// cache.c
void start_cache(void);
struct buffer *read_sectors(int drive, uint sector);
struct buffer *read_block(struct filesystem *, uint block), *new_block(struct filesystem *, uint block);
#define release_buffer(buffer) ((buffer)->references--)
void mark_changed(struct buffer *, enum rank);
void write_changed(void);
int take_write_error(void);
bool has_lost_writes(int drive);

// commit.c
extern uint last_commit;
void commit(void), commit_finally(void);
bool commit_would_free(void);
void finish_change(struct filesystem *, struct buffer *, enum rank);
void await_commit(struct inode *), drop_link(struct inode *), truncate_inode(struct inode *);
void make_room_for_removal(void);

// blocks.c
int map_block(struct inode *, uint index, bool allocating);
void free_tree(struct filesystem *, const struct block_tree *);

// inode.c
struct inode *hold_inode(struct inode *);
int get_inode(struct filesystem *, uint number, struct inode **);
int new_inode(struct filesystem *, int mode, struct inode **);
void release_inode(struct inode *), forget_inode(struct inode *);
void store_inode(struct inode *), mark_modified(struct inode *), mark_altered(struct inode *);
void await_unlinked_inodes(void);
int forget_inodes(struct filesystem *);

// contents.c
int read_inode(struct inode *, uint offset, struct io *), write_inode(struct inode *, uint offset, struct io *);

// directory.c
int search_directory(struct place *), check_empty(struct inode *);
int write_entry(struct inode *directory, uint offset, const union name *, uint inode);

// path.c
int check_access(struct inode *, int wanted);
int walk_path(const char *path, struct place *), find_place(user_address path, struct place *);
int leave_place(struct place *, int result);
int find_inode(user_address path, struct inode **);

// names.c
int create_at(struct place *, int mode, dev_t device);

// attributes.c
void describe_inode(struct inode *, struct stat *);

// mount.c
#define ROOT_DEVICE 0
extern struct inode *root_directory;
int find_volume(dev_t, struct volume *);
int mount_root(void);
void note_examined(int drive), close_filesystems(void);

#endif
