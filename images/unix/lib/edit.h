/* The buffer, addresses and commands that ed and vi share. Lines are counted from 1. */
#ifndef EDIT_H
#define EDIT_H

#include "lines.h"
#include "regex.h"
#include <setjmp.h>
#include <signal.h>

/* Failures and signals: session.c. */

extern jmp_buf edit_recovery;
extern char edit_error[];
extern volatile sig_atomic_t is_interrupted, is_hung_up;

void edit_fail(const char *format, ...); /* sets edit_error and jumps to edit_recovery */
void edit_fail_about(const char *file);
void check_signals(void); /* fails after an interrupt, and exits after a hang-up or SIGTERM */

/* From now on, any exit with unsaved changes leaves them in `name`, unless by quit_editing. */
void start_editing(const char *name);
void quit_editing(int status);

/* Runs a command with `input` and `output` as its own, where they are not NULL. Returns its status. */
int run_shell(const char *command, FILE *input, FILE *output);

/* Replaces % by the file's name and a first ! by the last command. True if anything was replaced. */
int expand_shell_command(const char *typed, const char **command);

/* A log that only grows, in memory and then in a temporary file: store.c. */

typedef long text_id; /* never 0 */

long store_bytes(const void *, size_t);
void fetch_bytes(long at, void *, size_t);
text_id store_text(const char *, size_t);
text_id fetch_text(text_id, struct string *); /* returns the id of the text stored next */
size_t print_text(text_id, FILE *);           /* needs no memory; returns the length */

/* The order of the lines: table.c. Only the buffer changes it. */

extern int last_line;

text_id line_id(int line);
void table_insert(int line, text_id);
void table_replace(int line, text_id);
void table_delete(int line);

/* For g: flags follow their lines, and are taken from the top down. 0 when none is left. */
void flag_line(int line);
int take_flagged_line(void);

/* Changes, marks and undoing: buffer.c. */

extern int current_line;
extern char *file_name; /* or NULL */

void get_line(int line, struct string *);
void insert_line(int after, const char *text, size_t length);
int replace_line(int line, const char *text, size_t length); /* splits at newlines; returns the last line */
void delete_lines(int first, int last);
void move_lines(int first, int last, int after); /* these two set current_line */
void copy_lines(int first, int last, int after);
void empty_buffer(void); /* and its history */

void start_change(void); /* what follows is undone as one */
int undo(void), redo(void); /* these return the first line affected, or 0 if there was nothing to do */
int undo_or_redo(void);     /* takes back the last change, which may be an undoing */
int is_modified(void);
void note_saved(void), note_unsaved(void);
void keep_history(int); /* false while a file is loaded */

#define PREVIOUS_PLACE '\''
void set_mark(int name, int line); /* a to z, or PREVIOUS_PLACE */
int marked_line(int name);

/* Files: files.c. A name that starts with ! is a shell command. These return a count of bytes. */

extern int lacked_newline; /* the last file read */

long read_lines(int after, const char *name); /* sets current_line; -1 if there is no such file */
long load_file(const char *name);             /* the same, in place of the whole buffer */
void set_file_name(const char *);

enum writing { REPLACING, OVERWRITING, APPENDING };
long write_lines(int first, int last, const char *name, enum writing);
int print_lines(int first, int last, FILE *); /* closes the file; true if all was written */
FILE *lines_as_input(int first, int last);
void insert_output(int after, const char *command, FILE *input);

/* Reading commands: address.c, global.c. */

extern const char *command_text; /* the part not yet read; a newline or NUL ends it */
extern int is_ex, pattern_flags, searches_wrap;

struct range {
	int first, last;
	int count; /* of the addresses given, up to 2 */
};

int take(int c); /* steps over it if it is next */
void skip_spaces(void);
int parse_count(int absent);
int parse_address(int *line); /* false if there is none */
void parse_range(struct range *);
void require_lines(const struct range *, int least);
int parse_destination(void);

struct regex *parse_pattern(int delimiter); /* an empty one is the last used; leaves the delimiter */
struct regex *last_pattern(void);

/* Reads /pattern/replacement/ if it is there, else repeats the last. True if it is not closed. */
int parse_substitution(void);
int take_substitution_flag(void); /* g, or ed's number of the match */
int substitute_lines(const struct range *); /* sets current_line; false if nothing matched */

extern int is_in_global;

/* Reads /pattern/ and flags the lines that do, or do not, match. */
void start_global(const struct range *, int wants_match);
int next_global_line(void); /* sets current_line; false at the end */
void end_global(void);      /* after a failure */

#endif
