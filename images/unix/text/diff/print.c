/* The four forms of output. */
#include "diff.h"
#include <stdlib.h>
#include <string.h>

/* In each file, the lines after the first `start`, up to and including number `end`. */
struct hunk {
	long start[2], end[2];
};

#define SIZE(hunk, i) ((hunk)->end[i] - (hunk)->start[i])

static int is_changed(const struct side *side, long lines_before)
{
	return lines_before >= side->skipped && lines_before < side->skipped + side->count &&
	       side->changed[(int)(lines_before - side->skipped)];
}

/* Moves to the first change that starts at or after the hunk's end. */
static int next_change(const struct side *sides, struct hunk *hunk)
{
	int i;

	for (; !is_changed(&sides[0], hunk->end[0]) && !is_changed(&sides[1], hunk->end[1]); hunk->end[1]++)
		if (++hunk->end[0] > sides[0].skipped + sides[0].count)
			return 0;
	for (i = 0; i < 2; i++)
		for (hunk->start[i] = hunk->end[i]; is_changed(&sides[i], hunk->end[i]);)
			hunk->end[i]++;
	return 1;
}

static void print_lines(struct side *side, long start, long end, const char *prefix)
{
	for (; start < end; start++) {
		go_to_line(side, start + 1);
		fputs(prefix, stdout);
		put_line(&side->line, stdout);
		if (side->ending == LINE_UNENDED)
			puts("\\ No newline at end of file");
	}
}

static void print_range(const struct hunk *hunk, int i)
{
	if (SIZE(hunk, i) > 1)
		printf("%ld,", hunk->start[i] + 1);
	printf("%ld", hunk->end[i]);
}

static int command_for(const struct hunk *hunk) { return SIZE(hunk, 0) == 0 ? 'a' : SIZE(hunk, 1) == 0 ? 'd' : 'c'; }

static void print_normal(struct side *sides, const struct hunk *change)
{
	print_range(change, 0);
	putchar(command_for(change));
	print_range(change, 1);
	putchar('\n');
	print_lines(&sides[0], change->start[0], change->end[0], "< ");
	if (command_for(change) == 'c')
		puts("---");
	print_lines(&sides[1], change->start[1], change->end[1], "> ");
}

/* A line that is just a dot would end ed's input, so it goes in doubled and is then mended. */
static void print_ed_text(struct side *side, long count)
{
	int is_adding = 1;

	if (count == 0)
		return;
	for (; count > 0; count--) {
		if (!is_adding)
			puts("a");
		take_line(side);
		if ((is_adding = side->line.length != 1 || side->line.text[0] != '.') != 0)
			put_line(&side->line, stdout);
		else
			puts("..\n.\ns/.//");
		if (side->ending == LINE_UNENDED)
			complain("%s: no newline at end of file", side->name);
	}
	if (is_adding)
		puts(".");
}

/* Last change first, so that the line numbers hold. */
static void print_ed_script(struct side *sides, struct hunk *change)
{
	struct step {
		struct hunk change;
		long offset;
	} *steps = NULL;
	size_t count = 0, capacity = 0;

	while (next_change(sides, change)) {
		steps = make_room(steps, count, &capacity, sizeof *steps);
		go_to_line(&sides[1], change->start[1]);
		steps[count].change = *change;
		steps[count++].offset = sides[1].file == NULL ? 0 : ftell(sides[1].file);
	}
	while (count-- > 0) {
		change = &steps[count].change;
		print_range(change, 0);
		printf("%c\n", command_for(change));
		if (sides[1].file != NULL)
			fseek(sides[1].file, steps[count].offset, SEEK_SET);
		print_ed_text(&sides[1], SIZE(change, 1));
	}
	free(steps);
}

/* Prints one file's part of a group of changes, or for -u both files'. */
static void print_group(struct side *sides, const struct hunk *group, int i)
{
	struct hunk change;
	long done = group->start[i];
	int is_unified = settings.format == 'u';

	memcpy(change.end, group->start, sizeof change.end);
	while (next_change(sides, &change) && change.end[0] <= group->end[0] && change.end[1] <= group->end[1]) {
		print_lines(&sides[i], done, change.start[i], is_unified ? " " : "  ");
		print_lines(&sides[i], change.start[i], done = change.end[i],
		            is_unified ? "-" : command_for(&change) == 'c' ? "! " : i == 0 ? "- " : "+ ");
		if (is_unified)
			print_lines(&sides[1], change.start[1], change.end[1], "+");
	}
	print_lines(&sides[i], done, group->end[i], is_unified ? " " : "  ");
}

static void print_unified(struct side *sides, const struct hunk *group)
{
	int i;

	fputs("@@", stdout);
	for (i = 0; i < 2; i++)
		printf(SIZE(group, i) == 1 ? " %c%ld" : " %c%ld,%ld", "-+"[i], group->start[i] + (SIZE(group, i) > 0),
		    SIZE(group, i));
	puts(" @@");
	print_group(sides, group, 0);
}

static void print_context(struct side *sides, const struct hunk *group)
{
	long line;
	int i;

	puts("***************");
	for (i = 0; i < 2; i++) {
		fputs(i == 0 ? "*** " : "--- ", stdout);
		print_range(group, i);
		puts(i == 0 ? " ****" : " ----");
		for (line = group->start[i]; line < group->end[i] && !is_changed(&sides[i], line);)
			line++;
		if (line < group->end[i])
			print_group(sides, group, i);
	}
}

static long minutes_east(time_t time)
{
	int is_summer = localtime(&time)->tm_isdst;
	struct tm universal = *gmtime(&time);

	universal.tm_isdst = is_summer;
	return (long)(time - mktime(&universal)) / 60;
}

static void print_heading(const struct side *side, const char *mark)
{
	long east = minutes_east(side->time);
	char date[32];

	if (side->label != NULL) {
		printf("%s %s\n", mark, side->label);
	} else if (settings.format == 'c') {
		printf("%s %s\t%s", mark, side->name, ctime(&side->time));
	} else {
		strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", localtime(&side->time));
		printf("%s %s\t%s.000000000 %+05ld\n", mark, side->name, date, east / 60 * 100 + east % 60);
	}
}

/* Changes whose contexts touch are printed together. */
static void print_groups(struct side *sides, struct hunk *change)
{
	int has_change = next_change(sides, change), is_unified = settings.format == 'u', i;

	print_heading(&sides[0], is_unified ? "---" : "***");
	print_heading(&sides[1], is_unified ? "+++" : "---");
	while (has_change) {
		struct hunk group = *change;

		while ((has_change = next_change(sides, change)) != 0 &&
		    change->start[0] - group.end[0] <= 2 * settings.context)
			memcpy(group.end, change->end, sizeof group.end);
		for (i = 0; i < 2; i++) {
			group.start[i] = group.start[i] > settings.context ? group.start[i] - settings.context : 0;
			group.end[i] = sides[i].lines - group.end[i] > settings.context ? group.end[i] + settings.context
			    : sides[i].lines;
		}
		(is_unified ? print_unified : print_context)(sides, &group);
	}
}

void print_changes(struct side *sides)
{
	struct hunk change;

	change.end[0] = change.end[1] = sides[0].skipped;
	if (settings.format == 'e')
		print_ed_script(sides, &change);
	else if (settings.format != 0)
		print_groups(sides, &change);
	else
		while (next_change(sides, &change))
			print_normal(sides, &change);
}
