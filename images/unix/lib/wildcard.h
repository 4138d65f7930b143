#ifndef WILDCARD_H
#define WILDCARD_H

/*
 * Whether all of `text` fits a pattern with *, ?, [a-z], [!a], [[:digit:]] and \ to quote. Slashes
 * and dots are not special. It neither exits nor keeps memory.
 */
int matches_wildcard(const char *pattern, const char *text);

#endif
