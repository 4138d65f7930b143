// Random system calls from an ordinary user, on a machine strewn with a secret.
#include "check.h"
#include <sys/ptrace.h>

#define SECRET 0xA7
#define BATCHES 200
#define CALLS 250 // in a batch
#define FOUND 77  // an exit status
#define PATIENCE 150 // ticks

#define PICK(array) (array)[random_word() % (sizeof(array) / sizeof *(array))]

static unsigned state;
static char *arena; // the heap's start
#define ARENA_SIZE (16 * PAGE)

static unsigned random_word(void)
{
	state ^= state << 13;
	state ^= state >> 17;
	state ^= state << 5;
	return state >> 3 ^ state << 7;
}

// One word of it is in this program's text, so it takes three in a row.
static int has_secret(const void *start, unsigned size)
{
	const unsigned *word = (const unsigned *)(((unsigned)start + 3) & ~3), *end = word + size / 4 - 3;

	for (; word < end; word += 3)
		if (*word == SECRET * 0x01010101U && word[1] == *word && word[2] == *word)
			return 1;
	return 0;
}

static long wild_pointer(void)
{
	static const unsigned edges[] = {0, PAGE, 0x100000, 0x110000, 0x700000, TOP, 0x1000000, 0x80000000, 0xFFFFFF00};

	switch (random_word() % 8) {
	case 0:
		return PICK(edges) + random_word() % 64 - 32;
	case 1:
		return random_word() % 0x1000000;
	case 2:
		return random_word();
	case 3:
		return (long)sbrk(0) + PAGE - random_word() % (2 * PAGE);
	}
	return (long)arena + random_word() % 256;
}

static long argument(char kind)
{
	static const char *const paths[] = {
		"a", "b", "d", "d/a", "d/d", "d/..", ".", "..", "/", SELF, "/secret", "/dev/mem", "/dev/disk",
		"/dev/rdisk", "/dev/ram", "/dev/null", "/dev/tty", "/dev/ptyp0", "/dev/ttyp0", "/dev/ptyp1",
		"/dev/ttyp1",
	};
	static const long numbers[] = {-100, -1, 64, 0101, 0102, 0777, 01102, 1024, 3000, PAGE, 70000, 0x7FFFFFFF};

	switch (random_word() % 10 == 0 ? PICK("fnsp") : kind) {
	case 'f':
		return random_word() % 9;
	case 'n':
		return PICK(numbers);
	case 's':
		return (long)PICK(paths);
	}
	return wild_pointer();
}

// Mostly with arguments of the right kinds, so as to get past the first checks: f is a small number,
// n a larger one, s a path and p a pointer.
static void random_call(void)
{
	static const struct { int number; const char kinds[5]; } rows[] = {
		{SYS_read, "fpnn"}, {SYS_read, "fpnn"}, {SYS_write, "fpnn"}, {SYS_write, "fpnn"},
		{SYS_open, "snnn"}, {SYS_open, "sfnn"}, {SYS_close, "fnnn"}, {SYS_lseek, "fnfn"},
		{SYS_ioctl, "ffpn"}, {SYS_pipe, "pnnn"}, {SYS_stat, "spnn"}, {SYS_fstat, "fpnn"},
		{SYS_link, "ssnn"}, {SYS_unlink, "snnn"}, {SYS_mkdir, "snnn"}, {SYS_rmdir, "snnn"},
		{SYS_rename, "ssnn"}, {SYS_movedir, "ssnn"}, {SYS_sbrk, "nnnn"}, {SYS_pinfo, "fpnn"},
		{SYS_dup2, "ffnn"}, {SYS_fcntl, "ffnn"}, {SYS_select, "pppp"}, {SYS_ptrace, "ffpp"},
		{SYS_ustat, "fpnn"},
	};
	int row = random_word() % (sizeof rows / sizeof *rows), number = rows[row].number;
	const char *kinds = rows[row].kinds;
	char any[4];

	if (random_word() % 3 == 0) {
		number = random_word() % 8 == 0 ? random_word() : random_word() % 100;
		for (int i = 0; i < 4; i++)
			any[i] = PICK("fnsp");
		kinds = any;
	}
	long first = number == SYS_exit ? 1 : argument(kinds[0]);
	int ends_batch = number == SYS_exit || number == SYS_sigreturn || number == SYS_execve ||
			 (number == SYS_ptrace && first == PT_TRACE_ME);

	if (ends_batch && random_word() % 16 != 0)
		return;
	long result = syscall(number, first, argument(kinds[1]), argument(kinds[2]), argument(kinds[3]));
	if (result >= 0 && has_secret(arena, 512))
		_exit(FOUND);
}

