/* Passwords, the password file, and starting a user's shell. */
#ifndef ACCOUNTS_H
#define ACCOUNTS_H

#include <pwd.h>

#define PASSWORD_FILE "/etc/passwd"
#define STANDARD_SHELL "/bin/sh"
#define USER_PATH "/bin:/usr/bin"
#define TERMINAL_GROUP 4 /* of `write` and `wall` */
#define LONGEST_USER 8   /* what utmp keeps */

/* passwords.c */

#define HASH_LENGTH 21 /* ssss$aaaaaaaabbbbbbbb: the salt, and the result, in hexadecimal */
#define LONGEST_PASSWORD 127

const char *hash_password(const char *password, unsigned salt); /* good until the next call */
int password_matches(const char *password, const char *hash);   /* never, if it is locked */

/* Prompts on stderr and reads a line of stdin, of which `size` - 1 bytes are kept. False at the end. */
int ask(const char *prompt, char *answer, int size, int is_secret);
int proves_identity(const char *prompt, const struct passwd *); /* asks even if it is NULL */

/* account_files.c. These die on failure. */

/* Waits until no other command is changing the accounts, and keeps them out until the exit. */
void lock_accounts(void);

/* Replaces the file in one step with a copy in which `name` has this second field. */
void change_password(const char *name, const char *hash);
void add_line_to(const char *path, const char *line);

/* sessions.c */

/* Enters a user in utmp for the terminal on stdin, or with "" nobody. */
void record_login(const char *terminal, const char *user);

void become_user(const struct passwd *);
void prepare_login(const struct passwd *); /* the directory, and a fresh environment */
void define_variable(const char *name, const char *value);

/* `arguments[0]` is filled in. It dies rather than return. */
void become_shell(const struct passwd *, int is_login, char **arguments);

#endif
