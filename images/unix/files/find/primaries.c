/* The tests, actions and options of find, each a row of the table at the end. */
#include "command.h"
#include "find.h"
#include "modes.h"
#include "owners.h"
#include "wildcard.h"
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MINUTE 60L
#define DAY 86400L

static struct node *batches;

/* Reading arguments. */

static char *lowered(char *text)
{
	char *c;

	for (c = text; *c != '\0'; c++)
		*c = tolower((unsigned char)*c);
	return text;
}

static void read_pattern(struct node *node)
{
	if (isupper(node->variant))
		lowered(node->text);
}

static void read_number(struct node *node)
{
	node->sign = *node->text == '+' || *node->text == '-' ? *node->text++ : 0;
	node->number = number_or_die(node->text, 0, LONG_MAX);
}

static void read_size(struct node *node)
{
	static const char suffixes[] = "cwbkMG";
	static const long units[] = {1, 2, 512, 1024, 1L << 20, 1L << 30};
	char *last = node->text + strspn(node->text, "+-0123456789");

	node->unit = 512;
	if (strlen(last) == 1 && strchr(suffixes, *last) != NULL) {
		node->unit = units[strchr(suffixes, *last) - suffixes];
		*last = '\0';
	}
	read_number(node);
}

static void read_owner(struct node *node)
{
	if ((node->number = node->variant == 'u' ? user_id(node->text) : group_id(node->text)) < 0)
		die("%s: no such %s", node->text, node->variant == 'u' ? "user" : "group");
}

static void read_model(struct node *node)
{
	struct stat model;

	if (stat(node->text, &model) < 0)
		die_about(node->text);
	node->sign = '+';
	node->number = model.st_mtime;
}

static void read_mode(struct node *node)
{
	node->sign = *node->text == '-' || *node->text == '/' ? *node->text++ : 0;
	if ((node->number = apply_mode(node->text, 0, 0)) < 0)
		die("%s: not a mode", node->text);
}

static void read_kinds(struct node *node)
{
	if (*node->text == '\0' || node->text[strspn(node->text, "bcdflps,")] != '\0')
		die("%s: a type is b, c, d, f, l, p or s", node->text);
}

static void read_depth(struct node *node)
{
	*(node->variant == '<' ? &settings.most_depth : &settings.least_depth) = number_or_die(node->text, 0, LONG_MAX);
}

static void read_command(struct node *node)
{
	struct batch *batch = allocate(sizeof *batch);
	char *word = node->text;

	settings.runs_commands = 1;
	for (; strcmp(word, ";") != 0; word = next_word("the command, which ends with \\; or {} +")) {
		if (node->variant == 'e' && strcmp(word, "+") == 0 && batch->count > 1 &&
		    strcmp(batch->words[batch->count - 1], "{}") == 0) {
			batch->fixed = batch->count - 1;
			batch_reset(node->batch = batch);
			node->next_batch = batches;
			batches = node;
			return;
		}
		batch_add(batch, word);
	}
	if ((node->command = batch->words) == NULL)
		die("there is no command before the ;");
}

/* Tests. */

static int constant(struct node *node, struct visit *file) { return node->variant != 'f'; }

static int fits_pattern(struct node *node, struct visit *file)
{
	char *text = tolower(node->variant) == 'n' ? base_name(file->name) : copy_string(file->path);
	int fits = matches_wildcard(node->text, isupper(node->variant) ? lowered(text) : text);

	free(text);
	return fits;
}

static int is_of_kind(struct node *node, struct visit *file)
{
	return strchr(node->text, S_ISREG(file->status.st_mode) ? 'f' : *mode_text(file->status.st_mode)) != NULL;
}

static int has_mode(struct node *node, struct visit *file)
{
	int mode = file->status.st_mode & 07777, wanted = (int)node->number;

	if (node->sign == '/')
		return (mode & wanted) != 0 || wanted == 0;
	return (node->sign == '-' ? mode & wanted : mode) == wanted;
}

static int compares(const struct node *node, long value)
{
	return node->sign == '+' ? value > node->number : node->sign == '-' ? value < node->number : value == node->number;
}

static int has_number(struct node *node, struct visit *file)
{
	const struct stat *status = &file->status;

	switch (node->variant) {
	case 'u': return compares(node, status->st_uid);
	case 'g': return compares(node, status->st_gid);
	case 'i': return compares(node, status->st_ino);
	case 'l': return compares(node, status->st_nlink);
	case 'm': return compares(node, status->st_mtime);
	default: return compares(node, status->st_size / node->unit + (status->st_size % node->unit != 0));
	}
}

/* Days are rounded down, and minutes, which have a capital, up. */
static int has_age(struct node *node, struct visit *file)
{
	static time_t now;
	int clock = tolower(node->variant);
	long age;

	if (now == 0)
		now = time(NULL);
	age = now - (clock == 'a' ? file->status.st_atime : clock == 'c' ? file->status.st_ctime : file->status.st_mtime);
	if (isupper(node->variant))
		return compares(node, (age + (node->sign == '-' ? 0 : MINUTE - 1)) / MINUTE);
	return compares(node, age < 0 ? -1 : age / DAY);
}

