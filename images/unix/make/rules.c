/* Targets and their rules. A suffix rule becomes a pattern rule once everything has been read. */
#include "make.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LONGEST_CHAIN 4

struct pattern_rule {
	char *target, *prerequisites;
	struct rule rule; /* for its commands */
	int is_in_use;
};

struct target *default_goal;

static struct list pattern_rules;
static struct list open_rules; /* which the next commands belong to */
static struct list *open_commands;
static int is_rule_open;

struct target *target_named(const char *text)
{
	struct name *name;

	while (strncmp(text, "./", 2) == 0 && text[2] != '\0')
		text += 2;
	if ((name = find_name(text, 1))->target == NULL) {
		name->target = allocate(sizeof *name->target);
		name->target->name = name->text;
	}
	return name->target;
}

static struct rule *rule_for(struct target *target, int is_another)
{
	if (target->rules.count == 0 || is_another)
		add_item(&target->rules, allocate(sizeof(struct rule)));
	return target->rules.items[target->rules.count - 1];
}

static struct pattern_rule *add_pattern_rule(const char *target, const char *prerequisites)
{
	struct pattern_rule *new = allocate(sizeof *new);

	new->target = copy_string(target);
	new->prerequisites = copy_string(prerequisites);
	add_item(&pattern_rules, new);
	return new;
}

/* Adds a target for each word, with `stem` for any % and wildcards expanded. */
static void add_targets(struct list *list, const char *words, const char *stem)
{
	struct string name = {0}, files = {0};
	char *copy = copy_string(words), *rest = copy, *word, *matches;

	while ((word = next_word(&rest)) != NULL) {
		string_cut(&name, 0);
		string_cut(&files, 0);
		add_with_stem(&name, word, stem == NULL ? "%" : stem);
		if (strpbrk(name.text, "*?[") != NULL)
			add_matching_files(&files, name.text);
		for (matches = files.length > 0 ? files.text : name.text; (word = next_word(&matches)) != NULL;)
			add_item(list, target_named(word));
	}
	string_free(&name);
	string_free(&files);
	free(copy);
}

static void add_plain_rule(struct target *target, const char *pattern, const char *prerequisites, int has_double_colon)
{
	struct rule *rule;

	if (target->rules.count > 0 && target->has_double_colon != has_double_colon)
		stop("%s has rules with both : and ::", target->name);
	if (pattern != NULL && (target->stem = match_stem(pattern, target->name)) == NULL)
		stop("%s does not match %s", target->name, pattern);
	target->has_double_colon = has_double_colon;
	add_item(&open_rules, rule = rule_for(target, has_double_colon));
	if (strcmp(target->name, ".SUFFIXES") == 0 && prerequisites[strspn(prerequisites, BLANKS)] == '\0')
		rule->prerequisites.count = 0;
	rule->earlier_count = rule->prerequisites.count;
	add_targets(&rule->prerequisites, prerequisites, pattern == NULL ? NULL : target->stem);
	if (default_goal == NULL && (*target->name != '.' || strchr(target->name, '/') != NULL))
		default_goal = target;
}

/* A second colon makes it targets: pattern: prerequisites. */
void add_rule(char *targets, char *prerequisites, int has_double_colon)
{
	char *colon = strchr(prerequisites, ':'), *pattern = NULL, *word;

	if (colon != NULL) {
		*colon = '\0';
		pattern = trim(prerequisites);
		prerequisites = colon + 1;
	}
	is_rule_open = 1;
	while ((word = next_word(&targets)) != NULL)
		if (strchr(word, '%') != NULL)
			add_item(&open_rules, &add_pattern_rule(word, prerequisites)->rule);
		else
			add_plain_rule(target_named(word), pattern, prerequisites, has_double_colon);
}

/* The prerequisites on the line that has the commands come first, for $<. */
int add_command(const char *command)
{
	size_t i;

	if (!is_rule_open)
		return 0;
	if (open_commands == NULL) {
		open_commands = allocate(sizeof *open_commands);
		for (i = 0; i < open_rules.count; i++) {
			struct rule *rule = open_rules.items[i];

			rule->commands = open_commands;
			move_to_front(&rule->prerequisites, rule->earlier_count);
		}
	}
	add_item(open_commands, copy_string(command));
	return 1;
}

void end_rule(void)
{
	open_rules.count = is_rule_open = 0;
	open_commands = NULL;
}

/* NULL if there is no rule of that name. */
static struct rule *existing_rule(const char *text)
{
	struct name *name = find_name(text, 0);

	return name == NULL || name->target == NULL || name->target->rules.count == 0 ? NULL : rule_for(name->target, 0);
}

static char *concatenate(const char *a, const char *b)
{
	return strcat(strcpy(allocate(strlen(a) + strlen(b) + 1), a), b);
}

static void convert_suffix_rule(const char *from, const char *to)
{
	char *name = concatenate(from, to), *target = concatenate("%", to), *source = concatenate("%", from);
	struct rule *rule = existing_rule(name);

	if (rule != NULL && rule->commands != NULL)
		add_pattern_rule(target, source)->rule.commands = rule->commands;
	free(name);
	free(target);
	free(source);
}

