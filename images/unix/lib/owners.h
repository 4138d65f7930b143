/* Users and groups by name and number. /etc/passwd and /etc/group are read once. */
#ifndef OWNERS_H
#define OWNERS_H

/* The name, or else the number as text. The result lasts. */
const char *user_name(unsigned uid), *group_name(unsigned gid);

/* The number for a name or for digits, or -1. */
long user_id(const char *name), group_id(const char *name);

#endif
