// What happens when a process calls the kernel, faults or is interrupted.
#include "../fs/fs.h"
#include "../io/tty.h"
#include "../process/process.h"

// A busy system, which never gets to write its changes while idle, does so this often.
#define COMMIT_INTERVAL (5 * HZ)

void serve_interrupts(bool in_user_mode)
{
	uint lines = pending_lines();

	if (lines & TIMER_LINE)
		tick(in_user_mode);
	if (lines & (EVEN_UART_LINE | ODD_UART_LINE))
		serve_uarts(lines);
}

static const uchar fault_signals[] = {
	[CAUSE_ILLEGAL] = SIGILL,     [CAUSE_PRIVILEGE] = SIGILL,   [CAUSE_MISALIGNED] = SIGBUS,
	[CAUSE_BUS] = SIGBUS,	      [CAUSE_BREAK] = SIGTRAP,	    [CAUSE_FETCH_MISS] = SIGSEGV,
	[CAUSE_READ_MISS] = SIGSEGV,  [CAUSE_WRITE_MISS] = SIGSEGV, [CAUSE_PROTECT] = SIGSEGV,
};

static void fault(struct frame *frame, uint cause)
{
	uint address = read_bad_address();

	if (read_status() & STATUS_WAS_SUPERVISOR) {
		print("exception %d at %x, address %x\n", cause, frame->pc, address);
		panic("a fault in the kernel");
	}
	if (cause >= CAUSE_READ_MISS && !(read_tlb_tag() & TLB_FETCH_SIDE) &&
	    resolve_fault(address, cause != CAUSE_READ_MISS))
		return;
	current->fault_cause = cause;
	current->fault_address = address;
	force_signal(fault_signals[cause]);
}

// The work that has to wait until nothing else in the kernel is half done.
static void do_chores(void)
{
	if (power_button_pressed)
		shut_down(0);
	if (ticks - last_commit >= COMMIT_INTERVAL)
		commit();
	if (should_yield)
		yield();
}

// For a long call that need never sleep, at a place where it could. Fails as sleep_in does.
int take_breath(void)
{
	serve_interrupts(false);
	do_chores();
	return current->pending_signals == 0 ? 0 : -EINTR;
}

void before_returning(void)
{
	do_chores();
	if (current->pending_signals != 0)
		act_on_signals();
}

void trap(struct frame *frame, uint cause)
{
	if (cause == CAUSE_SYSCALL) {
		frame->pc += 4;
		frame->r[1] = system_call(frame->r);
		// A tick that fell during the call is the system's time.
		if (pending_lines() & TIMER_LINE)
			tick(false);
	} else if (cause & CAUSE_INTERRUPT) {
		serve_interrupts(true);
	} else {
		fault(frame, cause);
	}
	before_returning();
}