#define NAME_IN(list, i) (((struct target *)(list)->items[i])->name)

/* With no prerequisites, the mark is for every target. */
static void mark_targets(const char *special, int mark, int *for_all)
{
	struct rule *rule = existing_rule(special);
	size_t i;

	if (rule != NULL && rule->prerequisites.count == 0 && for_all != NULL)
		*for_all = 1;
	for (i = 0; rule != NULL && i < rule->prerequisites.count; i++)
		((struct target *)rule->prerequisites.items[i])->marks |= mark;
}

void finish_rules(void)
{
	const struct list *suffixes = &rule_for(target_named(".SUFFIXES"), 0)->prerequisites;
	size_t from, to;

	for (to = 0; to <= suffixes->count; to++)
		for (from = 0; from < suffixes->count; from++)
			convert_suffix_rule(NAME_IN(suffixes, from), to < suffixes->count ? NAME_IN(suffixes, to) : "");
	mark_targets(".PHONY", PHONY, NULL);
	mark_targets(".SILENT", SILENT, &flags.is_silent);
	mark_targets(".IGNORE", IGNORING, &flags.ignores_errors);
	mark_targets(".PRECIOUS", PRECIOUS, &flags.keeps_all);
}

static struct pattern_rule *find_pattern_rule(const char *name, int chain, struct string *sources, char **stem);

/* Lists a rule's sources. True if each is there, has a rule, or can be made by a chain that long. */
static int has_sources(struct pattern_rule *pattern, const char *directory, const char *stem, int chain,
    struct string *sources)
{
	char *words = copy_string(pattern->prerequisites), *rest = words, *word;
	struct string name = {0};

	pattern->is_in_use = 1;
	for (string_cut(sources, 0); (word = next_word(&rest)) != NULL; add_word(sources, name.text)) {
		string_cut(&name, 0);
		string_add(&name, strchr(word, '%') != NULL ? directory : "");
		add_with_stem(&name, word, stem);
		if (existing_rule(name.text) == NULL && access(name.text, F_OK) < 0 &&
		    (chain == 0 || find_pattern_rule(name.text, chain - 1, NULL, NULL) == NULL))
			break;
	}
	pattern->is_in_use = 0;
	string_free(&name);
	free(words);
	return word == NULL;
}

/* A pattern without a slash is matched against the name without its directory. */
static struct pattern_rule *find_pattern_rule(const char *name, int chain, struct string *sources, char **stem)
{
	const char *slash = strrchr(name, '/');
	struct pattern_rule *found = NULL;
	struct string unwanted = {0}, whole_stem = {0};
	size_t i;

	for (i = 0; found == NULL && i < pattern_rules.count; i++) {
		struct pattern_rule *pattern = pattern_rules.items[i];
		size_t skipped = slash == NULL || strchr(pattern->target, '/') != NULL ? 0 : slash + 1 - name;
		char *part;

		if (pattern->rule.commands == NULL || pattern->is_in_use ||
		    (sources == NULL && strcmp(pattern->target, "%") == 0) ||
		    (part = match_stem(pattern->target, name + skipped)) == NULL)
			continue;
		string_cut(&whole_stem, 0);
		string_add_bytes(&whole_stem, name, skipped);
		if (*part != '\0' && has_sources(pattern, whole_stem.text, part, chain, sources == NULL ? &unwanted : sources))
			found = pattern;
		string_add(&whole_stem, part);
		free(part);
	}
	if (found != NULL && stem != NULL)
		*stem = copy_string(whole_stem.text);
	string_free(&whole_stem);
	string_free(&unwanted);
	return found;
}

void infer_rule(struct target *target)
{
	struct string sources = {0};
	struct pattern_rule *pattern = find_pattern_rule(target->name, 0, &sources, &target->stem);
	struct rule *rule;

	if (pattern == NULL)
		pattern = find_pattern_rule(target->name, LONGEST_CHAIN, &sources, &target->stem);
	if (pattern != NULL) {
		rule = rule_for(target, 0);
		rule->commands = pattern->rule.commands;
		rule->earlier_count = rule->prerequisites.count;
		add_targets(&rule->prerequisites, sources.text, NULL);
		move_to_front(&rule->prerequisites, rule->earlier_count);
	} else if (target->rules.count == 0 && (rule = existing_rule(".DEFAULT")) != NULL &&
	    access(target->name, F_OK) < 0) {
		rule_for(target, 0)->commands = rule->commands;
	}
	string_free(&sources);
}

/* Without a pattern, $* is the name less a known suffix. */
char *stem_of(const struct target *target)
{
	const struct list *suffixes = &rule_for(target_named(".SUFFIXES"), 0)->prerequisites;
	const char *dot = strrchr(target->name, '.');
	size_t i;

	for (i = 0; target->stem == NULL && dot != NULL && i < suffixes->count; i++)
		if (strcmp(dot, NAME_IN(suffixes, i)) == 0)
			return copy_bytes(target->name, dot - target->name);
	return copy_string(target->stem == NULL ? "" : target->stem);
}
