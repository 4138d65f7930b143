/* The lines typed so far. They outlast the shell if HISTFILE names a file. */
#include "shell.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_LINES (64 * (int)sizeof(int))
#define MOST_BYTES (sizeof(int) == 2 ? 4000 : 30000)

static char *lines[MOST_LINES]; /* a ring */
static long total;
static int count;
static size_t bytes;

static char **slot(int age) { return &lines[(int)((total - age) % MOST_LINES)]; }

const char *recalled_line(int age) { return age >= 1 && age <= count ? *slot(age) : NULL; }

static void forget_oldest(void)
{
	char *line = *slot(count--);

	bytes -= strlen(line);
	free(line);
}

static int keep_line(const char *line)
{
	char *copy;

	if (line[strspn(line, " \t")] == '\0' || (count != 0 && strcmp(line, *slot(1)) == 0))
		return 0;
	while (count == MOST_LINES || (count != 0 && bytes + strlen(line) > MOST_BYTES))
		forget_oldest();
	if ((copy = strdup(line)) != NULL) {
		*slot(0) = copy;
		bytes += strlen(copy);
		total++;
		count++;
	}
	return 1;
}

void remember_line(const char *line)
{
	const char *path = variable("HISTFILE");
	size_t start = text_length;
	int fd;

	if (!keep_line(line) || path == NULL || (fd = open(path, O_WRONLY | O_APPEND | O_CREAT, 0600)) < 0)
		return;
	add_text(line);
	add_char('\n');
	write_all(fd, text_from(start), text_length - start);
	cut_text(start);
	close(fd);
}

void load_history(void)
{
	const char *path = variable("HISTFILE");
	int fd = path != NULL ? open(path, O_RDONLY) : -1, is_file, is_cut;
	size_t start = text_length;

	if (fd < 0)
		return;
	is_file = is_regular_file(fd);
	is_cut = lseek(fd, 0L, SEEK_END) > (off_t)MOST_BYTES;
	lseek(fd, is_cut ? -(off_t)MOST_BYTES : 0, is_cut ? SEEK_END : SEEK_SET);
	for (; is_file && add_line_from(fd, 1) > 0; is_cut = 0) {
		char *line = text_from(start);

		line[strcspn(line, "\r\n")] = '\0';
		if (!is_cut)
			keep_line(line);
		cut_text(start);
	}
	close(fd);
}

int do_history(char **arguments)
{
	int age = count;

	arguments = read_letters(arguments, "c");
	while (letters_seen && count != 0)
		forget_oldest();
	if (*arguments != NULL)
		age = parse_count(*arguments);
	for (age = age < count ? age : count; age > 0; age--)
		printf("%5ld  %s\n", total - age + 1, *slot(age));
	return 0;
}
