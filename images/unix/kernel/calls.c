// The table of system calls. Call NAME is served by sys_NAME, which is passed all four argument
// registers and declares as many as it uses.
#include "io/file.h"
#include <sys/syscall.h>

#define CALLS(X) \
	X(fork) X(execve) X(exit) X(wait) X(sbrk) X(ptrace) \
	X(signal) X(sigreturn) X(kill) X(alarm) X(pause) \
	X(getpid) X(getppid) X(setsid) X(nice) X(umask) X(times) \
	X(getuid) X(geteuid) X(setuid) X(getgid) X(getegid) X(setgid) \
	X(open) X(creat) X(pipe) X(close) X(dup) X(dup2) X(fcntl) \
	X(read) X(write) X(lseek) X(ioctl) X(select) X(fstat) \
	X(link) X(unlink) X(rename) X(movedir) X(mkdir) X(rmdir) X(mknod) \
	X(chdir) X(stat) X(access) X(chmod) X(chown) X(utime) \
	X(mount) X(umount) X(ustat) X(sync) \
	X(time) X(stime) X(uname) X(pinfo) X(sysinfo) X(reboot)

#define CALLS_ON_SOCKETS(X) \
	X(connect) X(accept) X(bind) X(listen) X(shutdown) X(recvfrom) X(sendto) \
	X(setsockopt) X(getsockopt) X(getpeername) X(getsockname)

// The network card has no driver, so there are never any sockets.
static int no_network(void) { return -ENETDOWN; }
static int not_a_socket(uint fd) { return file_of(fd) == NULL ? -EBADF : -ENOTSOCK; }

#define DECLARE(name) int sys_##name();
#define ROW(name) [SYS_##name] = sys_##name,
#define SOCKET_ROW(name) [SYS_##name] = not_a_socket,

CALLS(DECLARE)

static int (*const handlers[])() = {
	CALLS(ROW)
	CALLS_ON_SOCKETS(SOCKET_ROW)
	[SYS_socket] = no_network,
	[SYS_netctl] = no_network,
};

int system_call(const uint *r)
{
	uint number = r[1];

	if (number >= COUNT(handlers) || handlers[number] == NULL)
		return -ENOSYS;
	return handlers[number](r[2], r[3], r[4], r[5]);
}
