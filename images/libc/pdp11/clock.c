#include "era.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define START_OF_1971 31536000L
#define START_OF_1972 63072000L

long __seconds(unsigned long sixtieths)
{
	return sixtieths / 60 + (__era == 1 ? START_OF_1971 : START_OF_1972);
}

time_t time(time_t *result)
{
	struct timeval now;

	if (__era > 7)
		_gettimeofday(&now, NULL);
	else
		now.tv_sec = _time();
	if (__era <= 2)
		now.tv_sec = (long)ELEMENT_AC << 16 | ELEMENT_MQ;
	if (__era <= 3)
		now.tv_sec = __seconds(now.tv_sec);
	if (result != NULL)
		*result = now.tv_sec;
	return now.tv_sec;
}

int stime(const time_t *now)
{
	struct timeval precise;

	precise.tv_sec = *now;
	precise.tv_usec = 0;
	return __era > 7 ? _settod(&precise, NULL) : _stime(*now);
}

/* Stores the user and the system time of the process (0) or of its children (-1). */
static void get_usage(int whose, clock_t *ticks)
{
	struct {
		struct timeval spent[2];
		long counts[16];
	} usage;
	int i;

	_getrusage(whose, &usage);
	for (i = 0; i < 2; i++)
		ticks[i] = usage.spent[i].tv_sec * 60 + (usage.spent[i].tv_usec * 3 + 25000) / 50000;
}

/* From no moment in particular, and never -1. Before 2.10BSD they come a second at a time. */
static clock_t elapsed_ticks(void)
{
	struct timeval now;

	now.tv_usec = 0;
	if (__era > 7)
		_gettimeofday(&now, NULL);
	else
		now.tv_sec = time(NULL);
	return (now.tv_sec * 60UL + now.tv_usec * 3 / 50000) & 0x7FFFFFFFL;
}

clock_t times(struct tms *t)
{
	struct {
		unsigned user, system;
		long children_user, children_system;
	} v4;

	if (__era <= 3)
		return __fail(ENOSYS);
	if (__era > 7) {
		get_usage(0, &t->tms_utime);
		get_usage(-1, &t->tms_cutime);
	} else if (__era == 7) {
		_times(t);
	} else {
		_times(&v4);
		t->tms_utime = v4.user;
		t->tms_stime = v4.system;
		t->tms_cutime = v4.children_user;
		t->tms_cstime = v4.children_system;
	}
	return elapsed_ticks();
}

unsigned alarm(unsigned seconds)
{
	struct {
		struct timeval interval, value;
	} timer, before;

	if (__era <= 7)
		return _alarm(seconds);
	timer.interval.tv_sec = timer.interval.tv_usec = timer.value.tv_usec = 0;
	timer.value.tv_sec = seconds;
	if (_setitimer(0, &timer, &before) < 0)
		return -1;
	return (unsigned)before.value.tv_sec + (before.value.tv_usec != 0);
}

int pause(void)
{
	if (__era > 7)
		return _select(0, NULL, NULL, NULL, NULL);
	return _pause();
}

int select(int count, fd_set *reading, fd_set *writing, fd_set *urgent, struct timeval *limit)
{
	return _select(count, reading, writing, urgent, limit);
}

static jmp_buf awake;

/* Merely returning would lose an alarm that came just before the pause. */
static void wake(int signal) { longjmp(awake, signal); }

/* V7 has only the alarm, which the program may be using too. */
static unsigned sleep_by_alarm(unsigned seconds)
{
	unsigned pending = alarm(0), nap = pending != 0 && pending < seconds ? pending : seconds;
	__handler_t before = signal(SIGALRM, wake);

	if (setjmp(awake) == 0) {
		alarm(nap);
		pause();
		nap -= alarm(0);
	}
	signal(SIGALRM, before);
	if (pending > nap)
		alarm(pending - nap);
	else if (pending != 0)
		raise(SIGALRM);
	return seconds - nap;
}

unsigned sleep(unsigned seconds)
{
	time_t deadline = time(NULL) + seconds;
	struct timeval nap;

	if (seconds == 0)
		return 0;
	if (__era == 7)
		return sleep_by_alarm(seconds);
	if (__era > 7) {
		nap.tv_sec = seconds;
		nap.tv_usec = 0;
		if (_select(0, NULL, NULL, NULL, &nap) == 0)
			return 0;
	} else if (__era > 3) {
		_sleep(seconds);
	} else if (__era > 1) {
		while (seconds-- != 0)
			_sleep(60);
	} else {
		while (time(NULL) < deadline)
			continue;
	}
	deadline -= time(NULL);
	return deadline > 0 ? (unsigned)deadline : 0;
}
