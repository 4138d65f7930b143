/* The room that files take. */
#ifndef SIZES_H
#define SIZES_H

#include <sys/stat.h>

/* In blocks of 1 KiB, with the indirect ones. `stat` does not tell of holes, so they count too. */
long blocks_of(const struct stat *);

/* As in "900", "1.5K" and "20M", rounded up. `unit` is 0 for bytes and 1 for KiB. Lasts until the next call. */
const char *human_size(long amount, int unit);

#endif
