// Waiting for one file, or for any of several.
#include "file.h"
#include <sys/select.h>

#define TICK_MICROSECONDS (1000000 / HZ)

enum { READING, WRITING, EXCEPTIONS, SETS };

// They all look again whenever anything changes.
struct queue selectors;

int wait_on(struct file *file, struct queue *queue)
{
	if (!(file->flags & O_NONBLOCK))
		return sleep_in(queue);
	current->awaited_uarts = 0;
	return -EAGAIN;
}

// Tells those in the queue, and any that are selecting, that a file has changed.
void announce(struct queue *queue)
{
	if (queue->first != NULL)
		wake_all(queue);
	if (selectors.first != NULL)
		wake_all(&selectors);
}

// No file has exceptions.
static bool is_ready(struct file *file, int set)
{
	return set != EXCEPTIONS && (file->kind->is_ready == NULL || file->kind->is_ready(file, set == WRITING));
}

// Returns the number that are ready.
static int poll(const uint *wanted, uint *ready)
{
	int count = 0;

	for (int set = 0; set < SETS; set++) {
		ready[set] = 0;
		for (uint fd = 0, rest = wanted[set]; rest != 0; fd++, rest >>= 1) {
			struct file *file = file_of(fd);

			if (!(rest & 1))
				continue;
			if (file == NULL)
				return -EBADF;
			if (is_ready(file, set)) {
				ready[set] |= 1U << fd;
				count++;
			}
		}
	}
	return count;
}

// Part of this tick has gone, so a wait gets one more.
static int set_deadline(user_address timeout)
{
	struct timeval limit;

	TRY(copy_in(&limit, timeout, sizeof limit));
	if (limit.tv_sec < 0 || limit.tv_usec < 0)
		return -EINVAL;
	uint more_ticks = (limit.tv_usec + (TICK_MICROSECONDS - 1U)) / TICK_MICROSECONDS;
	current->deadline = limit.tv_sec == 0 && more_ticks == 0 ? ticks : timer_after(limit.tv_sec, more_ticks + 1);
	return 0;
}

static int await_any(const uint *wanted, uint *ready)
{
	struct queue alone = {NULL};
	int count;

	while ((count = poll(wanted, ready)) == 0 && ticks < current->deadline)
		TRY(sleep_in(wanted[READING] | wanted[WRITING] ? &selectors : &alone));
	return count;
}

int sys_select(user_address reading, user_address writing, user_address exceptions, user_address timeout)
{
	user_address sets[SETS] = {reading, writing, exceptions};
	uint wanted[SETS] = {0}, ready[SETS];

	for (int set = 0; set < SETS; set++)
		if (sets[set] != 0)
			TRY(copy_in(&wanted[set], sets[set], sizeof *wanted));
	if (timeout != 0)
		TRY(set_deadline(timeout));
	int count = await_any(wanted, ready);
	current->deadline = NEVER;
	current->awaited_uarts = 0;
	TRY(count);
	for (int set = 0; set < SETS; set++)
		if (sets[set] != 0)
			TRY(copy_out(sets[set], &ready[set], sizeof *ready));
	return count;
}
