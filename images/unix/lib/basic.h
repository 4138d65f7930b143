/*
 * The commands that are both programs and built into the shell. Each takes its arguments with its
 * name first, writes to stdout and gives its status. They neither exit nor keep memory.
 */
#ifndef BASIC_H
#define BASIC_H

int echo_command(char **arguments), printf_command(char **arguments), test_command(char **arguments);

#define STOP_PRINTING (-1) /* \c */

/* Takes one character or escape. Those of `echo` and %b may have a 0 before three octal digits. */
int take_escape(const char **text, int is_for_echo);

#endif
