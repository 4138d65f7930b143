#ifndef ED_H
#define ED_H

#include "edit.h"

/* main.c */
extern int is_silent, explains_errors, shows_prompt;

int read_input(struct string *); /* a line of stdin; false at the end */
void read_command(struct string *);
void refuse_to_lose_changes(void); /* fails, unless that was the last command's failure too */
void leave(void);

/* commands.c */
void run_command(void); /* reads it from command_text */
void edit_file(const char *name);

#endif
