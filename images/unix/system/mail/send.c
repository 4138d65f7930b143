/* Writing a message and sending it. */
#include "mail.h"
#include "owners.h"
#include "paths.h"
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LONGEST 1048576L /* a third of a mailbox */

/* A line break in the value would let it forge other headers. */
static void add_header(struct string *text, const char *name, const char *value)
{
	for (string_add(text, name); *value != '\0'; value++)
		string_add_char(text, *value == '\n' || *value == '\r' ? ' ' : *value);
	string_add_char(text, '\n');
}

static void add_headers(struct string *text, char **recipients, const char *subject)
{
	struct string names = {0};
	time_t now = time(NULL);

	string_add(text, "From ");
	string_add(text, user_name(getuid()));
	string_add_char(text, ' ');
	string_add(text, asctime(gmtime(&now)));
	string_add_words(&names, recipients);
	add_header(text, "To: ", names.text);
	if (*subject != '\0')
		add_header(text, "Subject: ", subject);
	string_add_char(text, '\n');
	string_free(&names);
}

/* A line that could pass for the start of a message gains a ">", which is taken off when it is shown. */
static void add_body(struct string *text, int is_typed)
{
	struct string line = {0};

	while (read_line(stdin, &line) && !(is_typed && strcmp(line.text, ".") == 0)) {
		if (strncmp(line.text + strspn(line.text, ">"), "From ", 5) == 0)
			string_add_char(text, '>');
		string_add_bytes(text, line.text, line.length);
		string_add_char(text, '\n');
		if (text->length / 1024 >= LONGEST / 1024)
			die("a message has at most %ld bytes; nothing was sent", LONGEST);
	}
	string_add_char(text, '\n');
	string_free(&line);
}

static void keep_dead_letter(const struct string *text)
{
	const char *home = getenv("HOME");
	char *path = join_path(home == NULL ? "." : home, "dead.letter");

	if (append_as_user(path, text)) {
		complain("the message is kept in %s", path);
	} else {
		complain("the message could not be kept, so here it is");
		fwrite(text->text, 1, text->length, stdout);
	}
	free(path);
}

void send_message(char **recipients, const char *subject)
{
	struct string text = {0}, typed = {0};
	int is_typed = isatty(0), is_sent;
	char **user;

	/* Someone at a terminal should not have to type it all first. */
	for (user = recipients; is_typed && *user != NULL; user++)
		if (getpwnam(*user) == NULL) {
			complain("%s: no such user", *user);
			return;
		}
	string_cut(&typed, 0);
	if (subject == NULL && is_typed) {
		fputs("Subject: ", stdout);
		fflush(stdout);
		read_line(stdin, &typed);
	}
	add_headers(&text, recipients, subject != NULL ? subject : typed.text);
	add_body(&text, is_typed);
	is_sent = close_input(stdin, "read error");
	for (user = is_sent ? recipients : NULL; user != NULL && *user != NULL; user++) {
		if (getpwnam(*user) == NULL) {
			complain("%s: no such user", *user);
			is_sent = 0;
		} else {
			is_sent &= deliver(*user, &text);
		}
	}
	if (!is_sent)
		keep_dead_letter(&text);
	string_free(&text);
	string_free(&typed);
}
