#include "accounts.h"
#include "command.h"
#include <sgtty.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROUNDS 2000
#define ROTATED(x, count) ((x) << (count) | (x) >> (32 - (count)))

/* The hash that P32W Unix defines. It is no match for a modern computer that can read it. */
const char *hash_password(const char *password, unsigned salt)
{
	static char hash[HASH_LENGTH + 1];
	uint32_t a = 0x811C9DC5UL ^ salt, b = 0x9E3779B9UL ^ salt * 0x10001UL;
	const unsigned char *at;
	int round;

	for (round = 0; round < ROUNDS; round++) {
		for (at = (const unsigned char *)password; *at != '\0'; at++) {
			a = (a ^ *at) * 0x01000193UL;
			b ^= a;
			b = ROTATED(b, 5) * 0x9E3779B1UL;
		}
		a ^= ROTATED(b, 13) + round;
		b += a ^ 0x5BD1E995UL;
	}
	sprintf(hash, "%04x$%08lx%08lx", salt, (unsigned long)a, (unsigned long)b);
	return hash;
}

int password_matches(const char *password, const char *hash)
{
	return strcmp(hash_password(password, (unsigned)strtoul(hash, NULL, 16) & 0xFFFFU), hash) == 0;
}

static struct sgttyb echoing;

static void restore_and_die(int number)
{
	ioctl(STDIN_FILENO, TIOCSETN, &echoing);
	signal(number, SIG_DFL);
	kill(getpid(), number);
}

/* One byte at a time, since what follows the line is for the next program. */
static int read_answer(char *answer, int size)
{
	int length = 0, count;
	char c;

	while ((count = read(STDIN_FILENO, &c, 1)) > 0 && c != '\n')
		if (length < size - 1 && c != '\r')
			answer[length++] = c;
	answer[length] = '\0';
	return count > 0 || length != 0;
}

int ask(const char *prompt, char *answer, int size, int is_secret)
{
	static const int keyed[] = { SIGINT, SIGQUIT };
	void (*before[COUNT(keyed)])(int);
	int hides = is_secret && ioctl(STDIN_FILENO, TIOCGETP, &echoing) == 0, is_answered, i;

	if (hides) {
		struct sgttyb silent = echoing;

		for (i = 0; i < COUNT(keyed); i++)
			if ((before[i] = signal(keyed[i], restore_and_die)) == SIG_IGN)
				signal(keyed[i], SIG_IGN);
		silent.sg_flags &= ~ECHO;
		ioctl(STDIN_FILENO, TIOCSETN, &silent);
	}
	fflush(stdout);
	fputs(prompt, stderr);
	is_answered = read_answer(answer, size);
	if (hides) {
		ioctl(STDIN_FILENO, TIOCSETN, &echoing);
		for (i = 0; i < COUNT(keyed); i++)
			signal(keyed[i], before[i]);
	}
	if (is_secret || !is_answered)
		putc('\n', stderr);
	return is_answered;
}

int proves_identity(const char *prompt, const struct passwd *user)
{
	char password[LONGEST_PASSWORD + 1];
	int matches;

	if (user != NULL && *user->pw_passwd == '\0')
		return 1;
	if (!ask(prompt, password, sizeof password, 1))
		exit(1);
	matches = password_matches(password, user != NULL ? user->pw_passwd : "*");
	memset(password, 0, sizeof password);
	return matches;
}
