// The timer, and everything that it drives.
#include "process/process.h"
#include <sys/sysinfo.h>

#define TIMER_COUNT DEVICE_WORD(0xFFFFFF10)
#define TIMER_RELOAD DEVICE_WORD(0xFFFFFF14)
#define TIMER_CONTROL DEVICE_WORD(0xFFFFFF18)
#define TIMER_RUN 1
#define TIMER_ACKNOWLEDGE 2
#define TIMER_RATE 1000000

#define LOAD_INTERVAL (5 * HZ)

uint ticks;
time_t now;
uint load_averages[3];

static uint next_timer = NEVER; // nothing is due before this

void start_clock(void)
{
	now = read_calendar();
	TIMER_COUNT = TIMER_RELOAD = TIMER_RATE / HZ;
	TIMER_CONTROL = TIMER_RUN | TIMER_ACKNOWLEDGE;
}

void stop_clock(void) { TIMER_CONTROL = TIMER_ACKNOWLEDGE; }

// The tick at which so much time will have passed, for a process's deadline or alarm.
uint timer_after(uint seconds, uint more_ticks)
{
	uint last = NEVER - 1, start = ticks + more_ticks;
	uint due = seconds > (last - start) / HZ ? last : start + seconds * HZ;

	next_timer = MIN(next_timer, due);
	return due;
}

static void run_timers(void)
{
	next_timer = NEVER;
	FOR_EACH_PROCESS(p) {
		if (p->alarm <= ticks) {
			p->alarm = NEVER;
			send_signal(p, SIGALRM);
		}
		if (p->deadline <= ticks)
			wake_process(p);
		else
			next_timer = MIN(next_timer, p->deadline);
		next_timer = MIN(next_timer, p->alarm);
	}
}

static void average_load(void)
{
	// exp(-5 s / period) * LOAD_SCALE, for periods of 1, 5 and 15 minutes.
	static const ushort decay[] = {1884, 2014, 2037};
	uint load = 0;

	FOR_EACH_PROCESS(p)
		if (p->state == P_READY || p->state == P_RUNNING)
			load += LOAD_SCALE;
	for (int i = 0; i < 3; i++)
		load_averages[i] = (load_averages[i] * decay[i] + load * (LOAD_SCALE - decay[i])) / LOAD_SCALE;
}

void tick(bool in_user_mode)
{
	TIMER_CONTROL = TIMER_RUN | TIMER_ACKNOWLEDGE;
	if (++ticks % HZ == 0)
		now++;
	if (ticks % LOAD_INTERVAL == 0)
		average_load();
	if (ticks >= next_timer)
		run_timers();
	if (idling)
		return;
	if (in_user_mode)
		current->times.tms_utime++;
	else
		current->times.tms_stime++;
	use_up_slice();
}

int sys_alarm(uint seconds)
{
	uint left = current->alarm == NEVER ? 0 : (current->alarm - ticks - 1) / HZ + 1;

	current->alarm = seconds == 0 ? NEVER : timer_after(seconds, 0);
	return left;
}

int sys_time(user_address result)
{
	if (result != 0)
		TRY(copy_out(result, &now, sizeof now));
	return now;
}

int sys_stime(user_address from)
{
	time_t time;

	if (!is_root())
		return -EPERM;
	TRY(copy_in(&time, from, sizeof time));
	if (time < 0)
		return -EINVAL;
	set_calendar(now = time);
	return 0;
}
