/* The functions that are a system call and no more, one to a row. */
#include "call.h"
#include <fcntl.h>
#include <sgtty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/ptrace.h>
#include <sys/reboot.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/times.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>
#include <ustat.h>
#include <utime.h>

ssize_t read(int fd, void *to, size_t count) { return CALL(read, fd, to, count); }
ssize_t write(int fd, const void *from, size_t count) { return CALL(write, fd, from, count); }
off_t lseek(int fd, off_t offset, int whence) { return CALL(lseek, fd, offset, whence); }
int close(int fd) { return CALL(close, fd, 0, 0); }
int dup(int fd) { return CALL(dup, fd, 0, 0); }
int dup2(int fd, int copy) { return CALL(dup2, fd, copy, 0); }
int pipe(int *ends) { return CALL(pipe, ends, 0, 0); }
int fstat(int fd, struct stat *s) { return CALL(fstat, fd, s, 0); }
int gtty(int fd, struct sgttyb *modes) { return CALL(ioctl, fd, TIOCGETP, modes); }
int stty(int fd, const struct sgttyb *modes) { return CALL(ioctl, fd, TIOCSETP, modes); }
int select(int count, fd_set *r, fd_set *w, fd_set *e, struct timeval *t) { return syscall(SYS_select, r, w, e, t); }

/* The original kernel's creat loses its mode. */
int creat(const char *path, int mode) { return CALL(open, path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
int link(const char *old, const char *new) { return CALL(link, old, new, 0); }
int unlink(const char *path) { return CALL(unlink, path, 0, 0); }
int mkdir(const char *path, int mode) { return CALL(mkdir, path, mode, 0); }
int rmdir(const char *path) { return CALL(rmdir, path, 0, 0); }
int mknod(const char *path, int mode, int device) { return CALL(mknod, path, mode, device); }
int chdir(const char *path) { return CALL(chdir, path, 0, 0); }
int chmod(const char *path, int mode) { return CALL(chmod, path, mode, 0); }
int chown(const char *path, int user, int group) { return CALL(chown, path, user, group); }
int stat(const char *path, struct stat *s) { return CALL(stat, path, s, 0); }
int lstat(const char *path, struct stat *s) { return CALL(stat, path, s, 0); }
int access(const char *path, int wanted) { return CALL(access, path, wanted, 0); }
int utime(const char *path, const struct utimbuf *times) { return CALL(utime, path, times, 0); }
int umask(int mask) { return CALL(umask, mask, 0, 0); }

void _exit(int status) { CALL(exit, status, 0, 0); }
pid_t fork(void) { return CALL(fork, 0, 0, 0); }
pid_t getpid(void) { return CALL(getpid, 0, 0, 0); }
pid_t getppid(void) { return CALL(getppid, 0, 0, 0); }
pid_t setsid(void) { return CALL(setsid, 0, 0, 0); }
int getuid(void) { return CALL(getuid, 0, 0, 0); }
int geteuid(void) { return CALL(geteuid, 0, 0, 0); }
int getgid(void) { return CALL(getgid, 0, 0, 0); }
int getegid(void) { return CALL(getegid, 0, 0, 0); }
int setuid(int id) { return CALL(setuid, id, 0, 0); }
int setgid(int id) { return CALL(setgid, id, 0, 0); }
int nice(int increase) { return CALL(nice, increase, 0, 0); }
void *sbrk(ptrdiff_t increase) { return (void *)CALL(sbrk, increase, 0, 0); }
int kill(int pid, int signal) { return CALL(kill, pid, signal, 0); }
unsigned alarm(unsigned seconds) { return CALL(alarm, seconds, 0, 0); }
int pause(void) { return CALL(pause, 0, 0, 0); }
clock_t times(struct tms *spent) { return CALL(times, spent, 0, 0); }
int ptrace(int request, pid_t pid, unsigned at, long data) { return syscall(SYS_ptrace, request, pid, at, data); }

time_t time(time_t *now) { return CALL(time, now, 0, 0); }
int stime(const time_t *now) { return CALL(stime, now, 0, 0); }
void sync(void) { CALL(sync, 0, 0, 0); }
int mount(const char *special, const char *on, int flags) { return CALL(mount, special, on, flags); }
int umount(const char *special) { return CALL(umount, special, 0, 0); }
int reboot(int how) { return CALL(reboot, how, 0, 0); }
int uname(struct utsname *names) { return CALL(uname, names, 0, 0); }
int pinfo(int slot, struct pinfo *process) { return CALL(pinfo, slot, process, sizeof *process); }
int sysinfo(struct sysinfo *figures) { return CALL(sysinfo, figures, sizeof *figures, 0); }
int ustat(int device, struct ustat *figures) { return CALL(ustat, device, figures, 0); }

int ftruncate(int fd, off_t size) { return FAIL(ENOSYS); }
int symlink(const char *target, const char *path) { return FAIL(ENOSYS); }
int readlink(const char *path, char *to, size_t size) { return FAIL(EINVAL); }
int chroot(const char *path) { return FAIL(ENOSYS); }
