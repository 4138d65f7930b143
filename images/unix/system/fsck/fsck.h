/*
 * fsck checks, and with -y mends, in three stages: each file's blocks, the names, and the counts.
 * The host's `p32fs fsck` follows the same rules, and a test holds the two to the same result.
 */
#ifndef FSCK_H
#define FSCK_H

#include "disk.h"
#include <stddef.h>

/* main.c */

extern struct superblock super;
extern int is_repairing;

/* Reports damage, and says whether to mend it. */
int problem(uint32_t inode, const char *format, ...);

/* inodes.c */

enum state { FREE, LOST_FILE, LOST_DIRECTORY, NAMED_FILE, NAMED_DIRECTORY };

extern struct file {
	unsigned char state;
	unsigned char is_in_lost_directory;
	uint16_t links;	     /* as the inode has it */
	uint32_t references; /* as it should */
} *files;

struct disk_inode read_inode(uint32_t number);
void write_inode(uint32_t number, const struct disk_inode *);
void forget_inodes(void);

/* How many indirect blocks lie below an inode's address, and how many data blocks. */
#define DEPTH_OF(slot) ((slot) < DIRECT_ADDRESSES ? 0 : (slot) - DIRECT_ADDRESSES + 1)
#define SPAN_OF(depth) ((uint32_t)1 << 8 * (depth))

/* blocks.c */

extern unsigned char *claimed; /* the bitmap as it should be */
extern uint32_t data_blocks;   /* how many are claimed */

int survey_files(void); /* fills in `files` and `claimed`; true if every file is sound */
void mend_files(void);
uint32_t allocate_block(void); /* or 0 */

/* directories.c */

struct name {
	char text[NAME_SIZE + 1];
	uint32_t inode, slot;
	struct name *next;	 /* in the directory's order */
	struct name *next_alike; /* in the index */
};

#define INDEX_SIZE 256

struct directory {
	uint32_t inode;
	struct name *first, **end;
	uint32_t next_slot; /* after the last in use */
	struct name *index[INDEX_SIZE];
};

struct directory *read_directory(uint32_t inode); /* with nothing indexed */
void free_directory(struct directory *);
void index_name(struct directory *, struct name *);
struct name *find_name(struct directory *, const char *text);
void write_slot(uint32_t directory, uint32_t slot, const char *text, uint32_t inode);
void add_name(struct directory *, const char *text, uint32_t inode);

/* names.c */

int check_names(void); /* true if it freed any file */

#endif
