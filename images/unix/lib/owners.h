/* Users and groups by name and number. /etc/passwd and /etc/group are read once. */
#ifndef OWNERS_H
#define OWNERS_H

/* The name, or else the number as text. The result lasts. */
const char *user_name(unsigned uid), *group_name(unsigned gid);

/* The number for a name or for digits, or -1. */
long user_id(const char *name), group_id(const char *name);

/* The body of chown and chgrp. `read_owner` sets what the first operand names. */
int change_owners(void (*read_owner)(char *text, long *user, long *group));

#endif
