/* There is no job control, and no SIGCHLD. */
#ifndef _MACHINE_SIGNAL_H
#define _MACHINE_SIGNAL_H

#define SIGWINCH 28
#define SIGUSR1 30
#define SIGUSR2 31
#define NSIG 32

#endif
