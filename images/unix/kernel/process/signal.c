// Sending signals, and acting on them on the way back to user mode.
#include "process.h"
#include <sys/syscall.h>

// What a handler finds on its stack.
struct signal_frame {
	uint r[16];
	uint pc, status, cause, bad_address;
};
#define USER_STATUS 9

// A stray signal must not bring the system down, so init dies only of its own faults.
static bool is_ignored(struct process *p, int number)
{
	user_address handler = p->handlers[number];

	return handler == IGNORE || (handler == DEFAULT_ACTION && (number == SIGWINCH || p == INIT));
}

void send_signal(struct process *p, int number)
{
	if (p->state == P_ZOMBIE || (is_ignored(p, number) && !p->traced))
		return;
	p->pending_signals |= SIGNAL_BIT(number);
	if (p->state == P_STOPPED && number == SIGKILL)
		make_ready(p);
	else
		wake_process(p);
}

// For a fault, which would only happen again if it were ignored.
void force_signal(int number)
{
	if (current->handlers[number] == IGNORE)
		current->handlers[number] = DEFAULT_ACTION;
	current->pending_signals |= SIGNAL_BIT(number);
}

static void call_handler(int number)
{
	struct frame *frame = current->frame;
	struct signal_frame saved = {
		.pc = frame->pc,
		.status = USER_STATUS,
		.cause = current->fault_cause,
		.bad_address = current->fault_address,
	};
	user_address sp = (frame->r[SP] - sizeof saved) & ~3U;

	memcpy(saved.r, frame->r, sizeof saved.r);
	if (copy_out(sp, &saved, sizeof saved) < 0)
		terminate(SIGSEGV);
	frame->r[1] = number;
	frame->r[2] = current->handlers[number];
	frame->r[SP] = sp;
	frame->pc = current->trampoline & ~3U;
	if (!(current->trampoline & KEEP_HANDLERS))
		current->handlers[number] = DEFAULT_ACTION;
}

static int take_signal(void)
{
	int number = current->pending_signals & SIGNAL_BIT(SIGKILL) ? SIGKILL : 1;

	while (!(current->pending_signals & SIGNAL_BIT(number)))
		number++;
	current->pending_signals &= ~SIGNAL_BIT(number);
	return number;
}

void act_on_signals(void)
{
	while (current->pending_signals != 0) {
		int number = take_signal();

		if (current->traced && number != SIGKILL && (number = stop_for_tracer(number)) == 0)
			continue;
		if (current->handlers[number] == IGNORE)
			continue;
		if (current->handlers[number] != DEFAULT_ACTION && current->trampoline != 0)
			call_handler(number);
		else if (number != SIGWINCH)
			terminate(number);
	}
}

int sys_sigreturn(void)
{
	struct frame *frame = current->frame;
	struct signal_frame saved;

	if (copy_in(&saved, frame->r[SP], sizeof saved) < 0)
		terminate(SIGSEGV);
	memcpy(frame->r + 1, saved.r + 1, sizeof saved.r - sizeof *saved.r);
	frame->pc = saved.pc;
	return saved.r[1];
}

int sys_signal(uint number, user_address handler, user_address trampoline)
{
	if (number == 0 || number >= NSIG || number == SIGKILL)
		return -EINVAL;
	user_address before = current->handlers[number];

	current->handlers[number] = handler;
	if (trampoline != 0)
		current->trampoline = trampoline;
	return before;
}

int sys_kill(pid_t pid, uint number)
{
	struct process *target = find_process(pid);

	if (number >= NSIG)
		return -EINVAL;
	if (target == NULL)
		return -ESRCH;
	if (!is_root() && current->real.user != target->real.user && current->effective.user != target->real.user)
		return -EPERM;
	if (number != 0)
		send_signal(target, number);
	return 0;
}

int sys_pause(void)
{
	struct queue alone = {NULL};

	for (;;)
		TRY(sleep_in(&alone));
}
