/*
 * Turns words into strings. In a pattern, and so in a field until it is finished, a backslash
 * stands before each quoted character that could be a wildcard.
 */
#include "shell.h"
#include <ctype.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <wildcard.h>

enum goal { STRING, ASSIGNMENT, PATTERN, FIELDS };

/* Beside QUOTED: unquoted text that came from an expansion, and so is split. */
#define EXPANDED 4

struct output {
	size_t start; /* of the field, on the stack of text */
	struct list *fields;
	char goal;
	char has_begun, has_wildcard, has_escape;
	char follows_blank; /* white space ended the last field, and a separator may still join it */
};

int substitution_status;

static void put_parts(struct output *, const struct part *, int how);

static void begin(struct output *output, int goal)
{
	output->start = text_length;
	output->goal = goal;
	output->has_begun = output->has_wildcard = output->has_escape = output->follows_blank = 0;
}

static void end_field(struct output *output)
{
	char *field = take_text(output->start);

	if (!output->has_wildcard || settings[NOGLOB] || !add_matching_paths(field, output->fields))
		append(output->fields, output->has_escape ? remove_escapes(field) : field);
	begin(output, FIELDS);
}

static void put_separator(struct output *output, int c)
{
	int is_blank = c == ' ' || c == '\t' || c == '\n', had_begun = output->has_begun;

	if (had_begun || (!is_blank && !output->follows_blank))
		end_field(output);
	output->follows_blank = is_blank && (had_begun || output->follows_blank);
}

static void put(struct output *output, const char *string, int how)
{
	const char *separators = "";
	int c;

	if (output->goal < PATTERN || (output->goal == PATTERN && !(how & QUOTED))) {
		add_text(string);
		return;
	}
	if (how & QUOTED)
		output->has_begun = 1;
	else if (how & EXPANDED)
		separators = variable_or("IFS", " \t\n");
	while ((c = *string++) != '\0') {
		if (*separators != '\0' && strchr(separators, c) != NULL) {
			put_separator(output, c);
			continue;
		}
		output->has_begun = 1;
		switch (c) {
		case '*': case '?': case '[': case ']': case '!': case '^': case '-':
			if (!(how & QUOTED)) {
				output->has_wildcard |= c == '*' || c == '?' || c == ']';
				break;
			}
			/* fall through */
		case '\\':
			add_char('\\');
			output->has_escape = 1;
		}
		add_char(c);
	}
}

char *home_directory(const char *user, size_t length)
{
	struct passwd *account;

	if (length == 0)
		return variable("HOME");
	account = getpwnam(scratch_copy(user, length));
	return account != NULL ? account->pw_dir : NULL;
}

/* Expands a ~ that starts `at`, and gives what follows it. */
static const char *put_tilde(struct output *output, const struct part *part, const char *at)
{
	size_t length;
	const char *home;

	if (*at != '~')
		return at;
	length = strcspn(at, output->goal == ASSIGNMENT ? "/:" : "/");
	if (at[length] == '\0' && part->next != NULL)
		return at;
	if ((home = home_directory(at + 1, length - 1)) == NULL)
		return at;
	put(output, home, QUOTED);
	return at + length;
}

/* In an assignment a ~ may also follow the first = and any colon. */
static void put_unquoted(struct output *output, const struct part *part, int is_first, int how)
{
	const char *at = part->text, *end;

	if (is_first)
		at = put_tilde(output, part, at);
	if (output->goal == ASSIGNMENT) {
		end = strchr(at, is_first && !(how & EXPANDED) ? '=' : ':');
		for (; end != NULL; end = strchr(at, ':')) {
			add_bytes(at, end + 1 - at);
			at = put_tilde(output, part, end + 1);
		}
	}
	put(output, at, how);
}

static char *expand_alone(const struct part *parts, int goal)
{
	struct output output;

	begin(&output, goal);
	put_parts(&output, parts, 0);
	return take_text(output.start);
}