static int has_no_owner(struct node *node, struct visit *file)
{
	const char *name = node->variant == 'u' ? user_name(file->status.st_uid) : group_name(file->status.st_gid);

	return name[strspn(name, "0123456789")] == '\0';
}

static int is_empty(struct node *node, struct visit *file)
{
	if (S_ISDIR(file->status.st_mode))
		return is_empty_directory(file->reach);
	return S_ISREG(file->status.st_mode) && file->status.st_size == 0;
}

/* Actions. */

static int print(struct node *node, struct visit *file)
{
	fputs(file->path, stdout);
	putchar(node->variant);
	return 1;
}

static int prune(struct node *node, struct visit *file) { return settings.is_pruned = 1; }

static int delete_file(struct node *node, struct visit *file)
{
	return strcmp(file->path, ".") == 0 || remove(file->reach) == 0 || complain_about(file->path);
}

static void run_batch(struct batch *batch)
{
	if (batch->count > batch->fixed && run_program(batch->words, NULL) != 0)
		exit_status = 1;
	batch_reset(batch);
}

void run_batches(void)
{
	for (; batches != NULL; batches = batches->next_batch)
		run_batch(batches->batch);
}

static int execute(struct node *node, struct visit *file)
{
	char **command;
	int succeeded;

	if (node->batch != NULL) {
		if (!batch_has_room(node->batch, file->path))
			run_batch(node->batch);
		batch_add(node->batch, file->path);
		return 1;
	}
	if (node->variant == 'o' && !confirm("%s ... %s?", node->command[0], file->path))
		return 0;
	command = replace_in_words(node->command, "{}", file->path);
	succeeded = run_program(command, NULL) == 0;
	free_names(command);
	return succeeded;
}

static int quit(struct node *node, struct visit *file)
{
	run_batches();
	exit(finish());
	return 1;
}

static const struct primary {
	const char *name;
	int (*evaluate)(struct node *, struct visit *);
	int variant;
	void (*read_argument)(struct node *); /* NULL if it takes none */
	int *setting;			      /* that it turns on */
} primaries[] = {
	{"-name", fits_pattern, 'n', read_pattern},
	{"-iname", fits_pattern, 'N', read_pattern},
	{"-path", fits_pattern, 'p', read_pattern},
	{"-ipath", fits_pattern, 'P', read_pattern},
	{"-type", is_of_kind, 0, read_kinds},
	{"-perm", has_mode, 0, read_mode},
	{"-user", has_number, 'u', read_owner},
	{"-group", has_number, 'g', read_owner},
	{"-uid", has_number, 'u', read_number},
	{"-gid", has_number, 'g', read_number},
	{"-inum", has_number, 'i', read_number},
	{"-links", has_number, 'l', read_number},
	{"-size", has_number, 's', read_size},
	{"-newer", has_number, 'm', read_model},
	{"-atime", has_age, 'a', read_number},
	{"-ctime", has_age, 'c', read_number},
	{"-mtime", has_age, 'm', read_number},
	{"-amin", has_age, 'A', read_number},
	{"-cmin", has_age, 'C', read_number},
	{"-mmin", has_age, 'M', read_number},
	{"-nouser", has_no_owner, 'u'},
	{"-nogroup", has_no_owner, 'g'},
	{"-empty", is_empty},
	{"-true", constant},
	{"-false", constant, 'f'},
	{"-print", print, '\n', NULL, &settings.has_action},
	{"-print0", print, '\0', NULL, &settings.has_action},
	{"-exec", execute, 'e', read_command, &settings.has_action},
	{"-ok", execute, 'o', read_command, &settings.has_action},
	{"-delete", delete_file, 0, NULL, &settings.has_action},
	{"-prune", prune, 0, NULL, &settings.is_pruned},
	{"-quit", quit},
	{"-depth", constant, 0, NULL, &settings.is_depth_first},
	{"-xdev", constant, 0, NULL, &settings.stays_on_disk},
	{"-mount", constant, 0, NULL, &settings.stays_on_disk},
	{"-maxdepth", constant, '<', read_depth},
	{"-mindepth", constant, '>', read_depth},
};

struct node *read_primary(const char *name)
{
	static int deletes;
	const struct primary *primary = primaries;
	struct node *node = allocate(sizeof *node);

	while (strcmp(primary->name, name) != 0)
		if (++primary == primaries + COUNT(primaries))
			die(*name == '-' ? "%s: unknown test" : "%s: a test was expected; paths come first, and patterns need quotes", name);
	node->evaluate = primary->evaluate;
	node->variant = primary->variant;
	if (primary->setting != NULL)
		*primary->setting = 1;
	deletes |= node->evaluate == delete_file;
	settings.is_depth_first |= deletes;
	if (deletes && settings.is_pruned)
		die("-delete goes depth first, so -prune would protect nothing");
	if (primary->read_argument != NULL) {
		node->text = next_word(name);
		primary->read_argument(node);
	}
	return node;
}
