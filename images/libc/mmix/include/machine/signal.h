/* Only raise sends a signal. */
#ifndef _MACHINE_SIGNAL_H
#define _MACHINE_SIGNAL_H

#define NSIG 16

#endif