static void carry_on(int number) {}

static void run_batch(int seed)
{
	state = seed * 2654435761U;
	setsid();
	become(GUEST, GUESTS);
	for (int fd = 0; fd < 20; fd++)
		close(fd);
	for (int number = 1; number < NSIG; number++)
		if (number < SIGILL || number > SIGSYS)
			signal(number, carry_on);
	arena = sbrk(ARENA_SIZE);
	for (int i = 0; i < CALLS; i++)
		random_call();
	sbrk(4 * PAGE);
	// A fresh page of the stack too.
	_exit(has_secret(arena, (char *)sbrk(0) - arena) || has_secret((char *)TOP - 4 * PAGE, 4 * PAGE) ? FOUND : 0);
}

static int signal_guests(int number)
{
	struct pinfo p;
	int count = 0;

	for (int slot = 0; slot < 16 && pinfo(slot, &p) == 0; slot++)
		if (p.pi_pid != 0 && p.pi_uid == GUEST && p.pi_state != P_ZOMBIE)
			count += kill(p.pi_pid, number) == 0;
	return count;
}

// Keeps a batch from sleeping for ever.
static int supervise(int seed)
{
	pid_t batch;

	SPAWN(batch, run_batch(seed))
	nap(1);
	for (int round = 0; signal_guests(round < PATIENCE ? SIGALRM : SIGKILL) != 0; round++)
		nap(1);
	int status;
	do
		status = status_of(batch);
	while (WIFSTOPPED(status) && status != -1);
	return status;
}

static char *plant(int size) { return memset(sbrk(size), SECRET, size); }

static void keep_secret(int *gate)
{
	char *secret = plant(16 * PAGE);
	int ends[2], master = open("/dev/ptyp1", O_RDWR);

	close(gate[1]);
	pipe(ends);
	write(ends[1], secret, 1024);
	write(open("/dev/ttyp1", O_WRONLY), secret, 1024);
	close(master);
	close(ends[0]);
	close(ends[1]);
	read(gate[0], ends, 1);
	for (int i = 0; i < 16 * PAGE; i++)
		TRUE(secret[i] == (char)SECRET);
}

// In free pages and blocks, in the cache, and in a file.
static void strew_secret(void)
{
	int size = figures().si_free * 9 / 20, fd = creat("/secret", 0600);
	pid_t twin = fork();
	char *secret = plant(size);

	if (twin == 0)
		_exit(sleep(10));
	OK(status_of(twin));
	write(fd, secret, PAGE);
	for (fd = creat("/all", 0600); write(fd, secret, size) > 0;)
		continue;
	sync();
	unlink("/all");
}

static void calling_wildly(void)
{
	int gate[2], completed = 0, page[PAGE / 4];
	pid_t keeper;

	alarm(0);
	pipe(gate);
	SPAWN(keeper, keep_secret(gate))
	CHILD_ENDS(0, strew_secret());
	unsigned before = figures().si_free;
	for (int seed = 1; seed <= BATCHES; seed++) {
		int status = supervise(seed);

		IS(status == EXITED(FOUND) ? seed : 0, 0);
		completed += status == 0;
	}
	fprintf(stderr, "%d batches of %d ran to their end\n", completed, BATCHES);
	TRUE(completed > BATCHES / 2);
	TRUE(figures().si_free >= before - RELOADED);
	close(gate[1]);
	OK(status_of(keeper));

	// It is still there, and would have been noticed.
	int memory = open("/dev/mem", O_RDONLY), found = 0;
	while (read(memory, page, PAGE) > 0)
		found += has_secret(page, PAGE);
	TRUE(found > 50);
	TRUE(read(open("/secret", O_RDONLY), page, PAGE) == PAGE && has_secret(page, PAGE));
}

void (*const tests[])(void) = {calling_wildly, NULL};
