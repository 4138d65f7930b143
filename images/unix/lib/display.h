/* A terminal used a key at a time, as more and vi do. */
#ifndef DISPLAY_H
#define DISPLAY_H

#define CONTROL(letter) ((letter) & 037)
#define ESCAPE 033
#define RUBOUT 0177

/* The window's size, or else $LINES and $COLUMNS, or else 24 by 80. */
void measure_display(int fd, int *rows, int *columns);

/* Turns off echo and line editing; with `is_raw`, signals and the mapping of Return too. False if not a terminal. */
int take_keyboard(int fd, int is_raw);
void release_keyboard(void);

#endif
