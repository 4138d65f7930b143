/* dd: copy in blocks of a given size, with conversions. */
#include "command.h"
#include "files.h"
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LCASE = 1, UCASE = 2, SWAB = 4, SYNC = 010, NOERROR = 020, NOTRUNC = 040, FSYNC = 0100, FULLBLOCK = 0200, APPEND = 0400 };

static const struct {
	const char *operand, *name;
	int flag;
} flag_names[] = {
	{"conv", "lcase", LCASE}, {"conv", "ucase", UCASE}, {"conv", "swab", SWAB}, {"conv", "sync", SYNC},
	{"conv", "noerror", NOERROR}, {"conv", "notrunc", NOTRUNC}, {"conv", "fsync", FSYNC},
	{"iflag", "fullblock", FULLBLOCK}, {"oflag", "append", APPEND},
};

static struct side {
	const char *name;
	int fd;
	long block_size, skipped;
	long whole, partial; /* blocks */
	char *buffer;
} input = {NULL, 0, 512}, output = {NULL, 1, 512};

static long common_size, most_blocks = -1, copied, pending;
static int flags, is_quiet;
static volatile sig_atomic_t is_interrupted;

static long product(long a, long b)
{
	if (b != 0 && a > LONG_MAX / b)
		die("a size or an offset is past 2 GiB");
	return a * b;
}

static long read_amount(const char *text)
{
	static const char suffixes[] = "cwbkKMG";
	static const long units[] = {1, 2, 512, 1024, 1024, 1L << 20, 1L << 30};
	const char *suffix;
	char *end;
	long amount;

	errno = 0;
	amount = strtol(text, &end, 10);
	if (*end != '\0' && (suffix = strchr(suffixes, *end)) != NULL) {
		amount = product(amount, units[suffix - suffixes]);
		end++;
	}
	if (!isdigit((unsigned char)*text) || errno != 0 || (*end != '\0' && *end != 'x'))
		die("%s: not a size", text);
	return *end == 'x' ? product(amount, read_amount(end + 1)) : amount;
}

static void read_flags(const char *operand, char *list)
{
	char *name;
	int i;

	for (name = strtok(list, ","); name != NULL; name = strtok(NULL, ",")) {
		for (i = 0; i < COUNT(flag_names); i++)
			if (strcmp(flag_names[i].operand, operand) == 0 && strcmp(flag_names[i].name, name) == 0)
				break;
		if (i == COUNT(flag_names))
			die("%s=%s: unknown operand", operand, name);
		flags |= flag_names[i].flag;
	}
}

static void read_operand(char *name)
{
	static const struct {
		const char *name;
		long *value;
	} amounts[] = {
		{"bs", &common_size}, {"ibs", &input.block_size}, {"obs", &output.block_size},
		{"skip", &input.skipped}, {"seek", &output.skipped}, {"count", &most_blocks},
	};
	char *value = strchr(name, '=');
	int i;

	if (value == NULL || value[1] == '\0')
		usage();
	*value++ = '\0';
	for (i = 0; i < COUNT(amounts); i++)
		if (strcmp(amounts[i].name, name) == 0) {
			if ((*amounts[i].value = read_amount(value)) == 0 && strstr(name, "bs") != NULL)
				die("%s: a block cannot be empty", name);
			return;
		}
	if (strcmp(name, "if") == 0)
		input.name = value;
	else if (strcmp(name, "of") == 0)
		output.name = value;
	else if (strcmp(name, "status") == 0)
		is_quiet = strcmp(value, "none") == 0;
	else
		read_flags(name, value);
}

static void summarise(void)
{
	if (!is_quiet)
		fprintf(stderr, "%ld+%ld records in\n%ld+%ld records out\n%ld bytes copied\n", input.whole, input.partial,
			output.whole, output.partial, copied);
}

static void note_interrupt(int number) { is_interrupted = 1; }

static void prepare(struct side *side, int manner, const char *standard_name)
{
	if (common_size > 0)
		side->block_size = common_size;
	if (side->block_size > INT_MAX)
		die("a block has at most %d bytes", INT_MAX);
	side->buffer = allocate((size_t)side->block_size);
	if (side->name == NULL)
		side->name = standard_name;
	else if ((side->fd = open(side->name, manner, 0666)) < 0)
		die_about(side->name);
}

static long read_block(void)
{
	long filled = 0;
	ssize_t count;

	do {
		if ((count = read(input.fd, input.buffer + filled, (size_t)(input.block_size - filled))) < 0)
			return filled > 0 ? filled : -1;
		filled += count;
	} while (count > 0 && filled < input.block_size && (flags & FULLBLOCK));
	return filled;
}

