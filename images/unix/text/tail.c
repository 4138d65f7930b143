/* tail: print the end of files, and what is added to them. */
#include "ends.h"
#include <ctype.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

struct followed {
	FILE *file;
	const char *name;
};

static struct extent extent = {10}, everything = {LONG_MAX, 1};
static struct followed *followed;
static int followed_count;
static const char *latest_name;

static void tail(FILE *file, const char *name)
{
	struct extent skipped = extent;

	show_heading(&extent, latest_name = name);
	if (extent.sign != '+') {
		pass_end(file, &extent, 1);
		return;
	}
	skipped.count--;
	pass_start(file, &skipped, NULL);
	pass_start(file, &everything, stdout);
}

static void start_following(const char *name)
{
	FILE *file = open_input(name);
	struct stat status;

	if (file == NULL)
		return;
	tail(file, name);
	if (fstat(fileno(file), &status) < 0 || !S_ISREG(status.st_mode) || ftell(file) < 0) {
		close_input(file, name);
		return;
	}
	followed[followed_count].file = file;
	followed[followed_count++].name = name;
}

static void show_news(const struct followed *source)
{
	struct stat status;

	if (fstat(fileno(source->file), &status) < 0)
		die_about(source->name);
	if (status.st_size < ftell(source->file)) {
		complain("%s: file truncated", source->name);
		rewind(source->file);
	}
	if (status.st_size == ftell(source->file))
		return;
	if (source->name != latest_name)
		show_heading(&extent, latest_name = source->name);
	clearerr(source->file);
	pass_start(source->file, &everything, stdout);
}

int main(int argc, char **argv)
{
	int follows = 0, option, i;

	if (argc > 1 && argv[1][0] == '+' && isdigit((unsigned char)argv[1][1])) {
		option_value = *++argv;
		set_extent(&extent, 'n');
	}
	start_command("tail", argv, "[-fqv] [-n [+]lines | -c [+]bytes] [file...]");
	while ((option = next_option("#c:fn:qv", "bytes=c follow=f lines=n quiet=q verbose=v")) != 0)
		if (option == 'f')
			follows = 1;
		else
			set_extent(&extent, option);
	if (!follows) {
		for_each_input(operands, tail);
		return finish();
	}
	followed = allocate((operand_count + 1) * sizeof *followed);
	for (i = 0; i == 0 || i < operand_count; i++)
		start_following(operand_count == 0 ? "-" : operands[i]);
	while (followed_count > 0 && fflush(stdout) != EOF) {
		sleep(1);
		for (i = 0; i < followed_count; i++)
			show_news(&followed[i]);
	}
	return finish();
}
