/* Defining and expanding macros. */
#include "make.h"
#include "paths.h"
#include <stdlib.h>
#include <string.h>

#define DEEPEST 100

const struct automatic *automatic;

struct macro *macro_named(const char *text)
{
	struct name *name = find_name(text, 1);

	if (name->macro == NULL) {
		name->macro = allocate(sizeof *name->macro);
		name->macro->value = copy_string("");
	}
	return name->macro;
}

void define(const char *name, int operator, const char *value, enum origin origin)
{
	struct macro *macro = macro_named(name);
	struct string text = {0};
	char *expanded;

	if (origin < macro->origin || (operator == '?' && macro->origin != UNDEFINED))
		return;
	if (operator != '+')
		macro->is_expanded = operator == ':';
	expanded = macro->is_expanded || operator == '!' ? expand(value) : copy_string(value);
	string_add(&text, operator == '+' ? macro->value : "");
	if (operator == '!')
		add_shell_output(&text, expanded);
	else
		add_word(&text, expanded);
	free(expanded);
	free(macro->value);
	macro->value = reallocate(text.text, text.length + 1);
	macro->origin = origin;
	macro->is_exported |= origin != BUILT_IN && origin != MAKEFILE;
}

char *find_unnested(const char *p, const char *stops)
{
	int depth = 0;

	for (; *p != '\0' && (depth > 0 || strchr(stops, *p) == NULL); p++)
		if (depth > 0)
			depth += (*p == '(' || *p == '{') - (*p == ')' || *p == '}');
		else if (*p == '$' && p[1] != '\0')
			depth = *++p == '(' || *p == '{';
	return (char *)p;
}

/* $@ and so on, and their directory and file parts, as in $(@D). NULL for any other name. */
static char *automatic_value(const char *name)
{
	const char *value = *name == '@' ? automatic->target : *name == '<' ? automatic->first
	                  : *name == '*' ? automatic->stem : *name == '?' ? automatic->newer
	                  : *name == '^' ? automatic->all : *name == '+' ? automatic->repeated : NULL;
	struct string parts = {0};
	char *words, *rest, *word;

	if (value == NULL || name[1] == '\0')
		return value == NULL ? NULL : copy_string(value);
	if (strcmp(name + 1, "D") != 0 && strcmp(name + 1, "F") != 0)
		return NULL;
	string_cut(&parts, 0);
	for (rest = words = copy_string(value); (word = next_word(&rest)) != NULL; free(word))
		add_word(&parts, word = name[1] == 'D' ? directory_name(word) : base_name(word));
	free(words);
	return parts.text;
}

static char *value_of(const char *text)
{
	struct name *name = find_name(text, 0);
	struct macro *macro = name == NULL ? NULL : name->macro;
	char *value = automatic == NULL ? NULL : automatic_value(text);

	if (value != NULL)
		return value;
	if (macro == NULL || macro->is_expanded)
		return copy_string(macro == NULL ? "" : macro->value);
	if (macro->is_in_use)
		stop("the macro %s refers to itself", text);
	macro->is_in_use = 1;
	value = expand(macro->value);
	macro->is_in_use = 0;
	return value;
}

/* NAME, NAME:OLD=NEW, or a function and its arguments. */
static void expand_reference(char *reference, struct string *result)
{
	struct string pattern = {0}, replacement = {0}, words = {0};
	char *name, *old, *new, *value;

	if (call_function(reference, result))
		return;
	name = expand(reference);
	if ((old = strchr(name, ':')) != NULL && (new = strchr(old, '=')) != NULL) {
		*old++ = *new++ = '\0';
		string_add(&pattern, strchr(old, '%') == NULL ? "%" : "");
		string_add(&replacement, pattern.text);
		string_add(&pattern, old);
		string_add(&replacement, new);
		add_replaced_words(&words, pattern.text, replacement.text, value = value_of(name));
		free(value);
		value = words.text;
	} else {
		value = value_of(name);
	}
	string_add(result, value);
	free(pattern.text);
	free(replacement.text);
	free(value);
	free(name);
}

/* Only the kind of bracket that opened it counts. */
static const char *end_of_reference(const char *open)
{
	int close = *open == '(' ? ')' : '}', depth = 0;
	const char *p;

	for (p = open; (depth += (*p == *open) - (*p == close)) > 0; p++)
		if (*p == '\0')
			stop("$%s: missing %c", open, close);
	return p;
}

char *expand(const char *p)
{
	static int depth;
	struct string result = {0};

	if (++depth > DEEPEST)
		stop("macros nested too deeply");
	for (string_cut(&result, 0); *p != '\0'; p++) {
		char *reference;

		if (*p != '$' || p[1] == '\0' || *++p == '$') {
			string_add_char(&result, *p);
			continue;
		}
		if (*p == '(' || *p == '{') {
			const char *start = p + 1;

			p = end_of_reference(p);
			reference = copy_bytes(start, p - start);
		} else {
			reference = copy_bytes(p, 1);
		}
		expand_reference(reference, &result);
		free(reference);
	}
	depth--;
	return result.text;
}

/* What is still as the environment gave it is there already. */
static void export_macro(struct name *name)
{
	struct macro *macro = name->macro;
	struct string setting = {0};

	if (macro == NULL || !macro->is_exported || macro->origin == ENVIRONMENT || macro->origin == STRONG_ENVIRONMENT)
		return;
	string_add(&setting, name->text);
	string_add_char(&setting, '=');
	string_add(&setting, value_of(name->text));
	putenv(setting.text);
}

void export_macros(void) { for_each_name(export_macro); }
