// The calls that ask about a process or the system, or change who a process is.
#include "../io/tty.h"
#include <sys/sysinfo.h>
#include <sys/utsname.h>

int sys_getpid(void) { return current->pid; }
int sys_getppid(void) { return parent_id(current); }
int sys_getuid(void) { return current->real.user; }
int sys_geteuid(void) { return current->effective.user; }
int sys_getgid(void) { return current->real.group; }
int sys_getegid(void) { return current->effective.group; }

// Every process has the same share of the processor.
int sys_nice(void) { return 0; }

static int set_id(ushort *real, ushort *effective, uint id)
{
	if (!is_root() && id != *real)
		return -EPERM;
	if (id != (ushort)id)
		return -EINVAL;
	*real = *effective = id;
	return 0;
}

int sys_setuid(uint id) { return set_id(&current->real.user, &current->effective.user, id); }
int sys_setgid(uint id) { return set_id(&current->real.group, &current->effective.group, id); }

int sys_umask(int mask)
{
	int before = current->umask;

	current->umask = mask & 0777;
	return before;
}

int sys_setsid(void)
{
	leave_terminal();
	current->leads_session = true;
	return current->pid;
}

int sys_times(user_address result)
{
	if (result != 0)
		TRY(copy_out(result, &current->times, sizeof current->times));
	return ticks;
}

int sys_uname(user_address result)
{
	static const struct utsname names = {"P32W Unix", "p32w", "0.7", "M7", "p32w"};

	return copy_out(result, &names, sizeof names);
}

// A size of 0 comes from a program that is older than the paging counters.
static int copy_sized(user_address to, const void *from, uint wanted, uint old_size, uint full_size)
{
	return copy_out(to, from, wanted == 0 ? old_size : MIN(wanted, full_size));
}

int sys_pinfo(uint slot, user_address result, uint size)
{
	struct pinfo info = {0};

	if (slot >= NPROC)
		return -EINVAL;
	struct process *p = &processes[slot];
	if (p->state != P_FREE) {
		info.pi_pid = p->pid;
		info.pi_ppid = parent_id(p);
		info.pi_state = p->state;
		info.pi_uid = p->real.user;
		info.pi_tty = p->terminal == NULL ? -1 : p->terminal - ttys;
		info.pi_size = p->space.heap_end + USER_TOP - p->space.stack_start;
		info.pi_ticks = p->times.tms_utime + p->times.tms_stime;
		memcpy(info.pi_name, p->name, sizeof info.pi_name);
		info.pi_paging = paging_of(p);
		info.pi_child_paging = p->child_paging;
	}
	return copy_sized(result, &info, size, offsetof(struct pinfo, pi_paging), sizeof info);
}

int sys_sysinfo(user_address result, uint size)
{
	struct sysinfo info = {ticks / HZ, ram_bytes, (free_pages - promised_pages) * PAGE_SIZE};

	memcpy(info.si_load, load_averages, sizeof info.si_load);
	info.si_paging = paging_of_the_dead;
	FOR_EACH_PROCESS(p) {
		struct paging paging = paging_of(p);

		add_paging(&info.si_paging, &paging);
		info.si_processes++;
	}
	return copy_sized(result, &info, size, offsetof(struct sysinfo, si_paging), sizeof info);
}
