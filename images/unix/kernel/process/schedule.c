// Round-robin scheduling, sleeping and waking.
#include "../fs/fs.h"
#include "../io/tty.h"

#define SLICE 2 // ticks

bool should_yield, idling;

static struct process *first_ready, *last_ready;
static int slice_left = SLICE;

void make_ready(struct process *p)
{
	p->state = P_READY;
	p->next = NULL;
	if (first_ready == NULL)
		first_ready = p;
	else
		last_ready->next = p;
	last_ready = p;
}

// Nothing is left unwritten while the machine waits.
static void idle(void)
{
	idling = true;
	while (first_ready == NULL) {
		if (power_button_pressed)
			shut_down(0);
		commit();
		if (first_ready == NULL && !power_button_pressed) {
			wait_for_lines();
			serve_interrupts(false);
		}
	}
	idling = false;
}

// Runs other processes until the current one, whose state has been changed, has its turn again.
void switch_away(void)
{
	struct process *previous = current;

	if (*previous->kernel_stack != (uint)previous)
		panic("a kernel stack has overflowed");
	if (first_ready == NULL)
		idle();
	current = first_ready;
	first_ready = current->next;
	current->state = P_RUNNING;
	slice_left = SLICE;
	should_yield = false;
	if (current != previous) {
		activate_space();
		switch_stacks(&previous->saved_sp, current->saved_sp);
	}
}

void yield(void)
{
	make_ready(current);
	switch_away();
}

void use_up_slice(void)
{
	if (--slice_left <= 0)
		should_yield = true;
}

// Fails if a signal has come. Otherwise the caller must look again at what it waits for.
int sleep_in(struct queue *queue)
{
	if (current->pending_signals == 0) {
		current->state = P_ASLEEP;
		current->queue = queue;
		current->next = queue->first;
		queue->first = current;
		if (current->awaited_uarts != 0)
			count_readers(current->awaited_uarts, 1);
		switch_away();
	}
	current->awaited_uarts = 0;
	return current->pending_signals == 0 ? 0 : -EINTR;
}

static void leave_queue(struct process *p)
{
	struct process **link = &p->queue->first;

	while (*link != p)
		link = &(*link)->next;
	*link = p->next;
	if (p->awaited_uarts != 0)
		count_readers(p->awaited_uarts, -1);
}

void wake_process(struct process *p)
{
	if (p->state == P_ASLEEP) {
		leave_queue(p);
		make_ready(p);
	}
}

void wake_all(struct queue *queue)
{
	while (queue->first != NULL)
		wake_process(queue->first);
}

// Someone has typed: whoever reads it goes before everything else, however busy the machine.
void wake_urgently(struct queue *queue)
{
	struct process *p;

	while ((p = queue->first) != NULL) {
		leave_queue(p);
		p->state = P_READY;
		if ((p->next = first_ready) == NULL)
			last_ready = p;
		first_ready = p;
		should_yield = true;
	}
}
