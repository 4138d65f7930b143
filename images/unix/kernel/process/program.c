// Programs, kept in memory between runs. Each is an address space that no process has, so exec
// shares its text and data just as fork does a parent's.
#include "../fs/fs.h"

#define MAGIC 0x50333277

struct header {
	uint magic, text, data, bss, entry, flags, symbols, unused;
};

struct program {
	struct inode *inode; // null in a vacant slot
	struct space space;
	user_address entry, first_break;
	uint last_run;
};

static struct program programs[KEPT_PROGRAMS];
static struct program *in_use; // not to be evicted
static uint runs;

// Processes that are running it keep their pages.
void forget_program(struct inode *inode)
{
	struct program *program = inode->program;

	if (program == NULL)
		return;
	destroy_space(&program->space);
	inode->program = NULL;
	program->inode = NULL;
	release_inode(inode);
}

bool evict_program(void)
{
	struct program *oldest = NULL;

	for (struct program *p = programs; p < programs + KEPT_PROGRAMS; p++)
		if (p->inode != NULL && p != in_use && (oldest == NULL || p->last_run < oldest->last_run))
			oldest = p;
	if (oldest != NULL)
		forget_program(oldest->inode);
	return oldest != NULL;
}

static struct program *vacant_program(void)
{
	for (;; evict_program())
		for (struct program *p = programs; p < programs + KEPT_PROGRAMS; p++)
			if (p->inode == NULL)
				return p;
}

static int read_header(struct inode *inode, struct header *header)
{
	struct io io = {NULL, (uint)header, sizeof *header};

	TRY(read_inode(inode, 0, &io));
	if (io.left != 0 || header->magic != MAGIC || header->entry - TEXT_START >= header->text)
		return -ENOEXEC;
	uint stored = inode->stored.size - sizeof *header;
	if (header->text > stored || header->data > stored - header->text)
		return -ENOEXEC;
	return header->text + header->data >= USER_TOP || header->bss >= USER_TOP ? -ENOMEM : 0;
}

// Adds part of the file to the end of the space, in pages of its own.
static int load_segment(struct space *space, struct inode *inode, uint offset, uint size, uint rights)
{
	for (uint done = 0; done < size; done += PAGE_SIZE) {
		uchar *page = take_page();
		uint part = MIN(size - done, PAGE_SIZE);
		struct io io = {NULL, (uint)page, part};

		space->table[space->heap_end / PAGE_SIZE] = (uint)page | PRESENT | rights;
		space->heap_end += PAGE_SIZE;
		memset(page + (part & ~3U), 0, PAGE_SIZE - (part & ~3U));
		TRY(read_inode(inode, offset + done, &io));
	}
	return 0;
}

static int load(struct inode *inode)
{
	struct header header;

	TRY(read_header(inode, &header));
	struct program *program = vacant_program();
	struct space *space = &program->space;
	user_address data_start = TEXT_START + ROUND_UP(header.text, PAGE_SIZE);
	user_address data_end = data_start + ROUND_UP(header.data, PAGE_SIZE);

	if (data_end >= USER_TOP || !has_room(data_end / PAGE_SIZE, FOR_GROWTH))
		return -ENOMEM;
	TRY(create_space(space));
	space->heap_end = TEXT_START;
	space->data_start = data_start;
	int result = load_segment(space, inode, sizeof header, header.text, EXECUTE);
	if (result == 0)
		result = load_segment(space, inode, sizeof header + header.text, header.data, MAY_WRITE);
	if (result < 0) {
		destroy_space(space);
		return result;
	}
	program->entry = header.entry;
	program->first_break = ROUND_UP(data_start + ROUND_UP(header.data, 4) + header.bss, 8);
	program->inode = hold_inode(inode);
	inode->program = program;
	return 0;
}

// Makes a space with the program's text, data and bss, and as yet no stack.
int map_program(struct inode *inode, struct space *space, user_address *entry)
{
	if (inode->program == NULL)
		TRY(load(inode));
	struct program *program = in_use = inode->program;
	int result = copy_space(space, &program->space);

	in_use = NULL;
	TRY(result);
	program->last_run = ++runs;
	*entry = program->entry;
	space->first_break = program->first_break;
	if ((result = set_break(space, space->first_break)) < 0)
		destroy_space(space);
	return result;
}
