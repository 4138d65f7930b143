// Address spaces: text, data and heap from the bottom, and the stack from the top.
#include "../process/process.h"

#define TABLE_SIZE (USER_PAGES * sizeof(uint))
#define PAGE_NUMBER(address) ((address) >> PAGE_SHIFT)
#define PAGES_BELOW(address) PAGE_NUMBER((address) + PAGE_SIZE - 1)

// Tables are cleared when first used, and come back clear but for the link in their first word.
static uint *fresh_tables, *tables_end, *free_tables;

#define ASID_MASK 0xFF
static uint next_asid = ASID_MASK + 2;

void start_spaces(void)
{
	// One for each process and each kept program, and one for exec to build in.
	uint count = MIN(NPROC + KEPT_PROGRAMS + 1, low_memory_size() / (4 * TABLE_SIZE));

	fresh_tables = carve(count * TABLE_SIZE);
	tables_end = fresh_tables + count * USER_PAGES;
	flush_tlb();
}

int create_space(struct space *space)
{
	uint *table;

	while (free_tables == NULL && fresh_tables == tables_end)
		if (!evict_program())
			return -ENOMEM;
	if ((table = free_tables) != NULL) {
		free_tables = (uint *)table[0];
		table[0] = 0;
	} else {
		table = memset(fresh_tables, 0, TABLE_SIZE);
		fresh_tables += USER_PAGES;
	}
	*space = (struct space){.table = table, .stack_start = USER_TOP};
	return 0;
}

static void release_pages(uint *table, uint first, uint end)
{
	for (uint *slot = table + first; slot < table + end; slot++) {
		uint entry = *slot;

		if (entry & MAY_WRITE && (!(entry & PRESENT) || is_shared(PAGE_OF(entry))))
			promised_pages--;
		if (entry & PRESENT)
			release_page(PAGE_OF(entry));
		*slot = 0;
	}
}

void destroy_space(struct space *space)
{
	release_pages(space->table, 1, PAGES_BELOW(space->heap_end));
	release_pages(space->table, PAGE_NUMBER(space->stack_start), USER_PAGES);
	space->table[0] = (uint)free_tables;
	free_tables = space->table;
	*space = (struct space){.stack_start = USER_TOP};
}

// A new ASID is the quick way to be rid of a space's entries in the TLB.
static void forget_translations(struct space *space)
{
	space->asid = 0;
	if (space == &current->space)
		activate_space();
}

static void share_pages(uint *to, uint *from, uint first, uint end)
{
	for (uint i = first; i < end; i++) {
		uint entry = from[i] & ~WRITE_NOW;

		to[i] = from[i] = entry;
		if (entry & PRESENT)
			share_page(PAGE_OF(entry));
		if (entry & MAY_WRITE)
			promised_pages++;
	}
}

int copy_space(struct space *to, struct space *from)
{
	uint heap_end = PAGES_BELOW(from->heap_end), stack_start = PAGE_NUMBER(from->stack_start);

	if (!has_room(heap_end - PAGE_NUMBER(from->data_start) + USER_PAGES - stack_start, FOR_GROWTH))
		return -ENOMEM;
	TRY(create_space(to));
	uint *table = to->table;
	share_pages(table, from->table, 1, heap_end);
	share_pages(table, from->table, stack_start, USER_PAGES);
	*to = *from;
	to->table = table;
	to->asid = 0;
	forget_translations(from);
	return 0;
}

int set_break(struct space *space, user_address end)
{
	uint old = PAGES_BELOW(space->heap_end), new = PAGES_BELOW(end);

	if (end < space->first_break || end > space->stack_start - PAGE_SIZE)
		return -ENOMEM;
	if (new > old) {
		if (!has_room(new - old, FOR_GROWTH))
			return -ENOMEM;
		promised_pages += new - old;
		while (old < new)
			space->table[old++] = MAY_WRITE;
	} else if (new < old) {
		release_pages(space->table, new, old);
		forget_translations(space);
	}
	space->heap_end = end;
	return 0;
}