static void skip_input(void)
{
	long left = product(input.skipped, input.block_size);
	ssize_t count;

	if (left == 0 || lseek(input.fd, left, SEEK_CUR) >= 0)
		return;
	for (; left > 0; left -= count) {
		if ((count = read(input.fd, input.buffer, (size_t)(left < input.block_size ? left : input.block_size))) < 0)
			die_about(input.name);
		if (count == 0)
			return;
	}
}

/* P32W cannot shorten a file, so the part that stays is copied to a new one. */
static void shorten_by_copying(long length, const struct stat *old)
{
	int from = open(output.name, O_RDONLY), to;

	if (old->st_nlink > 1)
		die("%s: has other names, so it cannot be shortened; use conv=notrunc", output.name);
	if (from < 0 || (to = open_draft(output.name, 0600)) < 0)
		die_about(output.name);
	if (copy_part(from, output.name, to, output.name, length) != length || !set_status(draft_name(), old) ||
	    !install_draft(output.name))
		die("%s: cannot be shortened; use conv=notrunc", output.name);
	close(from);
	close(output.fd);
	output.fd = to;
}

static void seek_output(int truncates)
{
	long offset = product(output.skipped, output.block_size);
	struct stat old;

	if (offset == 0)
		return;
	if (truncates && fstat(output.fd, &old) == 0 && S_ISREG(old.st_mode)) {
		if (old.st_size > offset && ftruncate(output.fd, offset) < 0)
			shorten_by_copying(offset, &old);
		if (old.st_size < offset && most_blocks == 0 &&
		    (lseek(output.fd, offset - 1, SEEK_SET) < 0 || !write_all(output.fd, "", 1)))
			die_about(output.name);
		lseek(output.fd, 0L, SEEK_SET);
	}
	if (lseek(output.fd, offset, SEEK_CUR) < 0)
		die_about(output.name);
}

static void write_block(const char *data, long length)
{
	if (!write_all(output.fd, data, (size_t)length)) {
		complain_about(output.name);
		summarise();
		exit(1);
	}
	copied += length;
	++*(length == output.block_size ? &output.whole : &output.partial);
}

static void gather(const char *data, long length)
{
	while (length > 0) {
		long part = output.block_size - pending < length ? output.block_size - pending : length;

		memcpy(output.buffer + pending, data, (size_t)part);
		data += part;
		length -= part;
		if ((pending += part) == output.block_size) {
			write_block(output.buffer, pending);
			pending = 0;
		}
	}
}

static void convert(char *data, long length)
{
	long i;

	for (i = 0; (flags & SWAB) && i + 1 < length; i += 2) {
		char first = data[i];

		data[i] = data[i + 1];
		data[i + 1] = first;
	}
	for (i = 0; (flags & (LCASE | UCASE)) && i < length; i++)
		data[i] = flags & LCASE ? tolower((unsigned char)data[i]) : toupper((unsigned char)data[i]);
}

/* Says whether there may be more. */
static int copy_block(void)
{
	long length = read_block();

	if (length == 0 || is_interrupted)
		return 0;
	if (length < 0) {
		complain_about(input.name);
		if (!(flags & NOERROR) || lseek(input.fd, input.block_size, SEEK_CUR) < 0)
			return 0;
		length = 0;
	}
	++*(length == input.block_size ? &input.whole : &input.partial);
	if (flags & SYNC) {
		memset(input.buffer + length, 0, (size_t)(input.block_size - length));
		length = input.block_size;
	}
	convert(input.buffer, length);
	if (common_size > 0 && length > 0)
		write_block(input.buffer, length);
	else
		gather(input.buffer, length);
	return 1;
}

int main(int argc, char **argv)
{
	int truncates;

	start_command("dd", argv, "[if=file] [of=file] [bs=n] [count=n] [skip=n] [seek=n] [conv=list] ...");
	next_option("", NULL);
	for (; *operands != NULL; operands++)
		read_operand(*operands);
	truncates = output.name != NULL && !(flags & (NOTRUNC | APPEND));
	prepare(&input, O_RDONLY, "standard input");
	prepare(&output, O_WRONLY | O_CREAT | (flags & APPEND ? O_APPEND : 0) | (truncates && output.skipped == 0 ? O_TRUNC : 0),
		"standard output");
	skip_input();
	seek_output(truncates);
	if (signal(SIGINT, SIG_IGN) != SIG_IGN)
		signal(SIGINT, note_interrupt);
	while (input.whole + input.partial != most_blocks && copy_block())
		continue;
	if (pending > 0)
		write_block(output.buffer, pending);
	if (flags & FSYNC)
		sync();
	summarise();
	return is_interrupted ? 128 + SIGINT : finish();
}
