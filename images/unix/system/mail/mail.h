/*
 * mail is set-gid, and only its group can enter the spool. So it opens a file that the user names
 * only in a child that has given the group up, and it never runs another program.
 */
#ifndef MAIL_H
#define MAIL_H

#include "command.h"

/* A message as the mailbox has it: a "From " line, headers, an empty line, the body, an empty line. */
struct message {
	struct string text;
	int is_deleted;
};

struct mailbox {
	struct message *messages;
	size_t count, capacity;
};

/* mailbox.c. What returns a truth has complained if it is false. */

int read_mailbox(const char *user, struct mailbox *);
int deliver(const char *user, const struct string *message);
int remove_deleted(const char *user, const struct mailbox *);
int append_as_user(const char *path, const struct string *text);

/* send.c */

void send_message(char **recipients, const char *subject);

/* read.c */

void list_messages(const struct mailbox *);
void show_message(const struct message *);
void browse(const char *user, struct mailbox *);

#endif
