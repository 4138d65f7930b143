/* A system that is not UNIX supplies only the few of these that ISO C rests on. */
#ifndef _UNISTD_H
#define _UNISTD_H

#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

ssize_t read(int, void *, size_t), write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int), isatty(int);
char *ttyname(int);
int ttyslot(void); /* the record in utmp for the terminal on stdin, or -1 */
int dup(int), dup2(int, int), pipe(int *);
int ftruncate(int, off_t);
void sync(void);

int access(const char *, int), chown(const char *, int, int);
int link(const char *, const char *), unlink(const char *), rmdir(const char *);
int symlink(const char *, const char *), readlink(const char *, char *, size_t);
int chdir(const char *), chroot(const char *);
char *getcwd(char *, size_t);

extern char **environ;
pid_t fork(void), getpid(void), getppid(void), setsid(void);
int execl(const char *, const char *, ...), execv(const char *, char *const *);
int execlp(const char *, const char *, ...), execvp(const char *, char *const *);
int execle(const char *, const char *, ...), execve(const char *, char *const *, char *const *);
void _exit(int);
int nice(int);

int getuid(void), geteuid(void), getgid(void), getegid(void), setuid(int), setgid(int);

unsigned alarm(unsigned), sleep(unsigned);
int pause(void);

int brk(void *);
void *sbrk(ptrdiff_t);

extern char *optarg;
extern int optind, opterr, optopt;
int getopt(int, char *const *, const char *);

#endif
