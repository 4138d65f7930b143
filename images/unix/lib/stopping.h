/* Bringing the system to rest. */
#ifndef STOPPING_H
#define STOPPING_H

/* Hangs up on every process but this one and its ancestors, and kills those that linger. */
void end_other_processes(void);

void nap(long seconds, long microseconds);

#endif
