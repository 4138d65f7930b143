// Replacing a process's program. The new space is complete before the old one is given up.
#include "../io/file.h"

#define MOST_STRING_BYTES 4096
#define LONGEST_VECTOR 249

// What goes on the new stack. One is enough, as exec never sleeps.
static struct {
	char strings[MOST_STRING_BYTES];
	uint string_bytes;
	// The count of arguments, then both vectors with their nulls. Until the strings' place is
	// known, an entry is one more than its string's offset.
	uint words[2 * LONGEST_VECTOR + 3];
	uint word_count;
} start;

// Returns the number of entries.
static int gather(user_address vector)
{
	int count = 0;

	for (user_address string; vector != 0; vector += sizeof string) {
		TRY(copy_in(&string, vector, sizeof string));
		if (string == 0)
			break;
		uint used = start.string_bytes;
		int size = copy_string_in(start.strings + used, string, MOST_STRING_BYTES - used);
		if (size == -ENAMETOOLONG || count++ == LONGEST_VECTOR)
			return -E2BIG;
		TRY(size);
		start.words[start.word_count++] = used + 1;
		start.string_bytes += size;
	}
	start.words[start.word_count++] = 0;
	return count;
}

// Returns the stack pointer.
static int build_stack(struct space *space)
{
	user_address strings = (USER_TOP - start.string_bytes) & ~3U, sp = strings - start.word_count * sizeof(uint);
	struct io io = {space, sp, USER_TOP - sp};

	if (check_range(space, sp, io.left, true) < 0)
		return -ENOMEM;
	for (uint i = 1; i < start.word_count; i++)
		if (start.words[i] != 0)
			start.words[i] += strings - 1;
	io_deliver(&io, start.words, strings - sp);
	io_deliver(&io, start.strings, start.string_bytes);
	return sp;
}

static void take_identity(struct place *place)
{
	struct stored_inode *file = &place->inode->stored;

	strncpy(current->name, place->name.text, sizeof current->name - 1);
	for (int number = 1; number < NSIG; number++)
		if (current->handlers[number] != IGNORE)
			current->handlers[number] = DEFAULT_ACTION;
	current->trampoline = 0;
	// A tracer could make the program do anything, so that gets no privilege.
	if (current->traced) {
		send_signal(current, SIGTRAP);
		return;
	}
	if (file->mode & S_ISUID)
		current->effective.user = file->user;
	if (file->mode & S_ISGID)
		current->effective.group = file->group;
}

static int run(struct place *place)
{
	struct space space;
	user_address entry;

	if (!S_ISREG(place->inode->stored.mode))
		return -EACCES;
	TRY(check_access(place->inode, X_OK));
	// Tracing a program is a way of reading it.
	if (current->traced)
		TRY(check_access(place->inode, R_OK));
	if (place->inode->stored.mode & (S_ISUID | S_ISGID))
		TRY(fill_standard_descriptors());
	TRY(map_program(place->inode, &space, &entry));
	int sp = build_stack(&space);
	if (sp < 0) {
		destroy_space(&space);
		return sp;
	}
	if (current->space.table != NULL)
		destroy_space(&current->space);
	current->space = space;
	memset(current->frame->r, 0, sizeof current->frame->r);
	current->frame->r[SP] = sp;
	current->frame->pc = entry;
	take_identity(place);
	activate_space();
	return 0;
}

static int gather_and_run(struct place *place, user_address arguments, user_address environment)
{
	start.string_bytes = 0;
	start.word_count = 1;
	TRY(start.words[0] = gather(arguments));
	TRY(gather(environment));
	return run(place);
}

int sys_execve(user_address path, user_address arguments, user_address environment)
{
	struct place place;

	TRY(find_place(path, &place));
	return leave_place(&place, place.inode == NULL ? -ENOENT : gather_and_run(&place, arguments, environment));
}

int exec_init(const char *path)
{
	struct place place;

	start.string_bytes = strlen(strcpy(start.strings, path)) + 1;
	start.words[0] = start.words[1] = 1;
	start.word_count = 4;
	TRY(walk_path(path, &place));
	return leave_place(&place, place.inode == NULL ? -ENOENT : run(&place));
}
