#ifndef MAKE_H
#define MAKE_H

#include "lines.h"
#include <time.h>

#define BLANKS " \t\n"

/* names.c */

/* Where a macro's value came from. A later source overrides an earlier. */
enum origin { UNDEFINED, BUILT_IN, ENVIRONMENT, MAKEFILE, STRONG_ENVIRONMENT, COMMAND_LINE };

/* One name may be both a macro and a target. */
struct name {
	struct name *next;
	struct macro *macro;
	struct target *target;
	char text[1];
};

struct name *find_name(const char *, int creates);
void for_each_name(void (*)(struct name *));

struct list {
	void **items;
	size_t count, capacity;
};

void add_item(struct list *, void *);
void move_to_front(struct list *, size_t first); /* the items from there on */
char *next_word(char **rest); /* cuts it out; NULL if none is left */
void add_word(struct string *, const char *word);
char *trim(char *);

/* A pattern has one %. The stem is what that stood for; the caller frees it. NULL if there is no match. */
char *match_stem(const char *pattern, const char *word);
void add_with_stem(struct string *, const char *pattern, const char *stem);

/* macros.c, functions.c */

struct macro {
	char *value;
	enum origin origin;
	char is_expanded, is_exported, is_in_use;
};

/* What a command's $@ and its kin stand for. */
struct automatic {
	const char *target, *first, *stem, *newer, *all, *repeated;
};

extern const struct automatic *automatic;

struct macro *macro_named(const char *);
void define(const char *name, int operator, const char *value, enum origin); /* operator: = : + ? or ! */
char *expand(const char *);                                                  /* the caller frees it */
char *find_unnested(const char *text, const char *stops); /* outside macro references; else the end */
void export_macros(void);
int call_function(char *reference, struct string *result); /* false if it names none */
void add_replaced_words(struct string *, const char *pattern, const char *replacement, char *words);
void add_shell_output(struct string *, const char *command);
void add_matching_files(struct string *, const char *pattern);

/* parse.c, rules.c */

struct rule {
	struct list prerequisites; /* of targets */
	struct list *commands;     /* of text, shared by the targets of one line; or NULL */
	size_t earlier_count;      /* of prerequisites, before the latest line */
};

enum progress { UNSEEN, IN_PROGRESS, MADE, FAILED };

#define PHONY 1
#define SILENT 2
#define IGNORING 4
#define PRECIOUS 8
#define LISTED 16 /* already, in the list being made */

struct target {
	const char *name;
	struct list rules; /* several only with :: */
	char has_double_colon, marks;
	char is_new; /* newer than any file's time could show */
	enum progress progress;
	time_t time;
	char *stem;
};

extern struct target *default_goal;

void stop(const char *format, ...); /* dies, naming the line being read if there is one */
void read_makefile(const char *name, int may_be_missing);
void read_built_in(const char *const *lines);
struct macro *parse_definition(char *line, enum origin);

struct target *target_named(const char *);
void add_rule(char *targets, char *prerequisites, int has_double_colon);
int add_command(const char *); /* false if there is no rule for it */
void end_rule(void);
void finish_rules(void);
void infer_rule(struct target *);
char *stem_of(const struct target *); /* the caller frees it */

/* build.c */

struct flags {
	int always, environment_wins, ignores_errors, keeps_going, pretends, questions, has_no_rules, is_silent, touches;
	int keeps_all; /* every target is precious */
};

extern struct flags flags;

void outlast_targets(void);
void build_goal(struct target *);

#endif
