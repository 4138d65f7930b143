// Open files, of every kind.
#ifndef FILE_H
#define FILE_H

#include "../fs/fs.h"
#include <fcntl.h>

#define OPEN_FILES 128

struct file;

// Only `read` and `write` must be there. They show their progress in the io.
struct file_kind {
	int (*read)(struct file *, struct io *);
	int (*write)(struct file *, struct io *);
	uint (*size)(struct file *);		       // if it can be positioned
	bool (*is_ready)(struct file *, bool writing); // if it can make a process wait
	int (*control)(struct file *, int request, user_address);
	void (*close)(struct file *);
};

struct file {
	uint references; // 0 in a vacant slot
	const struct file_kind *kind;
	int flags;
	uint offset;
	struct inode *inode; // null for a pipe
	union {
		struct pipe *pipe;
		struct volume volume;
		struct {
			struct tty *tty;
			uint session; // the terminal's, when it was opened
		};
	};
};

#define IS_READABLE(file) (((file)->flags & O_ACCMODE) != O_WRONLY)
#define IS_WRITABLE(file) (((file)->flags & O_ACCMODE) != O_RDONLY)

// descriptors.c
struct file *file_of(uint fd);
int new_descriptor(int flags);
void close_descriptor(int fd);

// devices.c
int open_device(struct file *), fill_standard_descriptors(void);

// pipe.c
void start_pipes(void);

// select.c
extern struct queue selectors;
int wait_on(struct file *, struct queue *);
void announce(struct queue *);

#endif
