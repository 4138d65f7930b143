#include "check.h"

static int failures;

void check_equal(long got, long wanted, const char *text, int line)
{
	if (got == wanted)
		return;
	fprintf(stderr, "line %d: %s is %ld, not %ld\n", line, text, got, wanted);
	failures++;
}

void finish(void) { _exit(failures != 0); }

void become(int user, int group)
{
	OK(setgid(group));
	OK(setuid(user));
}

void nap(int ticks)
{
	struct timeval time = {ticks / CLOCKS_PER_SEC, ticks % CLOCKS_PER_SEC * (1000000 / CLOCKS_PER_SEC)};

	select(0, NULL, NULL, NULL, &time);
}

int status_of(pid_t child)
{
	int status;

	return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
}

void put(const char *path, const char *text)
{
	int fd = creat(path, 0644);

	IS(write(fd, text, strlen(text)), strlen(text));
	close(fd);
}

void copy(const char *from, const char *to, int mode)
{
	char block[1024];
	int in = open(from, O_RDONLY), out = creat(to, 0600), count;

	while ((count = read(in, block, sizeof block)) > 0)
		IS(write(out, block, count), count);
	close(in);
	close(out);
	OK(chmod(to, mode));
}

// Whether one read gives just that.
int reads(int fd, const char *text)
{
	char got[200];
	int count = read(fd, got, sizeof got);

	return count == strlen(text) && memcmp(got, text, count) == 0;
}

int holds(const char *path, const char *text)
{
	int fd = open(path, O_RDONLY), same = reads(fd, text);

	close(fd);
	return same;
}

struct stat status(const char *path)
{
	struct stat s = {0};

	OK(stat(path, &s));
	return s;
}

long free_blocks(void)
{
	struct ustat disk;

	OK(ustat(0, &disk));
	return disk.f_tfree;
}

struct sysinfo figures(void)
{
	struct sysinfo system;

	OK(sysinfo(&system));
	return system;
}

// What the program does when a test runs it again.
static int oblige(const char *errand, int argc, char **argv)
{
	if (strcmp(errand, "euid") == 0)
		return geteuid();
	if (strcmp(errand, "egid") == 0)
		return getegid();
	if (strcmp(errand, "open") == 0)
		return open("/", O_RDONLY);
	if (strcmp(errand, "count") == 0)
		return argc;
	if (strcmp(errand, "handler") == 0)
		return (int)signal(atoi(argv[2]), SIG_DFL);
	if (strcmp(errand, "access") == 0)
		return access(argv[2], R_OK) == 0;
	// The strings are packed under the top, with the vectors right below them.
	if (strcmp(errand, "layout") == 0)
		return (long)argv[0] == ((TOP - sizeof "a\0layout\0B=c") & ~3) && argv[1] == argv[0] + 2 &&
		       environ == argv + 3 && environ[0] == argv[1] + 7 && (char *)(environ + 2) == argv[0];
	return pause();
}

int main(int argc, char **argv)
{
	int count;

	if (getpid() != 1)
		return argc < 2 ? 100 + argc : oblige(argv[1], argc, argv);
	dup(dup(open("/dev/tty0", O_RDWR)));
	for (count = 0; tests[count] != NULL; count++) {
		char directory[20];
		pid_t child;

		sprintf(directory, "/tmp/%d", count);
		OK(mkdir(directory, 0));
		OK(chmod(directory, 0777));
		OK(chdir(directory));
		SPAWN(child, failures = 0; alarm(600); tests[count]())
		check_equal(status_of(child), 0, directory, 0);
		while (waitpid(-1, NULL, WNOHANG) > 0)
			continue;
	}
	printf("%d tests, %d failed\n", count, failures);
	return failures != 0;
}
