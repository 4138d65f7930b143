// Running out of memory, processes, files and disk, and getting them back. This runs on machines
// of several sizes.
#include "check.h"

static void the_break(void)
{
	char *start = sbrk(0), *page = (char *)((long)start + PAGE & -PAGE);

	IS((long)start % 8, 0);
	FAILS(sbrk(-1), ENOMEM);
	FAILS(sbrk(TOP), ENOMEM);
	FAILS(sbrk(0x80000000), ENOMEM);
	IS(sbrk(2 * PAGE), start);
	page[5] = 1;
	IS(sbrk(-2 * PAGE), start + 2 * PAGE);
	FAILS(write(1, page, 1), EFAULT);
	CHILD_ENDS(SIGSEGV, page[5] = 1);
	sbrk(2 * PAGE);
	IS(page[5], 0);
}

static void heap_and_stack_never_meet(void)
{
	char *end = (char *)TOP - 16 * PAGE;

	if (figures().si_free < TOP) {
		FAILS(brk(end), ENOMEM);
		return;
	}
	CHILD_ENDS(0, OK(brk(end)); end[PAGE] = 1; FAILS(sbrk(1), ENOMEM));
	CHILD_ENDS(SIGSEGV, brk(end); end[PAGE - 1] = 1);
}

static void scribble(int *start, int pages)
{
	for (int i = 0; i < pages; i++)
		start[i * PAGE / sizeof *start] = getpid();
	nap(2);
	for (int i = 0; i < pages; i++)
		IS(start[i * PAGE / sizeof *start], getpid());
}

// Forks until refused. Every child then writes all its pages, and lasts until `gate` is closed.
static void crowd(int pages, int error, int *gate, int *report)
{
	int *heap = sbrk(pages * PAGE), count = 0, status;
	pid_t child;

	close(gate[1]);
	for (;; count++) {
		SPAWN(child, scribble(heap, pages); read(gate[0], &status, 1))
		if (child < 0)
			break;
	}
	// The smallest machine has no memory for a full table.
	TRUE(count > 1 && (errno == error || figures().si_ram == 2 << 20));
	if (error == ENOMEM)
		while (sbrk(PAGE) != (void *)-1)
			continue;
	write(report[1], "full", 4);
	while (wait(&status) > 0)
		count -= status == 0;
	IS(count, 0);
}

static void survive_a_crowd(int pages, int error)
{
	unsigned before = figures().si_free;
	int gate[2], report[2];
	pid_t user;

	pipe(gate);
	pipe(report);
	SPAWN(user, become(GUEST, GUESTS); crowd(pages, error, gate, report))
	TRUE(reads(report[0], "full"));
	CHILD_ENDS(EXITED(2), execl(SELF, "", "count", NULL));
	close(gate[1]);
	OK(status_of(user));
	TRUE(figures().si_free >= before - RELOADED);
}

static void full_memory(void) { survive_a_crowd(figures().si_free / PAGE / 9, ENOMEM); }
static void a_full_process_table(void) { survive_a_crowd(0, EAGAIN); }

static void open_many(int *gate, int *report)
{
	close(gate[1]);
	while (open("/", O_RDONLY) >= 0)
		continue;
	write(report[1], errno == ENFILE ? "full" : "more", 4);
	read(gate[0], gate, 1);
}

static void a_full_file_table(void)
{
	int gate[2], report[2];
	pid_t user;

	pipe(gate);
	pipe(report);
	do
		SPAWN(user, become(GUEST, GUESTS); open_many(gate, report))
	while (reads(report[0], "more"));
	AS_GUEST(FAILS(open("/", O_RDONLY), ENFILE));
	put("root's", "fine");
	close(gate[1]);
	while (wait(NULL) > 0)
		continue;
	AS_GUEST(TRUE(holds("root's", "fine")));
}

static void fill(const char *path)
{
	static char block[3000];
	int fd = creat(path, 0600), count;
	long total = 0;

	while ((count = write(fd, block, sizeof block)) > 0)
		total += count;
	IS(errno, ENOSPC);
	IS(status(path).st_size, total);
	close(fd);
}

static void a_full_disk(void)
{
	long before = free_blocks();

	AS_GUEST(fill("big"); FAILS(mkdir("d", 0700), ENOSPC));
	put("root's", "fine");
	fill("rest");
	TRUE(free_blocks() < 3);
	IS(status(".").st_nlink, 2);
	// What is removed can be used at once.
	OK(unlink("big"));
	AS_GUEST(fill("big"));
	TRUE(status("big").st_size > before * 900);
	unlink("big");
	unlink("rest");
	unlink("root's");
	IS(free_blocks(), before);
}

static void no_more_inodes(void)
{
	char name[10];
	int count = 0;

	do
		sprintf(name, "%d", count++);
	while (close(creat(name, 0600)) == 0);
	FAILS(mkdir(name, 0700), ENOSPC);
	OK(unlink("0"));
	OK(mkdir(name, 0700));
}

void (*const tests[])(void) = {
	the_break, heap_and_stack_never_meet, full_memory, a_full_process_table, a_full_file_table, a_full_disk,
	no_more_inodes, NULL,
};
