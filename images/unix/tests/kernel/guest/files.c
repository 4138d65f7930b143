// Descriptors, plain files and pipes.
#include "check.h"
#include <sgtty.h>

static void opening(void)
{
	FAILS(open("f", O_RDONLY), ENOENT);
	FAILS(open("", O_RDONLY), ENOENT);
	FAILS(open(NULL, O_RDONLY), EFAULT);
	FAILS(open(".", O_WRONLY), EISDIR);
	FAILS(open("f", O_ACCMODE | O_CREAT, 0600), EINVAL);
	IS(open("f", O_WRONLY | O_CREAT | O_EXCL, 0666), 3);
	FAILS(open("f", O_WRONLY | O_CREAT | O_EXCL, 0666), EEXIST);
	IS(status("f").st_mode, S_IFREG | 0644);
	IS(umask(027), 022);
	IS(syscall(SYS_creat, "g", 0777), 4);
	IS(status("g").st_mode, S_IFREG | 0750);
	OK(close(3));
	FAILS(close(3), EBADF);
	FAILS(close(-1), EBADF);
	IS(open("f", O_RDONLY), 3);
	FAILS(write(3, "x", 1), EBADF);
	FAILS(read(4, &errno, 1), EBADF);
	for (int fd = 5; fd < 20; fd++)
		IS(dup(3), fd);
	FAILS(dup(3), EMFILE);
	FAILS(creat("h", 0600), EMFILE);
	FAILS(access("h", F_OK), ENOENT);
}

static void reading_and_writing(void)
{
	char c;
	int fd = open("f", O_RDWR | O_CREAT, 0600), appending = open("f", O_WRONLY | O_APPEND);

	IS(write(fd, "hello", 5), 5);
	IS(write(appending, "!", 1), 1);
	IS(lseek(fd, -3, SEEK_END), 3);
	TRUE(reads(fd, "lo!"));
	IS(read(fd, &c, 1), 0);
	IS(lseek(fd, -6, SEEK_CUR), 0);
	FAILS(lseek(fd, -1, SEEK_SET), EINVAL);
	FAILS(lseek(fd, 0, 3), EINVAL);
	FAILS(read(fd, &c, -1), EINVAL);
	FAILS(read(fd, TEXT, 1), EFAULT);
	FAILS(read(fd, KERNEL, 1), EFAULT);
	FAILS(write(fd, (char *)TOP - 1, 2), EFAULT);
	FAILS(write(fd, (char *)-1, 2), EFAULT);
	IS(write(fd, NULL, 0), 0);
	FAILS(ioctl(fd, TIOCGETP, &c), ENOTTY);
	TRUE(holds("f", "hello!"));
	close(open("f", O_RDONLY | O_TRUNC));
	IS(status("f").st_size, 6);
	close(open("f", O_WRONLY | O_TRUNC));
	IS(status("f").st_size, 0);
}

static void copying_at_every_alignment(void)
{
	static char from[200], to[200];
	int fd = open("f", O_RDWR | O_CREAT, 0600);

	for (int i = 0; i < sizeof from; i++)
		from[i] = i + 1;
	for (int skew = 0; skew < 16; skew++)
		for (int size = 1; size < 75; size++) {
			memset(to, 0, 90);
			lseek(fd, 1000 + skew / 4, SEEK_SET);
			write(fd, from + skew % 4, size);
			lseek(fd, -size, SEEK_CUR);
			IS(read(fd, to + 4 + skew % 4, size), size);
			TRUE(memcmp(to + 4 + skew % 4, from + skew % 4, size) == 0);
			TRUE(to[3 + skew % 4] == 0 && to[4 + skew % 4 + size] == 0);
		}
}

static void every_level_of_the_tree(void)
{
	static const long blocks[] = {0, 7, 8, 263, 264, 520, 65799, 65800, 2097150};
	long before = free_blocks(), word;
	int fd = open("f", O_RDWR | O_CREAT, 0600), count = sizeof blocks / sizeof *blocks;

	for (int i = 0; i < count; i++) {
		lseek(fd, blocks[i] * 1024, SEEK_SET);
		IS(write(fd, &blocks[i], 4), 4);
	}
	for (int i = 0; i < count; i++) {
		lseek(fd, blocks[i] * 1024, SEEK_SET);
		TRUE(read(fd, &word, 4) == 4 && word == blocks[i]);
	}
	IS(before - free_blocks(), count + 1 + 4 + 5);
	lseek(fd, 100000, SEEK_SET);
	TRUE(read(fd, &word, 4) == 4 && word == 0);
	lseek(fd, 0x7FFFFFFE, SEEK_SET);
	IS(write(fd, "ab", 2), 1);
	FAILS(write(fd, "b", 1), EFBIG);
	OK(unlink("f"));
	TRUE(free_blocks() < before);
	close(fd);
	IS(free_blocks(), before);
}

