// Physical memory.
//
// A page is promised as soon as a process could come to need it: when the heap grows, or a
// writable page is shared. So it is sbrk, fork and exec that find memory full, and never a store.
#include "../process/process.h"

#define BANK_BIT(address) (1U << (address) / BANK_SIZE)

uint ram_bytes, free_pages, promised_pages;

static uint banks; // a bit for each one fitted
static uint untouched; // memory from here up has never been used, and is on no list
static void *free_list;
static uchar *references; // to each page
static uint reserve; // pages kept back from ordinary users

#define REFERENCES(page) references[(uint)(page) >> PAGE_SHIFT]

bool is_memory(uint address) { return address < RAM_LIMIT && banks & BANK_BIT(address); }

// The ROM hides the lower half of the first bank.
void find_memory(uint first_free)
{
	for (uint bank = 0; bank < RAM_LIMIT; bank += BANK_SIZE)
		if (bank == 0 || memory_answers(bank)) {
			banks |= BANK_BIT(bank);
			ram_bytes += BANK_SIZE;
		}
	untouched = ROUND_UP(first_free, PAGE_SIZE);
	references = carve(RAM_LIMIT / PAGE_SIZE);
}

// The RAM below the first gap, by which the kernel sizes what it carves.
uint low_memory_size(void)
{
	uint end = 0;

	while (is_memory(end))
		end += BANK_SIZE;
	return end - RAM_START;
}

// Sets memory aside for good, uncleared. Only before start_paging.
void *carve(uint size)
{
	void *start = (void *)untouched;

	untouched += ROUND_UP(size, PAGE_SIZE);
	return start;
}

void start_paging(void)
{
	free_pages = (ram_bytes - untouched) / PAGE_SIZE;
	reserve = MIN(free_pages / 8, 256);
}

// Root may use most of the reserve, and so can log in and clear up. A stack may use more of it
// than the rest of its process, since the penalty for refusal is death.
bool has_room(uint pages, enum need need)
{
	uint kept = is_root() ? reserve / 8 : reserve;

	if (need == FOR_STACK)
		kept -= is_root() ? kept : kept / 2;
	while (free_pages - promised_pages < pages + kept)
		if (!evict_program())
			return false;
	return true;
}

// An uncleared page, which has_room has allowed or which was promised.
void *take_page(void)
{
	void *page = free_list;

	if (free_pages-- == 0)
		panic("a promised page is missing");
	if (page != NULL) {
		free_list = *(void **)page;
	} else {
		while (!is_memory(untouched))
			untouched += BANK_SIZE;
		page = (void *)untouched;
		untouched += PAGE_SIZE;
	}
	REFERENCES(page) = 1;
	return page;
}

void share_page(void *page) { REFERENCES(page)++; }
bool is_shared(void *page) { return REFERENCES(page) > 1; }

void release_page(void *page)
{
	if (--REFERENCES(page) != 0)
		return;
	*(void **)page = free_list;
	free_list = page;
	free_pages++;
}
