/* Laying a listing out. */
#include "command.h"
#include "links.h"
#include "ls.h"
#include "modes.h"
#include "owners.h"
#include "paths.h"
#include "sizes.h"
#include "terminal.h"
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define HALF_A_YEAR 15778476L
#define GAP 2

enum field { INODE, BLOCKS, MODE, LINKS, OWNER, GROUP, SIZE, DATE, FIELD_COUNT };

/* 0 for a field that is not shown. */
static int widths[FIELD_COUNT];

static const char *number_text(long number)
{
	static char text[24];

	sprintf(text, "%lu", (unsigned long)number);
	return text;
}

static const char *amount_text(long amount, int unit)
{
	return options.is_for_humans ? human_size(amount, unit) : number_text(amount);
}

static const char *size_text(const struct stat *status)
{
	static char text[24];

	if (!S_ISCHR(status->st_mode) && !S_ISBLK(status->st_mode))
		return amount_text(status->st_size, 0);
	sprintf(text, "%d, %3d", (int)major(status->st_rdev), (int)minor(status->st_rdev));
	return text;
}

static const char *date_text(time_t date)
{
	static char text[24];
	static time_t now;

	if (date > now)
		now = time(NULL);
	strftime(text, sizeof text, date > now || date < now - HALF_A_YEAR ? "%b %e  %Y" : "%b %e %H:%M", localtime(&date));
	return text;
}

static int is_shown(enum field field)
{
	switch (field) {
	case INODE: return options.shows_inodes;
	case BLOCKS: return options.shows_blocks;
	case OWNER: return options.layout == 'l' && !options.hides_owner;
	case GROUP: return options.layout == 'l' && !options.hides_group;
	default: return options.layout == 'l';
	}
}

static const char *field_text(enum field field, const struct entry *entry)
{
	const struct stat *status = &entry->status;

	switch (field) {
	case INODE: return number_text(status->st_ino);
	case BLOCKS: return amount_text(blocks_of(status), 1);
	case MODE: return mode_text(status->st_mode);
	case LINKS: return number_text(status->st_nlink);
	case OWNER: return options.is_numeric ? number_text(status->st_uid) : user_name(status->st_uid);
	case GROUP: return options.is_numeric ? number_text(status->st_gid) : group_name(status->st_gid);
	case SIZE: return size_text(status);
	default: return date_text(time_of(entry));
	}
}

static void measure_fields(const struct listing *listing)
{
	int field, length;
	size_t i;

	for (field = 0; field < FIELD_COUNT; field++) {
		widths[field] = is_shown(field);
		if (widths[field] == 0 || field == MODE || field == DATE)
			continue;
		for (i = 0; i < listing->count; i++)
			if ((length = strlen(field_text(field, &listing->entries[i]))) > widths[field])
				widths[field] = length;
	}
}

static const char *mark_of(unsigned mode)
{
	if (options.marks != 0 && S_ISDIR(mode))
		return "/";
	if (options.marks != 'F')
		return "";
	return S_ISLNK(mode) ? "@" : S_ISFIFO(mode) ? "|" : S_ISREG(mode) && (mode & 0111) != 0 ? "*" : "";
}

void show_name(const char *name)
{
	for (; *name != '\0'; name++)
		putchar(options.hides_controls && ((unsigned char)*name < ' ' || *name == 0177) ? '?' : *name);
}

static void show_entry(const struct listing *listing, const struct entry *entry)
{
	int field;

	for (field = 0; field < FIELD_COUNT; field++) {
		int is_name = (field == OWNER || field == GROUP) && !options.is_numeric;

		if (widths[field] > 0)
			printf(is_name ? "%-*s " : "%*s ", widths[field], field_text(field, entry));
	}
	show_name(entry->name);
	if (options.layout == 'l' && S_ISLNK(entry->status.st_mode)) {
		char *path = join_path(listing->directory == NULL ? "" : listing->directory, entry->name);
		const char *target = link_target(path);

		fputs(" -> ", stdout);
		show_name(target == NULL ? "?" : target);
		free(path);
	} else {
		fputs(mark_of(entry->status.st_mode), stdout);
	}
}

/* In a short layout. */
static int width_of(const struct entry *entry)
{
	int width = strlen(mark_of(entry->status.st_mode)), field;
	const char *c;
	size_t length;

	for (field = INODE; field <= BLOCKS; field++)
		width += widths[field] > 0 ? widths[field] + 1 : 0;
	for (c = entry->name; *c != '\0'; c += length)
		width += abs(character_width(c, &length));
	return width;
}

struct grid {
	size_t rows, columns;
	int *cell_widths, *column_widths;
};

static size_t index_at(const struct grid *grid, size_t row, size_t column)
{
	return options.layout == 'x' ? row * grid->columns + column : column * grid->rows + row;
}

static int fits(struct grid *grid, size_t count)
{
	long total = -GAP;
	size_t row, column, i;

	grid->rows = (count + grid->columns - 1) / grid->columns;
	for (column = 0; column < grid->columns && total < options.width; column++) {
		int widest = 0;

		for (row = 0; row < grid->rows && (i = index_at(grid, row, column)) < count; row++)
			if (grid->cell_widths[i] > widest)
				widest = grid->cell_widths[i];
		grid->column_widths[column] = widest;
		total += widest > 0 ? widest + GAP : 0;
	}
	return total < options.width;
}

static void show_grid(const struct listing *listing)
{
	size_t count = listing->count, most = options.width / (1 + GAP) + 1, row, column, i;
	struct grid grid;

	grid.columns = count < most ? count : most;
	grid.cell_widths = allocate(count * sizeof(int));
	grid.column_widths = allocate(grid.columns * sizeof(int));
	for (i = 0; i < count; i++)
		grid.cell_widths[i] = width_of(&listing->entries[i]);
	while (!fits(&grid, count) && grid.columns > 1)
		grid.columns--;
	for (row = 0; row < grid.rows; row++) {
		int padding = 0;

		for (column = 0; column < grid.columns && (i = index_at(&grid, row, column)) < count; column++) {
			printf("%*s", padding, "");
			show_entry(listing, &listing->entries[i]);
			padding = grid.column_widths[column] - grid.cell_widths[i] + GAP;
		}
		putchar('\n');
	}
	free(grid.cell_widths);
	free(grid.column_widths);
}

static void show_sequence(const struct listing *listing)
{
	int position = 0;
	size_t i;

	for (i = 0; i < listing->count; i++) {
		int width = options.layout == 'm' ? width_of(&listing->entries[i]) : 0;
		int is_full = position + width + 2 >= options.width;

		if (i > 0) {
			fputs(options.layout != 'm' ? "\n" : is_full ? ",\n" : ", ", stdout);
			position = is_full ? 0 : position + 2;
		}
		show_entry(listing, &listing->entries[i]);
		position += width;
	}
	putchar('\n');
}

void show_listing(const struct listing *listing)
{
	long blocks = 0;
	size_t i;

	if (listing->directory != NULL && (options.layout == 'l' || options.shows_blocks)) {
		for (i = 0; i < listing->count; i++)
			blocks += blocks_of(&listing->entries[i].status);
		printf("total %s\n", amount_text(blocks, 1));
	}
	if (listing->count == 0)
		return;
	measure_fields(listing);
	if (options.layout == 'C' || options.layout == 'x')
		show_grid(listing);
	else
		show_sequence(listing);
}
