/* tar: make, list and unpack archives. */
#include "run.h"
#include "tar.h"
#include "wildcard.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXCLUDE '\1'
#define STRIP '\2'
#define LETTERS "cC:f:jJkOprtvxz\1:\2:"

struct settings settings;

static struct batch exclusions;

/* Whether a pattern fits a path, or one of the directories that it lies in. */
static int covers(const char *pattern, const char *path)
{
	char *start = copy_string(path), *slash;
	int fits;

	while (!(fits = strcmp(pattern, start) == 0 || matches_wildcard(pattern, start)) && (slash = strrchr(start, '/')) != NULL)
		*slash = '\0';
	free(start);
	return fits;
}

int is_excluded(const char *path)
{
	size_t i;

	for (; exclusions.count > 0 && *path != '\0'; path += strspn(path, "/")) {
		for (i = 0; i < exclusions.count; i++)
			if (covers(exclusions.words[i], path))
				return 1;
		path += strcspn(path, "/");
	}
	return 0;
}

const char *without_root(const char *path)
{
	static int has_told;
	const char *rest = path + strspn(path, "/"), *name;

	for (name = rest; *name != '\0'; name += strspn(name, "/")) {
		int is_parent = strcspn(name, "/") == 2 && strncmp(name, "..", 2) == 0;

		name += strcspn(name, "/");
		if (is_parent)
			rest = name + strspn(name, "/");
	}
	if (rest != path && !has_told++)
		fprintf(stderr, "tar: leaving the leading %.*s out of the names\n", (int)(rest - path), path);
	return rest;
}

static void read_archive(void (*act)(struct member *))
{
	static struct member member;
	char *is_found = allocate(operand_count);
	int i;

	while (read_member(&member)) {
		int is_wanted = operand_count == 0;

		for (i = 0; i < operand_count; i++)
			if (covers(operands[i], member.name.text))
				is_wanted = is_found[i] = 1;
		if (is_wanted && !is_excluded(member.name.text))
			act(&member);
		else
			skip_bytes(member.status.st_size);
	}
	for (i = 0; i < operand_count; i++)
		if (!is_found[i])
			complain("%s: not in the archive", operands[i]);
}

static void skip_to_the_end(void)
{
	static struct member member;

	while (read_member(&member))
		skip_bytes(member.status.st_size);
	back_up_to_append();
}

/* "tar cfv a b" becomes "tar -c -f a -v b". */
static char **with_dashes(char **argv)
{
	static struct batch words;
	char option[] = "-?", *letter;

	if (argv[0] == NULL || argv[1] == NULL || *argv[1] == '-')
		return argv;
	batch_add(&words, *argv++);
	for (letter = *argv++; *letter != '\0'; letter++) {
		option[1] = *letter;
		batch_add(&words, option);
		if ((*letter == 'f' || *letter == 'C') && *argv != NULL)
			batch_add(&words, *argv++);
	}
	while (*argv != NULL)
		batch_add(&words, *argv++);
	return words.words;
}

/* Each -C, with how many operands came before it. */
static struct move {
	const char *directory;
	int position;
} *moves;
static size_t move_count, move_capacity, moves_made;

static void make_moves(int position)
{
	for (; moves_made < move_count && moves[moves_made].position <= position; moves_made++)
		if (chdir(moves[moves_made].directory) < 0)
			die_about(moves[moves_made].directory);
}

static int read_options(const char **archive)
{
	int option, mode = 0;

	while ((option = next_option(LETTERS, "create=c append=r list=t extract=x file=f directory=C verbose=v "
					      "keep-old-files=k to-stdout=O exclude=\1 strip-components=\2")) != 0) {
		switch (option) {
		case 'f': *archive = option_value; break;
		case 'k': settings.keeps_old_files = 1; break;
		case 'O': settings.uses_stdout = 1; break;
		case 'p': settings.keeps_modes = 1; break;
		case 'v': settings.is_verbose = 1; break;
		case EXCLUDE: batch_add(&exclusions, option_value); break;
		case STRIP: settings.stripped = number_or_die(option_value, 0, INT_MAX); break;
		case 'j': case 'J': case 'z': die("-%c: there is no compression here", option); break;
		case 'C':
			moves = make_room(moves, move_count, &move_capacity, sizeof *moves);
			moves[move_count].directory = option_value;
			moves[move_count++].position = operand_count;
			break;
		default:
			if (mode != 0 && mode != option)
				usage();
			mode = option;
		}
	}
	return mode;
}

int main(int argc, char **argv)
{
	const char *archive = "-";
	int mode, writes, i;

	start_command("tar", with_dashes(argv), "-c|-r|-t|-x [-kOpv] [-f archive] [-C directory] [file...]");
	failure_status = 2;
	mode = read_options(&archive);
	writes = mode == 'c' || mode == 'r';
	if (mode == 0 || (writes && operand_count == 0))
		usage();
	settings.listing = (writes ? strcmp(archive, "-") == 0 : mode == 'x' && settings.uses_stdout) ? stderr : stdout;
	open_archive(archive, mode);
	if (mode == 'r')
		skip_to_the_end();
	for (i = 0; writes && i < operand_count; i++) {
		make_moves(i);
		add_tree(operands[i]);
	}
	if (!writes) {
		make_moves(operand_count);
		atexit(finish_directories);
		read_archive(mode == 't' ? list_member : extract_member);
		finish_directories();
	}
	close_archive();
	return finish();
}
