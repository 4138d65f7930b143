// Physical pages, address spaces, and the kernel's access to them.
#ifndef MEMORY_H
#define MEMORY_H

#include "../machine/machine.h"

#define TEXT_START 0x1000U
#define USER_TOP 0x800000U
#define STACK_LIMIT (USER_TOP - 0x100000U)
#define USER_PAGES (USER_TOP / PAGE_SIZE)

// A page table's entry is a physical address with these, ready for TLBLO, or 0 for no page.
// MAY_WRITE alone is a page of zeros that has not yet been touched. With PRESENT but not WRITE_NOW,
// it is one to be copied before it is written, if others still share it.
#define PRESENT 1
#define WRITE_NOW 2
#define EXECUTE 4
#define MAY_WRITE 8 // the TLB ignores this one
#define PAGE_OF(entry) ((uchar *)((entry) & ~(PAGE_SIZE - 1)))

struct space {
	uint *table;
	user_address data_start, first_break, heap_end;
	user_address stack_start; // of its lowest page
	uint asid;		  // its high bits tell which round of handing out it is from
};

// pages.c
extern uint ram_bytes, free_pages, promised_pages;
enum need { FOR_GROWTH, FOR_STACK };

void find_memory(uint first_free);
uint low_memory_size(void);
void *carve(uint size);
void start_paging(void);
bool is_memory(uint address);
bool has_room(uint pages, enum need);
void *take_page(void);
void share_page(void *), release_page(void *);
bool is_shared(void *page);

// space.c
void start_spaces(void);
int create_space(struct space *), copy_space(struct space *to, struct space *from);
void destroy_space(struct space *);
int set_break(struct space *, user_address);
bool may_touch(struct space *, user_address, bool writing);
uchar *reach(struct space *, user_address, bool writing);
bool resolve_fault(user_address, bool writing);
int patch_word(struct space *, user_address, uint value);
void flush_tlb(void), activate_space(void);

// user.c
// What is left of a read or write. Its addresses have been checked, so moving bytes cannot fail.
struct io {
	struct space *space; // null for the kernel's own memory
	uint address, left;
};

int check_range(struct space *, user_address, uint size, bool writing);
void io_deliver(struct io *, const void *from, uint count);
void io_fetch(struct io *, void *to, uint count);
int copy_in(void *to, user_address from, uint size), copy_out(user_address to, const void *from, uint size);
int copy_string_in(char *to, user_address from, uint room);

#endif