static void duplicating(void)
{
	put("f", "abc");
	int fd = open("f", O_RDONLY);

	IS(dup2(fd, 9), 9);
	IS(dup2(9, 9), 9);
	FAILS(dup2(8, 9), EBADF);
	FAILS(dup2(fd, 20), EBADF);
	IS(fcntl(fd, F_DUPFD, 9), 10);
	FAILS(fcntl(fd, F_DUPFD, 20), EINVAL);
	CHILD_ENDS(0, lseek(9, 1, SEEK_SET));
	TRUE(reads(10, "bc"));
	OK(fcntl(fd, F_SETFD, 1));
	OK(fcntl(fd, F_GETFD));
	OK(fcntl(fd, F_SETFL, O_APPEND | O_RDWR));
	IS(fcntl(9, F_GETFL), O_APPEND | O_RDONLY);
	FAILS(fcntl(fd, 5), EINVAL);
}

static void piping(void)
{
	static char big[5000];
	struct stat s, expected = {.st_mode = 010600};
	int ends[2], total = 0, count;
	pid_t writer;

	FAILS(pipe(TEXT), EFAULT);
	OK(pipe(ends));
	TRUE(ends[0] == 3 && ends[1] == 4);
	TRUE(fstat(3, &s) == 0 && memcmp(&s, &expected, sizeof s) == 0);
	FAILS(lseek(3, 0, SEEK_SET), ESPIPE);
	fcntl(4, F_SETFL, O_NONBLOCK);
	IS(write(4, big, sizeof big), 1024);
	FAILS(write(4, big, 1), EAGAIN);
	fcntl(4, F_SETFL, 0);
	SPAWN(writer, IS(write(4, big, sizeof big), sizeof big))
	close(4);
	while ((count = read(3, big, 700)) > 0)
		total += count;
	IS(total, 1024 + sizeof big);
	OK(status_of(writer));

	OK(pipe(ends));
	close(ends[0]);
	CHILD_ENDS(SIGPIPE, write(ends[1], "x", 1));
	signal(SIGPIPE, SIG_IGN);
	FAILS(write(ends[1], "x", 1), EPIPE);
}

static void writes_to_a_pipe_stay_whole(void)
{
	char record[700];
	int ends[2], total = 0, last = 0;
	pid_t writer;

	pipe(ends);
	for (int letter = 'a'; letter <= 'c'; letter++)
		SPAWN(writer,
			memset(record, letter, sizeof record);
			for (int i = 0; i < 5; i++)
				write(4, record, sizeof record))
	close(4);
	for (; read(3, record, 1) == 1; last = *record)
		TRUE(total++ % sizeof record == 0 || *record == last);
	IS(total, 15 * sizeof record);
}

static void selecting(void)
{
	struct timeval instant = {0, 0}, second = {1, 0}, backwards = {-1, 0};
	fd_set in = {1 << 3}, out = {1 << 4};
	int ends[2];
	pid_t writer;

	pipe(ends);
	IS(select(5, &in, &out, NULL, &instant), 1);
	TRUE(in.fds_bits == 0 && out.fds_bits == 1 << 4);
	clock_t start = times(NULL);
	FD_SET(3, &in);
	IS(select(5, &in, NULL, NULL, &second), 0);
	TRUE(times(NULL) - start >= 50 && times(NULL) - start <= 52);
	SPAWN(writer, nap(5); write(4, "x", 1))
	FD_SET(3, &in);
	IS(select(5, &in, NULL, NULL, NULL), 1);
	FD_SET(25, &in);
	FAILS(select(26, &in, NULL, NULL, NULL), EBADF);
	FAILS(select(0, NULL, NULL, NULL, &backwards), EINVAL);
	FAILS(select(1, KERNEL, NULL, NULL, NULL), EFAULT);
}

static void no_sockets(void)
{
	FAILS(syscall(SYS_socket, 2, 1, 0), ENETDOWN);
	FAILS(syscall(SYS_netctl), ENETDOWN);
	FAILS(syscall(SYS_connect, 0), ENOTSOCK);
	FAILS(syscall(SYS_accept, 9), EBADF);
	FAILS(syscall(0), ENOSYS);
	FAILS(syscall(31), ENOSYS);
	FAILS(syscall(-1), ENOSYS);
}

// It must be gone when the disk is checked, after the system has stopped.
static void a_file_left_open_with_no_name(void)
{
	pid_t holder;

	IS(write(creat("f", 0600), "x", 1), 1);
	OK(unlink("f"));
	SPAWN(holder, pause())
}

void (*const tests[])(void) = {
	opening, reading_and_writing, copying_at_every_alignment, every_level_of_the_tree, duplicating, piping,
	writes_to_a_pipe_stay_whole, selecting, no_sockets, a_file_left_open_with_no_name, NULL,
};
