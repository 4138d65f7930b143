/* shutdown: warn everyone, and then halt or restart. */
#include "command.h"
#include "dates.h"
#include "messages.h"
#include "stopping.h"
#include <string.h>
#include <sys/reboot.h>
#include <unistd.h>

#define MINUTE 60L
#define DAY (24 * 60 * MINUTE)

static int how = RB_HALT;

static time_t read_moment(const char *text)
{
	time_t now = time(NULL), moment;

	if (strchr(text, ':') == NULL)
		return strcmp(text, "now") == 0 ? now : now + number_or_die(text, 0, 100000L) * MINUTE;
	if (!parse_date(text, &moment))
		die("%s: not a time", text);
	return moment + MINUTE <= now ? moment + DAY : moment;
}

static void warn_users(long seconds, char **words)
{
	long minutes = (seconds + MINUTE - 1) / MINUTE;
	struct string text = {0};
	char when[48];

	sprintf(when, minutes <= 0 ? " now.\n" : minutes == 1 ? " in a minute.\n" : " in %ld minutes.\n", minutes);
	string_add(&text, how == RB_HALT ? "The system will halt" : "The system will restart");
	string_add(&text, when);
	string_add_words(&text, words);
	string_add(&text, *words == NULL ? "" : "\n");
	broadcast(text.text, text.length);
	string_free(&text);
}

/* How many seconds before the end the next warning comes. */
static long next_warning(long left) { return left > 5 * MINUTE ? 5 * MINUTE : left > MINUTE ? MINUTE : 0; }

int main(int argc, char **argv)
{
	int option, only_warns = 0;
	time_t moment;
	long left;

	start_command("shutdown", argv, "[-hkr] [now | +minutes | hh:mm] [message...]");
	while ((option = next_option("hHkPr", "halt=h poweroff=h reboot=r")) != 0) {
		if (option == 'k')
			only_warns = 1;
		else
			how = option == 'r' ? RB_RESTART : RB_HALT;
	}
	moment = read_moment(operand_count == 0 ? "now" : *operands++);
	if (geteuid() != 0)
		die("only root may stop the machine");
	for (left = moment - time(NULL);; left = next_warning(left)) {
		warn_users(left, operands);
		if (only_warns)
			return finish();
		if (left <= 0)
			break;
		nap(left - next_warning(left), 0);
	}
	end_other_processes();
	reboot(how);
	die_about("cannot stop the machine");
	return 1;
}
