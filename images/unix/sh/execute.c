/* Finding programs, and starting them and scripts. */
#include "shell.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHELL "/bin/sh"
#define LONGEST_FIRST_LINE 128

/* `name` in the next directory of a list with colons. The list becomes NULL after its last. */
char *next_candidate(const char **path, const char *name)
{
	size_t start = text_length, length = strcspn(*path, ":");

	add_bytes(*path, length);
	if (length != 0 && (*path)[length - 1] != '/')
		add_char('/');
	add_text(name);
	*path = (*path)[length] != '\0' ? *path + length + 1 : NULL;
	return take_text(start);
}

/* A name with a slash is its own path. */
char *search_path(const char *name, const char *path, int access_mode)
{
	struct stat status;

	if (strchr(name, '/') != NULL)
		return (char *)name;
	while (path != NULL) {
		char *file = next_candidate(&path, name);

		if (stat(file, &status) == 0 && S_ISREG(status.st_mode) &&
		    (access_mode != X_OK || status.st_mode & 0111) && access(file, access_mode) == 0)
			return file;
	}
	return NULL;
}

int report_missing(const char *name, const char *path)
{
	int exists = search_path(name, path, F_OK) != NULL;

	warn("%s: %s%s", name, exists ? strerror(EACCES) : "not found",
	     strstr(name, NO_BREAK_SPACE) != NULL ? "; its name has a no-break space" : "");
	return exists ? NOT_RUNNABLE : NOT_FOUND;
}

static void give_up(const char *file, int error)
{
	int is_missing = error == ENOENT || error == ENOTDIR;

	warn("%s: %s", file, is_missing ? "not found" : strerror(error));
	exit_shell(is_missing ? NOT_FOUND : NOT_RUNNABLE);
}

/* The interpreter and its one argument, from what follows #!. */
static void add_interpreter(struct list *words, char *line)
{
	char *end = line + strcspn(line, "\r\n"), *argument;

	while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	line += strspn(line, " \t");
	argument = line + strcspn(line, " \t");
	if (*argument != '\0') {
		*argument++ = '\0';
		argument += strspn(argument, " \t");
	}
	append(words, *line != '\0' ? line : SHELL);
	if (*argument != '\0')
		append(words, argument);
}

/* A kernel takes a CR for part of the interpreter's name, and sees no #! after a byte order mark. */
static void execute_script(const char *file, char **arguments, char **environment)
{
	struct list words = { 0 };
	char *line = scratch(LONGEST_FIRST_LINE + 1);
	int error = errno, fd = open(file, O_RDONLY), length;

	if (fd < 0 || (length = read(fd, line, LONGEST_FIRST_LINE)) < 0)
		give_up(file, error == ENOEXEC ? errno : error);
	close(fd);
	line[length] = '\0';
	if (strlen(line) < (size_t)length && strchr(line, '\n') == NULL) {
		warn("%s: neither a program for this machine nor a script (is it UTF-16?)", file);
		exit_shell(NOT_RUNNABLE);
	}
	if (strncmp(line, BYTE_ORDER_MARK, 3) == 0)
		line += 3;
	if (line[0] == '#' && line[1] == '!')
		add_interpreter(&words, line + 2);
	else
		append(&words, SHELL);
	append(&words, (char *)file);
	while (*++arguments != NULL)
		append(&words, *arguments);
	arguments = vector_of(&words);
	execve(arguments[0], arguments, environment);
	builtin_name = file;
	give_up(arguments[0], errno);
}

void execute(const char *file, char **arguments)
{
	char **environment = exported_environment();

	close_all_hidden();
	execve(file, arguments, environment);
	if (errno == ENOEXEC || errno == ENOENT)
		execute_script(file, arguments, environment);
	give_up(file, errno);
}
