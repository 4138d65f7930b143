/* A terminal used a key at a time, as more and vi do. */
#ifndef DISPLAY_H
#define DISPLAY_H

#define CONTROL(letter) ((letter) & 037)
#define ESCAPE 033
#define RUBOUT 0177

/* The window's size, or else $LINES and $COLUMNS, or else 24 by 80. */
void measure_display(int fd, int *rows, int *columns);

/* As read_keys_singly, but ^V, ^O, ^Y and ^Z are keys too. Return may come as a newline. */
int take_keyboard(int fd);
void release_keyboard(void);

#endif
