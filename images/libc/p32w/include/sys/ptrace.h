#ifndef _SYS_PTRACE_H
#define _SYS_PTRACE_H

#include <sys/types.h>

enum {
	PT_TRACE_ME,
	PT_READ_I, /* stores the word where `data` points */
	PT_READ_D,
	PT_GETREGS, /* r0 to r15 and pc, where `data` points */
	PT_WRITE_I,
	PT_WRITE_D,
	PT_SETREGS,
	PT_CONTINUE, /* `data` is a signal to deliver, or 0 */
	PT_KILL
};

#define PT_REGISTERS 17

int ptrace(int request, pid_t, unsigned address, long data);

#endif
