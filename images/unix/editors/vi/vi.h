#ifndef VI_H
#define VI_H

#include "display.h"
#include "edit.h"

struct position {
	int line, column; /* the column counts bytes from 0 */
};

#define IS_BEFORE(a, b) ((a).line < (b).line || ((a).line == (b).line && (a).column < (b).column))
#define IS_BLANK(c) ((c) == ' ' || (c) == '\t')

/* options.c */

struct options {
	int autoindent, expandtab, ignorecase, list, number, readonly, shiftwidth, showmode, tabstop, wrapscan;
};

#define WIDEST_TAB 32

extern struct options options;

void set_options(char *words);

/* text.c: the buffer as vi sees it, where even an empty file has a line 1. */

extern struct position cursor;
extern struct string draft; /* the line being typed in */
extern int draft_line;      /* or 0 */

int final_line(void);
const struct string *text_of(int line); /* good until the next call */
int length_of(int line);
int beside(int line, int column, int distance); /* so many UTF-8 characters away, but within the line */
int first_nonblank(int line); /* the line's length if it is all blank */
void go_to_line(int line);
void settle_cursor(void);

void start_draft(int line);
void splice_draft(int column, int removed, const char *added, int count);
void commit_draft(void);
void open_line(int after);
int set_indent(int width); /* of the draft; returns the change in its length */
int indent_of(int line);
void shift_lines(int first, int last, int times);
void join_lines(int first, int last, int adds_spaces);

/* keys.c */

#define KEY(letter) (0x100 | (letter)) /* an arrow or the like, by the command that it stands for */

extern struct string recorded_keys; /* since the command began */

int read_key(void);
const char *read_character(void); /* with all its bytes; fails on an escape */
void queue_keys(const char *, size_t);
void drop_queued_keys(void);
const char *read_prompted(int prompt); /* a line typed on the last row; NULL if it is abandoned */
void beep(void);                       /* fails without a message */

/* screen.c */

extern int rows, columns; /* the last row is for messages */
extern int top_line;

void start_screen(void), leave_screen(void);
void forget_screen(void); /* the next drawing is complete, at the window's present size */
void draw_screen(void);
void set_message(const char *format, ...);
void set_prompt(const struct string *); /* or NULL */
void start_output(void);                /* for what scrolls by, such as a shell command */
void end_output(void);                  /* waits for a key after that, and takes the terminal back */
long cell_of(const struct string *, int column); /* where that byte starts, if the line were not folded */
int column_at(int line, long cell);
long cursor_cell(void);
void follow_cursor(void);
int bottom_line(void);
int top_for(int line, int rows_above);

/* motion.c, prose.c */

enum extent { EXCLUSIVE, INCLUSIVE, WHOLE_LINES };

struct region {
	struct position start, end; /* the end is not part of it, unless whole lines are */
	int is_lines;
};

extern long wanted_cell; /* that j and k aim for, or -1 for the cursor's */

/* Moves `to` as the key says. `count` is 0 if none was typed, and `operator` if none waits. */
enum extent move(int key, int count, int operator, struct position *to);
void mark_position(int name);

int character_at(struct position); /* a newline at the end of a line */
int step(struct position *, int direction); /* false at an end of the buffer */
void next_word(struct position *, int is_big, int stops_at_line_end);
void previous_word(struct position *, int is_big);
int start_of_word(const struct string *, int column, int least); /* that ^W erases to */
void end_of_word(struct position *, int is_big, int may_stay);
void next_paragraph(struct position *, int direction, int is_section);
void next_sentence(struct position *, int direction);
void matching_bracket(struct position *);

/* registers.c. A name of 0 is the register that was filled last. */

void yank(const struct region *, int name, int is_deletion);
void erase(const struct region *);
void put(int name, int count, int is_after);
void put_lines(int name, int after);
void run_register(int name, int count);

/* insert.c. `how` is 'i', 'o' to repeat on new lines, or 'R' to overtype. */
void insert(int count, int how);
void indent_new_line(int width); /* the cursor's, as autoindent does */

/* normal.c */
void run_normal_command(void);

/* ex.c, files.c */
void run_ex(const char *commands);
void filter_lines(int first, int last, const char *command);
void require_saved(int is_forced);
void describe_file(void);
void edit_argument(int index, int is_forced);
void edit_named(const char *name, int is_forced);
void read_named(int after, const char *name);
void write_range(const struct range *, const char *name, int is_forced, int appends);
void quit(int is_forced);
void list_arguments(void);
extern int argument_index;

#endif
