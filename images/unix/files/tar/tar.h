#ifndef TAR_H
#define TAR_H

#include "command.h"
#include <sys/stat.h>

#define RECORD 512

/* A file in an archive. A hard link has the mode of a plain file, and a target. */
struct member {
	struct string name, target, user, group;
	struct stat status;
	int is_hard_link;
};

extern struct settings {
	int is_verbose, keeps_modes, keeps_old_files, uses_stdout;
	long stripped; /* leading names */
	FILE *listing;
} settings;

/* main.c */

int is_excluded(const char *path);
const char *without_root(const char *path); /* nor anything up to its last ".." */

/* stream.c: the archive's bytes. An error ends the command. */

void open_archive(const char *name, int mode); /* 'c', 'r', 't' or 'x' */
int is_the_archive(const struct stat *);
int read_record(char *record); /* false at the end of the file */
void skip_bytes(long count);

/* Both round up to whole records. They complain of the other file, and are then false. */
int unpack_data(long size, int to, const char *to_name);
int pack_data(long size, int from, const char *from_name);

void write_bytes(const char *bytes, size_t length);
void back_up_to_append(void); /* to the record last read */
void close_archive(void);

/* header.c */

int read_member(struct member *); /* false at the end of the archive */
void write_member(const struct member *);

/* create.c and extract.c */

void add_tree(const char *path);
void list_member(struct member *);
void extract_member(struct member *);
void finish_directories(void);

#endif
