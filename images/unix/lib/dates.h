/* Dates as users type them, in local time. Each is false if the text is no date. */
#ifndef DATES_H
#define DATES_H

#include <time.h>

/* [[CC]YY]MMDDhhmm[.ss], or with `has_year_last` MMDDhhmm[[CC]YY][.ss]. */
int parse_stamp(const char *text, int has_year_last, time_t *);

/* @SECONDS, "now", "yesterday", "tomorrow", or [YYYY-MM-DD][ T][hh:mm[:ss]][Z]. */
int parse_date(const char *text, time_t *);

long zone_offset(time_t); /* how many seconds local time is ahead of UTC */

#endif
