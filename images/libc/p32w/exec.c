/* The kernel runs only binaries, so scripts that start with #! are handled here. */
#include "call.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\r"
#define LONGEST_LINE 255
#define MOST_ARGUMENTS 249

/* The rest of the first line, if that starts with #!. */
static char *interpreter_line(const char *path, char *line)
{
	int fd = open(path, O_RDONLY), length;

	if (fd < 0)
		return NULL;
	length = read(fd, line, LONGEST_LINE);
	close(fd);
	if (length < 2 || line[0] != '#' || line[1] != '!') {
		errno = ENOEXEC;
		return NULL;
	}
	line[length] = '\0';
	length = strcspn(line, "\n");
	while (strchr(BLANKS, line[length - 1]) != NULL)
		length--;
	line[length] = '\0';
	return line + 2;
}

static int run_script(const char *path, char *const *arguments, char *const *environment)
{
	char line[LONGEST_LINE + 1], *longer[MOST_ARGUMENTS + 3], **next = longer;
	char *rest = interpreter_line(path, line);

	if (rest == NULL)
		return -1;
	*next++ = rest += strspn(rest, BLANKS);
	if (*rest == '\0')
		return FAIL(ENOEXEC);
	rest += strcspn(rest, BLANKS);
	if (*rest != '\0') {
		*rest++ = '\0';
		*next++ = rest + strspn(rest, BLANKS);
	}
	*next++ = (char *)path;
	if (arguments != NULL && *arguments != NULL)
		while (*++arguments != NULL) {
			if (next > longer + MOST_ARGUMENTS)
				return FAIL(E2BIG);
			*next++ = *arguments;
		}
	*next = NULL;
	return CALL(execve, longer[0], longer, environment);
}

int execve(const char *path, char *const *arguments, char *const *environment)
{
	CALL(execve, path, arguments, environment);
	return errno == ENOEXEC ? run_script(path, arguments, environment) : -1;
}
