// How processes begin and end.
#include "../io/file.h"
#include "../io/tty.h"

#define INIT_PATH "/etc/init"
#define LARGEST_PID 30000
#define SLOTS_FOR_ROOT 4

struct process processes[NPROC], *processes_end = processes + 1, *current = INIT;
struct paging paging_of_the_dead;

struct process *find_process(pid_t pid)
{
	FOR_EACH_PROCESS(p)
		if (p->pid == pid)
			return p;
	return NULL;
}

// Lays out a stack as if its process had been switched away just before first_return.
static void give_stack(struct process *p, uint *page)
{
	p->kernel_stack = page;
	p->frame = (struct frame *)(page + PAGE_SIZE / sizeof *page) - 1;
	p->frame->refills = 0;
	p->saved_sp = (uint *)p->frame - 1;
	*p->saved_sp = (uint)first_return;
	p->saved_sp -= SAVED_BY_SWITCH;
	*page = (uint)p; // an overflow would spoil this
}

void start_init(void)
{
	uint *abandoned;

	INIT->state = P_RUNNING;
	INIT->pid = 1;
	INIT->deadline = INIT->alarm = NEVER;
	INIT->umask = 022;
	INIT->directory = hold_inode(root_directory);
	give_stack(INIT, take_page());
	if (exec_init(INIT_PATH) < 0)
		panic("cannot run " INIT_PATH);
	switch_stacks(&abandoned, INIT->saved_sp);
}

static struct process *vacant_slot(void)
{
	struct process *end = processes + NPROC - (is_root() ? 0 : SLOTS_FOR_ROOT);

	for (struct process *p = processes; p < end; p++)
		if (p->state == P_FREE)
			return p;
	return NULL;
}

static pid_t unused_pid(void)
{
	static pid_t last = 1;

	do
		last = last % LARGEST_PID + 1;
	while (find_process(last) != NULL);
	return last;
}

int sys_fork(void)
{
	struct process *child = vacant_slot();
	struct space space;

	if (child == NULL)
		return -EAGAIN;
	TRY(copy_space(&space, &current->space));
	if (!has_room(1, FOR_GROWTH)) {
		destroy_space(&space);
		return -ENOMEM;
	}
	pid_t pid = unused_pid();
	*child = *current;
	child->pid = pid;
	child->parent = current;
	child->space = space;
	child->alarm = NEVER;
	child->pending_signals = 0;
	child->traced = child->leads_session = false;
	child->times = (struct tms){0};
	child->paging = child->child_paging = (struct paging){0};
	give_stack(child, take_page());
	memcpy(child->frame, current->frame, offsetof(struct frame, page_table));
	child->frame->r[1] = 0;
	hold_inode(child->directory);
	for (int fd = 0; fd < DESCRIPTORS; fd++)
		if (child->files[fd] != NULL)
			child->files[fd]->references++;
	if (child == processes_end)
		processes_end++;
	make_ready(child);
	return pid;
}

static void give_children_to_init(void)
{
	FOR_EACH_PROCESS(p) {
		if (p->parent != current)
			continue;
		p->parent = INIT;
		if (p->state == P_ZOMBIE)
			wake_all(&INIT->for_children);
		else if (p->traced)
			send_signal(p, SIGKILL);
	}
}

// The kernel stack, which this runs on, is left for the parent to free.
void terminate(int status)
{
	if (current == INIT) {
		print("init has ended, with status %x\n", status);
		shut_down(status % 256 == 0 ? status / 256 : 128 + status);
	}
	for (int fd = 0; fd < DESCRIPTORS; fd++)
		if (current->files[fd] != NULL)
			close_descriptor(fd);
	release_inode(current->directory);
	leave_terminal();
	destroy_space(&current->space);
	give_children_to_init();
	current->status = status;
	current->alarm = NEVER;
	current->state = P_ZOMBIE;
	wake_all(&current->parent->for_children);
	switch_away();
}

int sys_exit(int code)
{
	terminate((code & 0xFF) << 8);
	return 0;
}

void add_paging(struct paging *total, const struct paging *more)
{
	total->refills += more->refills;
	total->copies += more->copies;
	total->stack_pages += more->stack_pages;
}

struct paging paging_of(struct process *p)
{
	p->paging.refills = p->frame->refills;
	return p->paging;
}

static void bury(struct process *child)
{
	struct paging paging = paging_of(child);

	add_paging(&paging_of_the_dead, &paging);
	add_paging(&current->child_paging, &paging);
	add_paging(&current->child_paging, &child->child_paging);
	current->times.tms_cutime += child->times.tms_utime + child->times.tms_cutime;
	current->times.tms_cstime += child->times.tms_stime + child->times.tms_cstime;
	release_page(child->kernel_stack);
	child->state = P_FREE;
}

int sys_wait(user_address status)
{
	for (;;) {
		bool has_children = false;

		FOR_EACH_PROCESS(p) {
			if (p->parent != current)
				continue;
			has_children = true;
			if (p->state != P_ZOMBIE && (p->state != P_STOPPED || p->status == 0))
				continue;
			if (status != 0)
				TRY(copy_out(status, &p->status, sizeof p->status));
			p->status = 0;
			if (p->state == P_ZOMBIE)
				bury(p);
			return p->pid;
		}
		if (!has_children)
			return -ECHILD;
		TRY(sleep_in(&current->for_children));
	}
}
