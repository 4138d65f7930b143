/* sleep: wait for a time. */
#include "command.h"
#include "stopping.h"
#include <ctype.h>
#include <string.h>

#define MILLION 1000000L
#define LONGEST_NAP 86400L
#define FOR_EVER 1000000000L

static long seconds, microseconds;

static void add_length(const char *text)
{
	static const char suffixes[] = "smhd";
	static const long units[] = {1, 60, 3600, 86400L};
	const char *rest = text;
	long whole = 0, thousandths = 0, scale, unit = 1;

	for (; isdigit((unsigned char)*rest); rest++)
		whole = whole >= FOR_EVER / 10 ? FOR_EVER : whole * 10 + (*rest - '0');
	if (*rest == '.')
		for (scale = 100; isdigit((unsigned char)*++rest); scale /= 10)
			thousandths += scale * (*rest - '0');
	if (*rest != '\0' && strchr(suffixes, *rest) != NULL)
		unit = units[strchr(suffixes, *rest++) - suffixes];
	if (*rest != '\0' || strpbrk(text, "0123456789") == NULL)
		die("%s: not a length of time", text);
	microseconds += thousandths * unit % 1000 * 1000;
	if (seconds < FOR_EVER)
		seconds += (whole > FOR_EVER / unit ? FOR_EVER : whole * unit) + thousandths * unit / 1000;
}

int main(int argc, char **argv)
{
	start_command("sleep", argv, "number[s|m|h|d]...");
	next_option("", NULL);
	if (operand_count == 0)
		usage();
	for (; *operands != NULL; operands++)
		add_length(*operands);
	for (seconds += microseconds / MILLION; seconds > LONGEST_NAP; seconds -= LONGEST_NAP)
		nap(LONGEST_NAP, 0);
	nap(seconds, microseconds % MILLION);
	return 0;
}
