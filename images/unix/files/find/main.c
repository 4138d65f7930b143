/* find: search trees for files. This part reads the expression and walks the trees. */
#include "command.h"
#include "find.h"
#include <limits.h>
#include <string.h>

struct settings settings = {0, 0, 0, LONG_MAX};

static char **words;
static struct node *expression;

char *next_word(const char *after)
{
	if (*words == NULL)
		die("something is missing after %s", after);
	return *words++;
}

static int is_next(const char *word, const char *synonym)
{
	return *words != NULL && (strcmp(*words, word) == 0 || strcmp(*words, synonym) == 0);
}

static int accept(const char *word, const char *synonym)
{
	int is_there = is_next(word, synonym);

	words += is_there;
	return is_there;
}

#define HOLDS(node, file) ((node)->evaluate(node, file))

static int negate(struct node *node, struct visit *file) { return !HOLDS(node->left, file); }
static int both(struct node *node, struct visit *file) { return HOLDS(node->left, file) && HOLDS(node->right, file); }
static int either(struct node *node, struct visit *file) { return HOLDS(node->left, file) || HOLDS(node->right, file); }

static struct node *combine(int (*evaluate)(struct node *, struct visit *), struct node *left, struct node *right)
{
	struct node *node = allocate(sizeof *node);

	node->evaluate = evaluate;
	node->left = left;
	node->right = right;
	return node;
}

static struct node *read_alternatives(void);

static struct node *read_factor(void)
{
	struct node *inner;

	if (accept("!", "-not"))
		return combine(negate, read_factor(), NULL);
	if (!accept("(", "("))
		return read_primary(next_word(words[-1]));
	inner = read_alternatives();
	if (!accept(")", ")"))
		die("a ( is never closed");
	return inner;
}

static struct node *read_conjunction(void)
{
	struct node *node = read_factor();

	while (accept("-a", "-and") || (*words != NULL && !is_next("-o", "-or") && !is_next(")", ")")))
		node = combine(both, node, read_factor());
	return node;
}

static struct node *read_alternatives(void)
{
	struct node *node = read_conjunction();

	while (accept("-o", "-or"))
		node = combine(either, node, read_conjunction());
	return node;
}

static void consider(struct visit *file)
{
	if (file->depth >= settings.least_depth)
		HOLDS(expression, file);
}

static int enter(struct visit *file)
{
	int is_elsewhere = file->parent != NULL && file->parent->status.st_dev != file->status.st_dev;
	int is_last = file->depth >= settings.most_depth || (settings.stays_on_disk && is_elsewhere);

	settings.is_pruned = 0;
	if (is_last || !settings.is_depth_first)
		consider(file);
	return !is_last && !settings.is_pruned;
}

int main(int argc, char **argv)
{
	char **paths = argv + 1, **end;

	start_command("find", argv, "[path...] [expression]");
	if (argc == 2 && strcmp(argv[1], "--help") == 0)
		next_option("", NULL);
	for (words = paths; *words != NULL && **words != '-' && !is_next("!", "(");)
		words++;
	end = words;
	expression = *words == NULL ? read_primary("-true") : read_alternatives();
	if (*words != NULL)
		die("a ) has no (");
	if (!settings.has_action)
		expression = combine(both, expression, read_primary("-print"));
	do
		(settings.runs_commands ? walk_tree_in_place : walk_tree)(paths == end ? "." : *paths++, enter,
									  settings.is_depth_first ? consider : NULL);
	while (paths != end);
	run_batches();
	return finish();
}
