// Every byte that passes between the kernel and a process passes through here, by way of the
// process's own page table. So a system call can touch nothing that its caller could not.
#include "../process/process.h"

#define LEFT_IN_PAGE(address) (PAGE_SIZE - (address) % PAGE_SIZE)

int check_range(struct space *space, user_address address, uint size, bool writing)
{
	user_address end = address + size;

	if (end < address)
		return -EFAULT;
	for (; address < end; address += LEFT_IN_PAGE(address))
		if (!may_touch(space, address, writing))
			return -EFAULT;
	return 0;
}

static void move(struct io *io, uchar *ours, uint count, bool delivering)
{
	io->left -= count;
	while (count != 0) {
		uint part = MIN(count, LEFT_IN_PAGE(io->address));
		uchar *theirs = io->space == NULL ? (uchar *)io->address : reach(io->space, io->address, delivering);

		if (delivering)
			memcpy(theirs, ours, part);
		else
			memcpy(ours, theirs, part);
		io->address += part;
		ours += part;
		count -= part;
	}
}

void io_deliver(struct io *io, const void *from, uint count) { move(io, (uchar *)from, count, true); }
void io_fetch(struct io *io, void *to, uint count) { move(io, to, count, false); }

static int copy(user_address theirs, void *ours, uint size, bool delivering)
{
	struct io io = {&current->space, theirs, size};

	TRY(check_range(io.space, theirs, size, delivering));
	move(&io, ours, size, delivering);
	return 0;
}

int copy_in(void *to, user_address from, uint size) { return copy(from, to, size, false); }
int copy_out(user_address to, const void *from, uint size) { return copy(to, (void *)from, size, true); }

// Returns the size with the final null, which must fit the room.
int copy_string_in(char *to, user_address from, uint room)
{
	char *next = to;

	while (room != 0) {
		if (!may_touch(&current->space, from, false))
			return -EFAULT;
		uint part = MIN(room, LEFT_IN_PAGE(from));
		const uchar *p = reach(&current->space, from, false), *end = p + part;

		do {
			if ((*next++ = *p++) == '\0')
				return next - to;
		} while (p < end);
		from += part;
		room -= part;
	}
	return -ENAMETOOLONG;
}
