/* The line being edited, and its picture on the terminal. */
#ifndef SCREEN_H
#define SCREEN_H

#include "shell.h"

extern char *line; /* ended by NUL */
extern size_t line_length, cursor;

void start_line(const char *prompt), end_line(void);
void replace(size_t from, size_t to, const char *bytes, size_t length); /* the cursor follows them */
void move_cursor(size_t to);
void change_prompt(const char *prompt);
void leave_line(const char *last_words); /* goes to the start of the row below it */
void draw_line(void);                    /* anew, from the start of a row */
void draw_choices(char **choices);
void emit(const char *string), flush_screen(void);

/* The next and the previous character, with any accents that combine with it. */
size_t after(size_t index), before(size_t index);

#endif
