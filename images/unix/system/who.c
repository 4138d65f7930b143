/* who: list the users who are logged in. */
#include "command.h"
#include "messages.h"

int main(int argc, char **argv)
{
	int option, has_titles = 0, shows_own = 0, is_brief = 0, shows_state = 0, count = 0;
	struct login login;
	char date[24];

	start_command("who", argv, "[-HmqsT] [am i]");
	while ((option = next_option("HmqsTw", "heading=H count=q mesg=T")) != 0) {
		has_titles |= option == 'H';
		shows_own |= option == 'm';
		is_brief |= option == 'q';
		shows_state |= option == 'T' || option == 'w';
	}
	if (operand_count != 0 && operand_count != 2)
		usage();
	if (has_titles && !is_brief)
		printf("%-8s %s%-12s TIME\n", "NAME", shows_state ? "  " : "", "LINE");
	while (next_login(&login)) {
		const char *state = !shows_state ? "" : TAKES_MESSAGES(&login) ? "+ " : "- ";

		strftime(date, sizeof date, "%b %e %H:%M", localtime(&login.since));
		if (is_brief)
			printf(count++ == 0 ? "%s" : " %s", login.user);
		else if (!(shows_own || operand_count == 2) || is_own_terminal(&login))
			printf("%-8s %s%-12s %s\n", login.user, state, login.line, date);
	}
	if (is_brief)
		printf("\n# users=%d\n", count);
	return finish();
}
