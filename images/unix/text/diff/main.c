/* diff: how two files or directories differ. */
#include "diff.h"
#include "paths.h"
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEEPEST 60

struct settings settings;

static int is_recursive, makes_up_files, reports_identical, has_differences;
static const char *labels[2];
static struct string typed_options;

struct operand {
	const char *name;
	struct stat status; /* all 0 for a file that -N makes up */
};

/* A side is read several times from its start, so anything but a named file is copied. */
static int open_side(struct side *side, const struct operand *operand)
{
	FILE *file;

	side->name = operand->name;
	side->time = operand->status.st_mtime;
	if (operand->status.st_mode == 0)
		return 1;
	if ((side->file = file = open_input(side->name)) == NULL)
		return 0;
	if (file != stdin && S_ISREG(operand->status.st_mode))
		return 1;
	fill_scratch(side->file = scratch_or_die(), file);
	return close_input(file, side->name);
}

static void compare_contents(struct side *sides, int depth)
{
	int is_binary = 0, differ = !are_identical(sides, &is_binary);

	is_binary &= !settings.treats_as_text;
	if (differ && !is_binary)
		differ = find_changes(sides);
	has_differences |= differ;
	if (!differ) {
		if (reports_identical)
			printf("Files %s and %s are identical\n", sides[0].name, sides[1].name);
	} else if (is_binary || settings.format == 'q') {
		printf("%s %s and %s differ\n", settings.format == 'q' ? "Files" : "Binary files", sides[0].name,
		    sides[1].name);
	} else {
		if (depth > 0)
			printf("diff%s %s %s\n", typed_options.text, sides[0].name, sides[1].name);
		print_changes(sides);
	}
}

static void compare_files(const struct operand *pair, int depth)
{
	struct side sides[2];
	int i;

	memset(sides, 0, sizeof sides);
	sides[0].label = labels[0];
	sides[1].label = labels[1];
	if (open_side(&sides[0], &pair[0]) && open_side(&sides[1], &pair[1]))
		compare_contents(sides, depth);
	for (i = 0; i < 2; i++) {
		if (sides[i].file != NULL)
			fclose(sides[i].file);
		if (sides[i].changed != NULL)
			free(sides[i].changed - 1);
		string_free(&sides[i].line);
	}
}

static void compare(const char *a, const char *b, int depth);

static void compare_entries(const struct operand *pair, const char *name, int depth)
{
	char *a = join_path(pair[0].name, name), *b = join_path(pair[1].name, name);

	compare(a, b, depth + 1);
	free(a);
	free(b);
}

static void compare_directories(const struct operand *pair, int depth)
{
	char **names[2], **a, **b;
	int i;

	if (depth > DEEPEST)
		die("%s: nested too deeply", pair[0].name);
	for (i = 0; i < 2; i++)
		if (pair[i].status.st_mode == 0 || (names[i] = list_directory(pair[i].name)) == NULL) {
			if (pair[i].status.st_mode != 0)
				complain_about(pair[i].name);
			names[i] = allocate(sizeof *names[i]);
		}
	for (a = names[0], b = names[1]; *a != NULL || *b != NULL;) {
		int order = *a == NULL ? 1 : *b == NULL ? -1 : strcmp(*a, *b);

		if (order == 0 || makes_up_files) {
			compare_entries(pair, order > 0 ? *b : *a, depth);
		} else {
			printf("Only in %s: %s\n", pair[order > 0].name, order > 0 ? *b : *a);
			has_differences = 1;
		}
		a += order <= 0;
		b += order >= 0;
	}
	free_names(names[0]);
	free_names(names[1]);
}

static const char *kind_of(const struct stat *status)
{
	if (S_ISREG(status->st_mode))
		return status->st_size == 0 ? "regular empty file" : "regular file";
	return S_ISDIR(status->st_mode) ? "directory" : "special file";
}

static int examine(struct operand *operand, const char *name, int may_be_missing)
{
	operand->name = name;
	if ((strcmp(name, "-") == 0 ? fstat(STDIN_FILENO, &operand->status) : stat(name, &operand->status)) == 0)
		return 1;
	memset(&operand->status, 0, sizeof operand->status);
	return (may_be_missing && errno == ENOENT) || complain_about(name);
}

static void compare(const char *a, const char *b, int depth)
{
	struct operand pair[2];
	int types[2];

	if (!examine(&pair[0], a, makes_up_files) | !examine(&pair[1], b, makes_up_files && pair[0].status.st_mode != 0))
		return;
	types[0] = pair[pair[0].status.st_mode == 0].status.st_mode & S_IFMT;
	types[1] = pair[pair[1].status.st_mode != 0].status.st_mode & S_IFMT;
	if (types[0] == (int)S_IFDIR && types[1] == (int)S_IFDIR) {
		if (depth == 0 || is_recursive)
			compare_directories(pair, depth);
		else
			printf("Common subdirectories: %s and %s\n", a, b);
	} else if (depth > 0 && (types[0] != (int)S_IFREG || types[1] != (int)S_IFREG)) {
		printf("File %s is a %s while file %s is a %s\n", a, kind_of(&pair[0].status), b, kind_of(&pair[1].status));
		has_differences = 1;
	} else if (strcmp(a, "-") != 0 || strcmp(b, "-") != 0) {
		compare_files(pair, depth);
	}
}

static void set_format(int format, long context)
{
	if (settings.format == 'q')
		return;
	settings.format = format;
	settings.context = context;
}

int main(int argc, char **argv)
{
	char **typed = memcpy(allocate(argc * sizeof *argv), argv, argc * sizeof *argv);
	int option, i;

	failure_status = 2;
	start_command("diff", argv, "[-c | -e | -q | -u | -C lines | -U lines] [-Nabirsw] [-L label] old new");
	while ((option = next_option("C:L:NU:abcdeiqrsuw",
	    "label=L new-file=N text=a ignore-space-change=b context=c minimal=d ed=e "
	        "ignore-case=i brief=q recursive=r report-identical-files=s unified=u ignore-all-space=w")) != 0) {
		switch (option) {
		case 'C': case 'U': set_format(option == 'C' ? 'c' : 'u', number_or_die(option_value, 0, LONG_MAX / 2)); break;
		case 'c': case 'u': set_format(option, 3L); break;
		case 'e': case 'q': set_format(option, 0L); break;
		case 'L': labels[labels[0] != NULL] = option_value; break;
		case 'N': makes_up_files = 1; break;
		case 'a': settings.treats_as_text = 1; break;
		case 'b': case 'w': settings.blanks = settings.blanks == 'w' ? 'w' : option; break;
		case 'i': settings.ignores_case = 1; break;
		case 'r': is_recursive = 1; break;
		case 's': reports_identical = 1; break;
		}
	}
	if (operand_count != 2)
		usage();
	string_cut(&typed_options, 0);
	for (i = 1; i < argc; i++)
		if (typed[i] != operands[0] && typed[i] != operands[1]) {
			string_add_char(&typed_options, ' ');
			string_add(&typed_options, typed[i]);
		}
	for (i = 0; i < 2; i++)
		if (is_directory(operands[i]) && !is_directory(operands[!i]) &&
		    (!makes_up_files || access(operands[!i], F_OK) == 0)) {
			operands[i] = join_path(operands[i], base_name(operands[!i]));
			break;
		}
	compare(operands[0], operands[1], 0);
	return finish() != 0 ? exit_status : has_differences;
}
