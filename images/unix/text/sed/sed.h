#ifndef SED_H
#define SED_H

#include "lines.h"
#include "regex.h"

enum address_kind {
	NO_ADDRESS,
	LINE_NUMBER,
	LAST_LINE,
	PATTERN,
	STEPPED,      /* number~step */
	RELATIVE,     /* ,+number */
	NEXT_MULTIPLE /* ,~number */
};

struct address {
	enum address_kind kind;
	long number, step;
	struct regex *pattern; /* NULL for the last one used */
};

struct output {
	struct output *next;
	const char *name;
	FILE *file;
	int owes_newline; /* the last line written had none in the input */
};

enum range_state { WAITING, INSIDE, SPENT };

struct command {
	struct command *next;
	struct address from, to;
	char letter, is_negated;
	char prints; /* s///p */
	enum range_state state;
	long last_line;         /* of the range in progress, if it is known */
	struct command *target; /* of a branch or a { */
	struct string text;     /* to add; a label; a file's name; y's table */
	int number;             /* q's status, l's width */
	struct regex *pattern;
	struct substitution *substitution;
	struct output *output;
};

/* parse.c */
struct command *parse_script(const char *text, int regex_flags);

/* streams.c */
extern struct output main_output;
extern const char *input_name;
extern long line_number;
extern int are_separate;          /* each file has its own line numbers */
extern const char *backup_suffix; /* NULL unless files are edited in place */

int next_line(struct string *); /* as read_line */
int is_last_line(void);
void close_streams(void);
struct output *find_output(const char *name);
void put_text(struct output *, const char *text, size_t length, int adds_newline);

/* run.c */
int run_script(struct command *, int is_quiet); /* returns q's status */

#endif
