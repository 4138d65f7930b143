/* Reading one's mail. */
#include "mail.h"
#include "messages.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
	"Return   show the next message        d [N|*]   delete\n"
	"N        show message N               u [N|*]   undelete\n"
	"p [N]    show it again                s [N] F   add it to the file F\n"
	"h        list the messages            r [N]     reply\n"
	"q        quit, deleting for good      x         quit, changing nothing\n";

static char *sender_of(const struct message *message)
{
	const char *name = message->text.text + strcspn(message->text.text, " \n");

	name += *name == ' ';
	return copy_bytes(name, strcspn(name, " \n"));
}

static char *subject_of(const struct message *message)
{
	const char *header = strstr(message->text.text, "\nSubject: "), *body = strstr(message->text.text, "\n\n");

	if (header == NULL || (body != NULL && header > body))
		return copy_string("");
	header += strlen("\nSubject: ");
	return copy_bytes(header, strcspn(header, "\n"));
}

void list_messages(const struct mailbox *box)
{
	size_t i;

	for (i = 0; i < box->count; i++) {
		const struct message *message = &box->messages[i];
		char *sender = sender_of(message), *subject = subject_of(message), line[80];
		size_t first_line = strcspn(message->text.text, "\n");
		const char *date = message->text.text + (first_line > 24 ? first_line - 24 : 0);

		snprintf(line, sizeof line, "%c%2d %-8s %.16s%s%s", message->is_deleted ? 'D' : ' ', (int)i + 1, sender, date,
			 *subject == '\0' ? "" : "  ", subject);
		put_visibly(line, strlen(line), stdout);
		putchar('\n');
		free(sender);
		free(subject);
	}
}

void show_message(const struct message *message)
{
	const char *line = message->text.text, *end = line + message->text.length, *next;

	for (; line < end; line = next) {
		next = (const char *)memchr(line, '\n', end - line) + 1;
		line += *line == '>' && strncmp(line + strspn(line, ">"), "From ", 5) == 0;
		put_visibly(line, next - line, stdout);
	}
}

static void reply_to(const struct message *message)
{
	char *recipients[2], *old = subject_of(message);
	struct string subject = {0};

	recipients[0] = sender_of(message);
	recipients[1] = NULL;
	string_add(&subject, strncmp(old, "Re:", 3) == 0 || *old == '\0' ? "" : "Re: ");
	string_add(&subject, old);
	printf("To: %s\n", recipients[0]);
	fflush(stdout);
	send_message(recipients, subject.text);
	string_free(&subject);
	free(recipients[0]);
	free(old);
}

static void act_on(struct message *message, int command, const char *argument)
{
	switch (command) {
	case 'd':
	case 'u': message->is_deleted = command == 'd'; break;
	case 'r': reply_to(message); break;
	case 's':
		if (*argument == '\0')
			puts("Name the file.");
		else if (append_as_user(argument, &message->text))
			printf("Added to %s.\n", argument);
		break;
	default: show_message(message);
	}
}

/* `current` counts from 1, and is 0 until a message has been named. */
static void obey(char *line, struct mailbox *box, size_t *current)
{
	int command = isalpha((unsigned char)*line) ? *line : *line == '\0' ? 'n' : isdigit((unsigned char)*line) ? 'p' : '?';
	long first = *current == 0 ? 1 : (long)*current, last;

	while (isalpha((unsigned char)*line))
		line++;
	line += strspn(line, " \t");
	if (command == 'h') {
		list_messages(box);
		return;
	}
	if (strchr("dnprsu", command) == NULL) {
		fputs(help, stdout);
		return;
	}
	if (command == 'n')
		for (first = *current + 1; first <= (long)box->count && box->messages[first - 1].is_deleted;)
			first++;
	last = first = isdigit((unsigned char)*line) ? strtol(line, &line, 10) : first;
	if (*line == '-' && isdigit((unsigned char)line[1]))
		last = strtol(line + 1, &line, 10);
	if (*line == '*') {
		first = 1;
		last = box->count;
		line++;
	}
	if (first < 1 || last > (long)box->count) {
		puts(command == 'n' ? "No more messages." : "No such message.");
		return;
	}
	for (; first <= last; *current = first++)
		act_on(&box->messages[first - 1], command, line + strspn(line, " \t"));
}

void browse(const char *user, struct mailbox *box)
{
	struct string line = {0};
	size_t current = 0, i;

	list_messages(box);
	for (;;) {
		char *command;

		fputs("? ", stdout);
		fflush(stdout);
		if (!read_line(stdin, &line) || *(command = line.text + strspn(line.text, " \t")) == 'q')
			break;
		if (*command == 'x')
			return;
		obey(command, box, &current);
	}
	for (i = 0; i < box->count; i++)
		if (box->messages[i].is_deleted) {
			remove_deleted(user, box);
			return;
		}
}