static char *joined_parameters(void)
{
	size_t start = text_length;
	int separator = *variable_or("IFS", " "), i;

	for (i = 0; i < parameters.count; i++) {
		if (i != 0 && separator != '\0')
			add_char(separator);
		add_text(parameters.values[i]);
	}
	return take_text(start);
}

/* NULL if it is unset. */
static const char *parameter(const char *name)
{
	long position;

	switch (*name) {
	case '@':
	case '*':
		return joined_parameters();
	case '#':
		return decimal(parameters.count);
	case '?':
		return decimal(last_status);
	case '$':
		return decimal(shell_pid);
	case '!':
		return last_background_pid != 0 ? decimal(last_background_pid) : NULL;
	case '-':
		return setting_letters();
	}
	if (!isdigit((unsigned char)*name))
		return variable(name);
	position = name[1] == '\0' ? *name - '0' : strtol(name, NULL, 10);
	if (position == 0)
		return shell_name;
	return position <= parameters.count ? parameters.values[(int)position - 1] : NULL;
}

static int gives_many_fields(const struct output *output, const char *name, int how)
{
	return output->goal == FIELDS && (*name == '@' || (*name == '*' && !(how & QUOTED)));
}

static void put_parameters(struct output *output, int how)
{
	int i;

	for (i = 0; i < parameters.count; i++) {
		if (i != 0 && output->has_begun)
			end_field(output);
		output->follows_blank = 0;
		put(output, parameters.values[i], how);
	}
}

/* Most patterns end with a plain character, which rules out most prefixes at a glance. */
static int is_prefix_match(const char *pattern, int last, char *value, size_t length)
{
	char kept = value[length];
	int matches;

	if (last != '\0' && (length == 0 || value[length - 1] != last))
		return 0;
	value[length] = '\0';
	matches = matches_wildcard(pattern, value);
	value[length] = kept;
	return matches;
}

static char *trimmed(const char *original, const struct part *part)
{
	size_t length = strlen(original), i;
	char *value = scratch_copy(original, length), *pattern = expand_pattern(part->inner.operand);
	int kind = part->kind, last = *pattern != '\0' ? pattern[strlen(pattern) - 1] : '\0';

	if (last == '*' || last == '?' || last == ']')
		last = '\0';
	for (i = 0; i <= length; i++) {
		size_t cut = kind == SHORT_PREFIX || kind == LONG_SUFFIX ? i : length - i;

		if (kind == SHORT_PREFIX || kind == LONG_PREFIX) {
			if (is_prefix_match(pattern, last, value, cut))
				return value + cut;
		} else if (matches_wildcard(pattern, value + cut)) {
			value[cut] = '\0';
			break;
		}
	}
	return value;
}

static void complain_of_unset(const struct part *part)
{
	const char *message = part->kind == REQUIRE ? expand_string(part->inner.operand) : "";

	if (*message == '\0')
		message = part->flags & WITH_COLON ? "parameter not set or null" : "parameter not set";
	fail("%s: %s", part->text, message);
}

static void put_parameter(struct output *output, const struct part *part, int how)
{
	const char *name = part->text, *value;
	int kind = part->kind, is_many = gives_many_fields(output, name, how), is_absent;

	if (kind == PARAMETER && is_many) {
		put_parameters(output, how);
		return;
	}
	value = parameter(name);
	is_absent = value == NULL || (part->flags & WITH_COLON && *value == '\0');
	if (kind == ALTERNATE || (kind == DEFAULT && is_absent)) {
		put(output, "", how);
		if (kind == DEFAULT || !is_absent)
			put_parts(output, part->inner.operand, EXPANDED);
		return;
	}
	if (is_absent) {
		if (kind == ASSIGN)
			set_variable(name, value = expand_string(part->inner.operand), 0);
		else if (kind == REQUIRE || settings[NOUNSET])
			complain_of_unset(part);
		else
			value = "";
	}
	if (kind == LENGTH)
		put(output, decimal(strlen(value)), how);
	else if (kind >= SHORT_PREFIX)
		put(output, trimmed(value, part), how);
	else if (is_many)
		put_parameters(output, how);
	else
		put(output, value, how);
}

