/* Headers: ustar, with GNU's long names. Those of V7 and pax are read too. */
#include "tar.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#define LONGEST_EXTENSION 16384

struct header {
	char name[100], mode[8], uid[8], gid[8], size[12], mtime[12], checksum[8];
	char type[1], target[100], magic[8], user[32], group[32], device_major[8], device_minor[8];
	char prefix[155], spare[12];
};

static const char ustar[8] = {'u', 's', 't', 'a', 'r', '\0', '0', '0'};

/* By the digit of their type. */
static const unsigned kinds[] = {S_IFREG, S_IFREG, S_IFLNK, S_IFCHR, S_IFBLK, S_IFDIR, S_IFIFO, S_IFREG};

#define NUMBER(field) number_in(field, sizeof(field))
#define SET_NUMBER(field, value) sprintf(field, "%0*lo", (int)sizeof(field) - 1, (unsigned long)(value))
#define ADD_TEXT(string, field) add_text(string, field, sizeof(field))

/* Octal, or binary after a high bit. -1 if it is negative or too large. */
static long number_in(const char *field, size_t size)
{
	const char *end = field + size;
	int base = *field & 0200 ? 256 : 8;
	long value = 0;

	if (base == 256 && (*field++ & 0177) != 0)
		return -1;
	while (base == 8 && field < end && *field == ' ')
		field++;
	for (; field < end && (base == 256 || (*field >= '0' && *field <= '7')); field++) {
		if (value > LONG_MAX / base)
			return -1;
		value = value * base + (base == 8 ? *field - '0' : (unsigned char)*field);
	}
	return value;
}

static void add_text(struct string *to, const char *field, size_t size)
{
	const char *end = memchr(field, '\0', size);

	string_add_bytes(to, field, end == NULL ? size : (size_t)(end - field));
}

/* Some old archivers summed signed bytes. */
static long sum_of(const struct header *header, int is_signed)
{
	const char *byte = (const char *)header;
	long sum = 0;

	for (; byte < (const char *)(header + 1); byte++) {
		int is_checksum = byte >= header->checksum && byte < header->type;

		sum += is_checksum ? ' ' : is_signed ? (signed char)*byte : (unsigned char)*byte;
	}
	return sum;
}

static int read_header(struct header *header)
{
	static const struct header blank;
	static int has_begun;

	if (!read_record((char *)header) || memcmp(header, &blank, RECORD) == 0)
		return 0;
	if (NUMBER(header->checksum) != sum_of(header, 0) && NUMBER(header->checksum) != sum_of(header, 1))
		die(has_begun ? "the archive is damaged: a header has the wrong checksum" : "this is not a tar archive");
	if (NUMBER(header->size) < 0)
		die("%.100s: is over 2 GiB", header->name);
	return has_begun = 1;
}

static void read_extension(long size, struct string *text)
{
	char record[RECORD];

	if (size > LONGEST_EXTENSION)
		die("an extended header has over %d bytes", LONGEST_EXTENSION);
	for (string_cut(text, 0); size > 0; size -= RECORD) {
		if (!read_record(record))
			die("the archive is cut short");
		string_add_bytes(text, record, size < RECORD ? (size_t)size : RECORD);
	}
}

/* Each record is "LENGTH key=value\n". */
static void read_pax_records(long size, struct member *member)
{
	static struct string records;
	char *record, *key, *end;
	long length;

	read_extension(size, &records);
	for (record = records.text, end = record + records.length; record < end; record += length) {
		length = strtol(record, &key, 10);
		if (*key++ != ' ' || length > end - record || length <= key - record)
			die("the archive is damaged: an extended header makes no sense");
		record[length - 1] = '\0';
		if (strncmp(key, "path=", 5) == 0)
			string_add(&member->name, key + 5);
		if (strncmp(key, "linkpath=", 9) == 0)
			string_add(&member->target, key + 9);
		if (strncmp(key, "size=", 5) == 0 || strncmp(key, "GNU.sparse", 10) == 0)
			die("the archive has a huge or sparse file, which cannot be read here");
	}
}

