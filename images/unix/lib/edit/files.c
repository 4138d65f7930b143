/* Between the buffer and files or commands. */
#include "edit.h"
#include "paths.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int lacked_newline;

static FILE *reading, *feeding; /* left open by a failure, until the next use */
static long byte_count;

static FILE *hold(FILE **holder, FILE *file)
{
	if (*holder != NULL)
		fclose(*holder);
	return *holder = file;
}

static FILE *new_scratch(void)
{
	int fd = open_scratch();
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (file == NULL)
		edit_fail_about("temporary file");
	return file;
}

void set_file_name(const char *name)
{
	char *old = file_name;

	file_name = name == NULL ? NULL : copy_string(name);
	free(old);
}

static void insert_from(int after, const char *name)
{
	static struct string line;
	int ending;

	byte_count = lacked_newline = 0;
	for (current_line = after; (ending = read_line(reading, &line)) != 0; current_line++) {
		check_signals();
		insert_line(current_line, line.text, line.length);
		byte_count += line.length + 1;
		lacked_newline = ending == LINE_UNENDED;
	}
	string_free(&line);
	if (ferror(reading))
		edit_fail_about(name);
	hold(&reading, NULL);
}

/* A command that fails and prints nothing is an error, so that a slip in a filter costs no text. */
void insert_output(int after, const char *command, FILE *input)
{
	int status = run_shell(command, input, hold(&reading, new_scratch()));

	hold(&feeding, NULL);
	check_signals();
	lseek(fileno(reading), 0L, SEEK_SET);
	insert_from(after, command);
	if (status != 0 && byte_count == 0)
		edit_fail("%s: the command failed", command);
}

long read_lines(int after, const char *name)
{
	if (*name == '!') {
		insert_output(after, name + 1, NULL);
	} else if (is_directory(name)) {
		errno = EISDIR;
		edit_fail_about(name);
	} else if (hold(&reading, fopen(name, "r")) != NULL) {
		insert_from(after, name);
	} else if (errno == ENOENT) {
		return -1;
	} else {
		edit_fail_about(name);
	}
	return byte_count;
}

/* Until a file is wholly read the buffer has no name, so a part cannot be written over the whole. */
long load_file(const char *typed_name)
{
	char *name = copy_string(typed_name), *old_name = file_name;
	long bytes;

	empty_buffer();
	file_name = NULL;
	keep_history(0);
	bytes = read_lines(0, name);
	keep_history(1);
	file_name = *name == '!' ? old_name : name;
	free(*name == '!' ? name : old_name);
	return bytes;
}

static int put_lines(int first, int last, FILE *file)
{
	for (byte_count = 0; first <= last && !ferror(file); first++) {
		byte_count += print_text(line_id(first), file) + 1;
		putc('\n', file);
	}
	return fflush(file) != EOF && !ferror(file);
}

int print_lines(int first, int last, FILE *file)
{
	int is_whole = put_lines(first, last, file), cause = errno;

	if (fclose(file) == EOF && is_whole)
		return 0;
	errno = cause;
	return is_whole;
}

FILE *lines_as_input(int first, int last)
{
	if (!put_lines(first, last, hold(&feeding, new_scratch())))
		edit_fail_about("temporary file");
	lseek(fileno(feeding), 0L, SEEK_SET);
	return feeding;
}

/*
 * Writes a new file beside the old and renames it, so that a failure leaves the old one whole.
 * False if the new one could not pass for the old, which has other links or another owner.
 */
static int replace_file(int first, int last, const char *name)
{
	char *directory = directory_name(name), *draft = join_path(directory, "edXXXXXX");
	struct stat old, new;
	int fd = -1, is_alike, is_done, cause;
	FILE *file;

	free(directory);
	is_alike = lstat(name, &old) == 0 && S_ISREG(old.st_mode) && old.st_nlink == 1 && access(name, W_OK) == 0 &&
	           (fd = mkstemp(draft)) >= 0 && fstat(fd, &new) == 0 &&
	           ((new.st_uid == old.st_uid && new.st_gid == old.st_gid) || chown(draft, old.st_uid, old.st_gid) == 0) &&
	           chmod(draft, old.st_mode & 07777) == 0 && (file = fdopen(fd, "w")) != NULL;
	is_done = is_alike && print_lines(first, last, file) && rename(draft, name) == 0;
	cause = errno;
	if (fd >= 0 && !is_alike)
		close(fd);
	if (fd >= 0 && !is_done)
		unlink(draft);
	free(draft);
	errno = cause;
	if (is_alike && !is_done)
		edit_fail("%s: %s; the file is unchanged", name, strerror(errno));
	return is_done;
}

long write_lines(int first, int last, const char *name, enum writing how)
{
	FILE *file;

	if (*name == '!') {
		run_shell(name + 1, lines_as_input(first, last), NULL);
		hold(&feeding, NULL);
		return byte_count;
	}
	if (how != REPLACING || !replace_file(first, last, name)) {
		if ((file = fopen(name, how == APPENDING ? "a" : "w")) == NULL)
			edit_fail_about(name);
		if (!print_lines(first, last, file)) {
			note_unsaved();
			edit_fail("%s: %s; the file is incomplete", name, strerror(errno));
		}
	}
	return byte_count;
}
