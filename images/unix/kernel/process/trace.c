// A parent's control of a child that has asked to be traced.
#include "process.h"
#include <sys/ptrace.h>

#define STOPPED_STATUS(signal) ((signal) << 8 | 0x7F)

// Returns the signal that the tracer wants delivered instead, or 0.
int stop_for_tracer(int signal)
{
	current->status = STOPPED_STATUS(signal);
	current->state = P_STOPPED;
	wake_all(&current->parent->for_children);
	switch_away();
	return current->pending_signals & SIGNAL_BIT(SIGKILL) ? 0 : current->status;
}

static int peek(struct process *child, user_address address, user_address result)
{
	if (!may_touch(&child->space, address, false))
		return -EFAULT;
	uint word = *(uint *)reach(&child->space, address, false);
	return copy_out(result, &word, sizeof word);
}

static int set_registers(struct process *child, user_address from)
{
	TRY(copy_in(child->frame, from, PT_REGISTERS * sizeof(uint)));
	child->frame->r[0] = 0;
	return 0;
}

static int resume(struct process *child, uint signal)
{
	if (signal >= NSIG)
		return -EINVAL;
	child->status = signal;
	make_ready(child);
	return 0;
}

int sys_ptrace(int request, pid_t pid, user_address address, uint data)
{
	if (request == PT_TRACE_ME) {
		if (current == INIT)
			return -EPERM;
		current->traced = true;
		return 0;
	}
	struct process *child = find_process(pid);

	if (child == NULL || child->parent != current || child->state != P_STOPPED)
		return -ESRCH;
	if (!is_root() && (child->effective.user != current->effective.user || child->real.user != current->real.user))
		return -EPERM;
	switch (request) {
	case PT_READ_I:
	case PT_READ_D:
		return address % 4 != 0 ? -EFAULT : peek(child, address, data);
	case PT_WRITE_I:
	case PT_WRITE_D:
		return address % 4 != 0 ? -EFAULT : patch_word(&child->space, address, data);
	case PT_GETREGS:
		return copy_out(data, child->frame, PT_REGISTERS * sizeof(uint));
	case PT_SETREGS:
		return set_registers(child, data);
	case PT_CONTINUE:
		return resume(child, data);
	case PT_KILL:
		return resume(child, SIGKILL);
	}
	return -EINVAL;
}