static void decode(const struct header *header, struct member *member)
{
	struct stat *status = &member->status;
	int type = *header->type == '\0' ? '0' : *header->type;

	if (member->name.length == 0) {
		if (memcmp(header->magic, ustar, 6) == 0 && *header->prefix != '\0') {
			ADD_TEXT(&member->name, header->prefix);
			string_add_char(&member->name, '/');
		}
		ADD_TEXT(&member->name, header->name);
	}
	if (member->target.length == 0)
		ADD_TEXT(&member->target, header->target);
	ADD_TEXT(&member->user, header->user);
	ADD_TEXT(&member->group, header->group);
	if (type == '0' && member->name.length > 0 && member->name.text[member->name.length - 1] == '/')
		type = '5';
	member->is_hard_link = type == '1';
	status->st_mode = (type >= '0' && type <= '7' ? kinds[type - '0'] : 0) | (NUMBER(header->mode) & 07777);
	status->st_uid = NUMBER(header->uid) > 65535L ? 65534U : NUMBER(header->uid);
	status->st_gid = NUMBER(header->gid) > 65535L ? 65534U : NUMBER(header->gid);
	status->st_size = type >= '1' && type <= '6' ? 0 : NUMBER(header->size);
	status->st_atime = status->st_mtime = NUMBER(header->mtime) < 0 ? 0 : NUMBER(header->mtime);
	status->st_rdev = makedev(NUMBER(header->device_major) & 0377, NUMBER(header->device_minor) & 0377);
}

int read_member(struct member *member)
{
	struct header header;

	string_cut(&member->name, 0);
	string_cut(&member->target, 0);
	string_cut(&member->user, 0);
	string_cut(&member->group, 0);
	while (read_header(&header)) {
		switch (*header.type) {
		case 'L': read_extension(NUMBER(header.size), &member->name); break;
		case 'K': read_extension(NUMBER(header.size), &member->target); break;
		case 'x': read_pax_records(NUMBER(header.size), member); break;
		case 'g':
		case 'V': skip_bytes(NUMBER(header.size)); break;
		default:
			decode(&header, member);
			string_cut(&member->name, strlen(member->name.text));
			return 1;
		}
	}
	return 0;
}

static void write_header(struct header *header, int type, long size)
{
	*header->type = type;
	SET_NUMBER(header->size, size);
	memcpy(header->magic, ustar, sizeof ustar);
	sprintf(header->checksum, "%06lo", sum_of(header, 0));
	header->checksum[7] = ' ';
	write_bytes((char *)header, RECORD);
}

static void write_long_text(int type, const struct string *text)
{
	struct header header;

	memset(&header, 0, sizeof header);
	strcpy(header.name, "././@LongLink");
	SET_NUMBER(header.mode, 0644);
	SET_NUMBER(header.uid, 0);
	SET_NUMBER(header.gid, 0);
	SET_NUMBER(header.mtime, 0);
	write_header(&header, type, text->length + 1);
	write_bytes(text->text, text->length + 1);
}

/* A long name is split at a slash if it can be. */
static void encode_name(const struct string *name, struct header *header)
{
	const char *rest = name->text;

	if (name->length > sizeof header->name) {
		const char *slash = strchr(rest + name->length - sizeof header->name - 1, '/');

		if (slash != NULL && slash[1] != '\0' && slash - rest <= (int)sizeof header->prefix) {
			memcpy(header->prefix, rest, slash - rest);
			rest = slash + 1;
		} else {
			write_long_text('L', name);
		}
	}
	strncpy(header->name, rest, sizeof header->name);
}

void write_member(const struct member *member)
{
	const struct stat *status = &member->status;
	int is_device = S_ISCHR(status->st_mode) || S_ISBLK(status->st_mode), type = 0;
	struct header header;

	memset(&header, 0, sizeof header);
	if (member->target.length > sizeof header.target)
		write_long_text('K', &member->target);
	encode_name(&member->name, &header);
	strncpy(header.target, member->target.text, sizeof header.target);
	strncpy(header.user, member->user.text, sizeof header.user - 1);
	strncpy(header.group, member->group.text, sizeof header.group - 1);
	SET_NUMBER(header.mode, status->st_mode & 07777);
	SET_NUMBER(header.uid, status->st_uid);
	SET_NUMBER(header.gid, status->st_gid);
	SET_NUMBER(header.mtime, status->st_mtime < 0 ? 0 : status->st_mtime);
	SET_NUMBER(header.device_major, is_device ? major(status->st_rdev) : 0);
	SET_NUMBER(header.device_minor, is_device ? minor(status->st_rdev) : 0);
	while (type < COUNT(kinds) - 1 && kinds[type] != (status->st_mode & S_IFMT))
		type++;
	write_header(&header, member->is_hard_link ? '1' : '0' + type, status->st_size);
}
