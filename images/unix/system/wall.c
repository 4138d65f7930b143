/* wall: send a message to everyone who is logged in. Being set-gid, it opens no file that the user names. */
#include "command.h"
#include "messages.h"

#define LONGEST 16384

int main(int argc, char **argv)
{
	struct string text = {0};
	int c;

	guard_descriptors();
	start_command("wall", argv, "[message...]");
	next_option("+", NULL);
	string_add_words(&text, operands);
	while (operand_count == 0 && (c = getchar()) != EOF) {
		if (text.length == LONGEST)
			die("a message has at most %d characters", LONGEST);
		string_add_char(&text, c);
	}
	if (text.length == 0 || text.text[text.length - 1] != '\n')
		string_add_char(&text, '\n');
	if (close_input(stdin, "read error"))
		broadcast(text.text, text.length);
	return finish();
}
