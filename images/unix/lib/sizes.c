#include "sizes.h"
#include <stdio.h>

#define DIRECT_BLOCKS 8
#define PER_INDIRECT 256L

static long divide_up(long amount, long by) { return amount / by + (amount % by != 0); }

long blocks_of(const struct stat *status)
{
	long total = divide_up(status->st_size, 1024), rest = total - DIRECT_BLOCKS, reach = 1;

	if (S_ISCHR(status->st_mode) || S_ISBLK(status->st_mode))
		return 0;
	for (; rest > 0; rest -= reach) {
		long span;

		reach *= PER_INDIRECT;
		for (span = reach; span > 1; span /= PER_INDIRECT)
			total += divide_up(rest < reach ? rest : reach, span);
	}
	return total;
}

const char *human_size(long amount, int unit)
{
	static const char *const suffixes[] = {"", "K", "M", "G", "T"};
	static char text[32];
	long tenths = 0;

	for (; amount >= 1024; unit++) {
		tenths = amount < 10240 ? divide_up(10 * amount, 1024) : 100;
		amount = divide_up(amount, 1024);
	}
	if (tenths == 0 && unit > 0 && amount < 10)
		tenths = 10 * amount;
	if (tenths > 0 && tenths < 100)
		sprintf(text, "%ld.%ld%s", tenths / 10, tenths % 10, suffixes[unit]);
	else
		sprintf(text, "%ld%s", amount, amount == 0 ? "" : suffixes[unit]);
	return text;
}
