/* mail: send messages to the users of this machine, and read them. */
#include "mail.h"
#include "messages.h"
#include "owners.h"
#include <unistd.h>

int main(int argc, char **argv)
{
	const char *subject = NULL, *user;
	struct mailbox box = {0};
	int option, mode = 0;
	size_t i;

	guard_descriptors();
	start_command("mail", argv, "[-s subject] user... | [-e | -H | -p]");
	while ((option = next_option("eHps:", "subject=s")) != 0) {
		if (option == 's')
			subject = option_value;
		else
			mode = option;
	}
	if (operand_count > 0 ? mode != 0 : subject != NULL)
		usage();
	if (operand_count > 0) {
		send_message(operands, subject);
		return finish();
	}
	if (!read_mailbox(user = user_name(getuid()), &box))
		return 2;
	if (mode == 'e')
		return box.count == 0;
	if (box.count == 0)
		printf("No mail for %s.\n", user);
	else if (mode == 'H')
		list_messages(&box);
	else if (mode == 0)
		browse(user, &box);
	for (i = 0; mode == 'p' && i < box.count; i++)
		show_message(&box.messages[i]);
	return finish();
}
