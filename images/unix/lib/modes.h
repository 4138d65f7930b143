/* File modes as text. These neither exit nor keep memory. */
#ifndef MODES_H
#define MODES_H

/*
 * The twelve bits that chmod's `text`, such as "644" or "go-w,u+x", makes of the mode `old`, or -1.
 * A clause that names nobody leaves out the bits of `mask`.
 */
int apply_mode(const char *text, unsigned old, unsigned mask);

unsigned current_umask(void);

/* As in "drwxr-xr-x". The result lasts until the next call. */
const char *mode_text(unsigned mode);

#endif
