/* The archive as a stream of records. */
#include "files.h"
#include "paths.h"
#include "tar.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define RECORDS_PER_BLOCK 20

static const char *name;
static int fd, mode;
static struct stat identity, replaced;
static char *final_name; /* of an archive that is written as a draft */

static char buffer[RECORDS_PER_BLOCK * RECORD];
static size_t used, filled;
static long offset; /* of the end of what has been read */

/* An old archive stays until the new one is whole. */
static int create(void)
{
	int draft;

	if (lstat(name, &replaced) < 0 || !S_ISREG(replaced.st_mode) || replaced.st_nlink > 1 || access(name, W_OK) < 0 ||
	    replaced.st_uid != geteuid() || (final_name = absolute_path(name)) == NULL ||
	    (draft = open_draft(final_name, replaced.st_mode & 0777)) < 0) {
		final_name = NULL;
		return open(name, O_WRONLY | O_CREAT | O_TRUNC, 0666);
	}
	return draft;
}

void open_archive(const char *path, int how)
{
	name = path;
	mode = how;
	if (strcmp(name, "-") == 0) {
		fd = mode == 'c';
		name = mode == 'c' ? "standard output" : "standard input";
		if (mode == 'r' || isatty(fd))
			die("name the archive with -f");
	} else if ((fd = mode == 'c' ? create() : open(name, mode == 'r' ? O_RDWR | O_CREAT : O_RDONLY, 0666)) < 0) {
		die_about(name);
	}
	fstat(fd, &identity);
}

int is_the_archive(const struct stat *status)
{
	return S_ISREG(status->st_mode) && (SAME_FILE(status, &identity) || SAME_FILE(status, &replaced));
}

/* Makes sure that a whole record is in the buffer, unless the file has ended between two. */
static int has_record(void)
{
	ssize_t count;

	if (used < filled)
		return 1;
	used = filled = 0;
	do {
		if ((count = read(fd, buffer + filled, sizeof buffer - filled)) < 0)
			die_about(name);
		filled += count;
	} while (count > 0 && filled % RECORD != 0);
	if (offset == 0 && filled >= 2 && memcmp(buffer, "\037\213", 2) == 0)
		die("%s: is compressed; gunzip it on the host first", name);
	if (filled > 0 && filled < RECORD)
		die(offset == 0 ? "%s: is not a tar archive" : "%s: is cut short", name);
	filled -= filled % RECORD;
	offset += filled;
	return filled > 0;
}

int read_record(char *record)
{
	if (!has_record())
		return 0;
	memcpy(record, buffer + used, RECORD);
	used += RECORD;
	return 1;
}

static size_t whole_records(size_t length) { return (length + RECORD - 1) / RECORD * RECORD; }

int unpack_data(long size, int to, const char *to_name)
{
	int is_whole = 1;

	while (size > 0) {
		size_t part;

		if (!has_record())
			die("%s: is cut short", name);
		part = size < (long)(filled - used) ? (size_t)size : filled - used;
		if (to >= 0 && is_whole && !write_all(to, buffer + used, part))
			is_whole = complain_about(to_name);
		used += whole_records(part);
		size -= part;
	}
	return is_whole;
}

void skip_bytes(long count) { unpack_data(count, -1, NULL); }

/* Gives how much of `wanted` there is room for, which is cleared to the end of its last record. */
static size_t clear_room(long wanted)
{
	size_t part;

	if (used == sizeof buffer) {
		if (!write_all(fd, buffer, used))
			die_about(name);
		used = 0;
	}
	part = wanted < (long)(sizeof buffer - used) ? (size_t)wanted : sizeof buffer - used;
	memset(buffer + used, 0, whole_records(part));
	return part;
}

void write_bytes(const char *bytes, size_t length)
{
	size_t part;

	for (; length > 0; bytes += part, length -= part) {
		part = clear_room(length);
		memcpy(buffer + used, bytes, part);
		used += whole_records(part);
	}
}

/* What cannot be read becomes zeros, as the header has promised so many bytes. */
int pack_data(long size, int from, const char *from_name)
{
	int is_whole = 1;

	while (size > 0) {
		size_t part = clear_room(size), done;
		ssize_t count;

		for (done = 0; is_whole && done < part; done += count) {
			if ((count = read(from, buffer + used + done, part - done)) < 0)
				complain_about(from_name);
			if (count == 0)
				complain("%s: shrank while it was read", from_name);
			is_whole = count > 0;
		}
		used += whole_records(part);
		size -= part;
	}
	return is_whole;
}

void back_up_to_append(void)
{
	if (lseek(fd, filled == 0 ? offset : offset - (long)(filled - used) - RECORD, SEEK_SET) < 0)
		die_about(name);
	used = 0;
}

void close_archive(void)
{
	if (mode != 'c' && mode != 'r') {
		/* The writer of a pipe should not be cut off before its padding. */
		while (lseek(fd, 0L, SEEK_CUR) < 0 && read(fd, buffer, sizeof buffer) > 0)
			continue;
		return;
	}
	used += clear_room(RECORD);
	used += clear_room(RECORD);
	memset(buffer + used, 0, sizeof buffer - used);
	if (!write_all(fd, buffer, sizeof buffer) || (fd != 1 && close(fd) < 0))
		die_about(name);
	if (final_name != NULL && exit_status != 0)
		complain("%s: is left as it was", name);
	else if (final_name != NULL)
		install_draft(final_name);
}