int sys_sbrk(int increase)
{
	user_address before = current->space.heap_end;

	TRY(set_break(&current->space, before + increase));
	return before;
}

static bool grow_stack(struct space *space, user_address address)
{
	uint page = PAGE_NUMBER(address);

	if (address < STACK_LIMIT || page <= PAGES_BELOW(space->heap_end) || !has_room(1, FOR_STACK))
		return false;
	promised_pages++;
	space->table[page] = MAY_WRITE;
	space->stack_start = MIN(space->stack_start, page * PAGE_SIZE);
	current->paging.stack_pages++;
	return true;
}

// Whether the process itself could make the access. This is where the stack grows.
bool may_touch(struct space *space, user_address address, bool writing)
{
	if (address >= USER_TOP)
		return false;
	uint entry = space->table[PAGE_NUMBER(address)];
	return entry == 0 ? grow_stack(space, address) : !writing || entry & MAY_WRITE;
}

static uint private_copy(uint entry)
{
	uchar *copy = memcpy(take_page(), PAGE_OF(entry), PAGE_SIZE);

	release_page(PAGE_OF(entry));
	current->paging.copies++;
	return (uint)copy | entry % PAGE_SIZE;
}

static void load_tlb(user_address address)
{
	struct space *space = &current->space;

	write_tlb((address & ~(PAGE_SIZE - 1)) | (space->asid & ASID_MASK), space->table[PAGE_NUMBER(address)]);
}

// The physical place of an address that may_touch has allowed.
uchar *reach(struct space *space, user_address address, bool writing)
{
	uint *slot = &space->table[PAGE_NUMBER(address)], entry = *slot;

	if (!(entry & (writing ? WRITE_NOW : PRESENT))) {
		if (!(entry & PRESENT)) {
			promised_pages--;
			entry |= (uint)memset(take_page(), 0, PAGE_SIZE) | PRESENT;
		} else if (is_shared(PAGE_OF(entry))) {
			promised_pages--;
			entry = private_copy(entry);
		}
		*slot = entry | WRITE_NOW;
		if (space == &current->space)
			load_tlb(address);
		else
			space->asid = 0;
	}
	return PAGE_OF(entry) + address % PAGE_SIZE;
}

bool resolve_fault(user_address address, bool writing)
{
	if (!may_touch(&current->space, address, writing))
		return false;
	reach(&current->space, address, writing);
	load_tlb(address);
	return true;
}

// For a debugger, which may write even to text: the process then gets a copy of that page.
int patch_word(struct space *space, user_address address, uint value)
{
	if (!may_touch(space, address, false))
		return -EFAULT;
	uint *slot = &space->table[PAGE_NUMBER(address)];
	bool is_text = !(*slot & MAY_WRITE);

	if (is_text && is_shared(PAGE_OF(*slot))) {
		if (!has_room(1, FOR_GROWTH))
			return -ENOMEM;
		*slot = private_copy(*slot);
		forget_translations(space);
	}
	*(uint *)reach(space, address, !is_text) = value;
	return 0;
}

void flush_tlb(void)
{
	for (uint page = 0; page < TLB_SLOTS * PAGE_SIZE; page += PAGE_SIZE) {
		write_tlb(page, 0);
		write_tlb(page | TLB_FETCH_SIDE, 0);
	}
}

// Makes the current process's space the one that user mode sees.
void activate_space(void)
{
	static struct nameplate nameplate = {NAMEPLATE_MAGIC};
	struct space *space = &current->space;

	if ((space->asid ^ next_asid) > ASID_MASK) {
		if ((next_asid & ASID_MASK) == ASID_MASK) {
			flush_tlb();
			next_asid += 2;
		}
		space->asid = next_asid++;
	}
	nameplate.pid = current->pid;
	nameplate.ppid = parent_id(current);
	nameplate.page_table = current->frame->page_table = space->table;
	nameplate.name = current->name;
	enter_space(space->asid & ASID_MASK, &nameplate);
}
