// Processes: their lives, their turns on the processor, their signals and their programs.
#ifndef PROCESS_H
#define PROCESS_H

#include "../memory/memory.h"
#include <signal.h>
#include <sys/pinfo.h>
#include <sys/times.h>

#define DESCRIPTORS 20
#define KEPT_PROGRAMS 32

#define SIGNAL_BIT(number) (1U << (number))
#define DEFAULT_ACTION 0
#define IGNORE 1

// Processes that wait for the same thing.
struct queue {
	struct process *first;
};

struct ids {
	ushort user, group;
};

struct process {
	int state; // as in <sys/pinfo.h>
	pid_t pid;
	struct process *parent;
	char name[16];

	struct space space;
	uint *kernel_stack, *saved_sp;
	struct frame *frame;

	struct process *next; // among the ready, or in its queue
	struct queue *queue;  // while it sleeps
	struct queue for_children;
	uint deadline, alarm; // in ticks, or NEVER
	uint awaited_uarts;   // a bit for each one whose input would wake it

	uint pending_signals;
	user_address handlers[NSIG], trampoline;
	uint fault_cause, fault_address;
	bool traced;
	int status; // for the parent: why it died, or stopped and has not yet been asked

	struct ids real, effective;
	int umask;
	struct inode *directory;
	struct file *files[DESCRIPTORS];
	struct tty *terminal;
	bool leads_session;

	struct tms times;
	struct paging paging, child_paging;
};

// table.c
extern struct process processes[NPROC], *current;
extern struct process *processes_end; // no later slot has ever been used
extern struct paging paging_of_the_dead;

#define FOR_EACH_PROCESS(p) \
	for (struct process *p = processes; p < processes_end; p++) \
		if (p->state != P_FREE)
#define INIT (&processes[0])
#define is_root() (current->effective.user == 0)
#define parent_id(p) ((p)->parent == NULL ? 0 : (p)->parent->pid)

struct process *find_process(pid_t);
void start_init(void);
void terminate(int status);
void add_paging(struct paging *total, const struct paging *);
struct paging paging_of(struct process *);

// schedule.c
extern bool should_yield, idling;
void make_ready(struct process *);
void switch_away(void), yield(void), use_up_slice(void);
int sleep_in(struct queue *);
void wake_all(struct queue *), wake_urgently(struct queue *), wake_process(struct process *);

// signal.c
void send_signal(struct process *, int number), force_signal(int number);
void act_on_signals(void);

// trace.c
int stop_for_tracer(int signal);

// program.c
struct inode;
int map_program(struct inode *, struct space *, user_address *entry);
void forget_program(struct inode *);
bool evict_program(void);

// exec.c
int exec_init(const char *path);

// ../calls.c
int system_call(const uint *registers);

#endif