static void put_substitution(struct output *output, const struct node *commands, int how)
{
	size_t start = text_length;

	add_output_of(commands);
	while (text_length > start && text_bytes[text_length - 1] == '\n')
		text_length--;
	if (output->goal >= PATTERN)
		put(output, take_text(start), how);
}

static void put_parts(struct output *output, const struct part *first, int outer)
{
	const struct part *part;

	check_depth();
	for (part = first; part != NULL; part = part->next) {
		int how = part->flags & QUOTED ? QUOTED : EXPANDED;

		if (part->kind >= PARAMETER)
			put_parameter(output, part, how);
		else if (part->kind == LITERAL && how == QUOTED)
			put(output, part->text, QUOTED);
		else if (part->kind == LITERAL)
			put_unquoted(output, part, part == first, outer);
		else if (part->kind == SUBSTITUTION)
			put_substitution(output, part->inner.commands, how);
		else if (part->kind == ARITHMETIC)
			put(output, decimal(evaluate_arithmetic(expand_string(part->inner.operand))), how);
		else
			fail("bad substitution");
	}
}

char *expand_string(const struct part *parts) { return expand_alone(parts, STRING); }
char *expand_assignment(const struct part *parts) { return expand_alone(parts, ASSIGNMENT); }
char *expand_pattern(const struct part *parts) { return expand_alone(parts, PATTERN); }

/* Whether the word is its own expansion. */
static int is_constant(const struct part *part)
{
	const char *at;

	if (part->kind != LITERAL || part->next != NULL)
		return 0;
	if (part->flags & QUOTED)
		return 1;
	for (at = part->text; *at != '\0'; at++)
		if (*at == '*' || *at == '?' || *at == '~' || (*at == '[' && at[1] != '\0'))
			return 0;
	return 1;
}

static int is_declaration(const struct word *command)
{
	const char *name = plain_text(command->parts);
	const struct builtin *builtin = name != NULL ? find_builtin(name) : NULL;

	return builtin != NULL && builtin->flags & DECLARES;
}

/* The strings may be the tree's own, so they are not to be changed. */
char **expand_words(const struct word *first, int may_declare)
{
	struct list fields = { 0 };
	struct output output;
	const struct word *word;

	output.fields = &fields;
	for (word = first; word != NULL; word = word->next) {
		struct part *parts = word->parts;

		if (is_constant(parts)) {
			append(&fields, parts->text);
		} else if (may_declare && is_assignment(parts) && is_declaration(first)) {
			append(&fields, expand_assignment(parts));
		} else {
			begin(&output, FIELDS);
			put_parts(&output, parts, 0);
			if (output.has_begun)
				end_field(&output);
		}
	}
	return vector_of(&fields);
}

/* A prompt that cannot be expanded is shown as it is. */
const char *expand_prompt(const char *name)
{
	const char *value = variable_or(name, "");
	const char *volatile prompt = scratch_copy(value, strlen(value));
	int status = last_status, was_tracing = settings[XTRACE];
	struct catcher attempt;
	struct mark mark;

	if (strpbrk(prompt, "$`") == NULL)
		return prompt;
	settings[XTRACE] = 0;
	start_catching(&attempt);
	if (setjmp(attempt.resume) == 0) {
		const struct part *parts;

		growing_tree = new_tree();
		set_mark(&mark);
		read_from_string(prompt);
		parts = scan_prompt();
		release(&mark);
		prompt = expand_string(parts);
	}
	catcher = attempt.outer;
	settings[XTRACE] = was_tracing;
	last_status = status;
	return prompt;
}
