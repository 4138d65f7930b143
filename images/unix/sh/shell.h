/*
 * The shell reads one command at a time into a tree, and walks it:
 *
 *	input -> words, tokens -> parser -> run -> expand, redirect -> builtins, execute
 *
 * Whatever a command needs while it runs is scratch memory, and whatever it must undo is deferred.
 * Both go at `release`, whether the command ends or `fail` abandons it.
 */
#ifndef SHELL_H
#define SHELL_H

#include "tree.h"
#include <command.h>
#include <inttypes.h>
#include <setjmp.h>
#include <sys/types.h>

#define DEFAULT_PATH "/bin:/usr/bin"
#define BYTE_ORDER_MARK "\357\273\277"
#define NO_BREAK_SPACE "\302\240" /* as text pasted from a page may have */
#define FAILURE 2 /* the status after an error of the shell's own */
#define NOT_RUNNABLE 126
#define NOT_FOUND 127
#define SIGNALLED 128

/* memory.c */

struct mark {
	struct chunk *chunk;
	char *free;
	struct deferred *deferred;
};

/* The memory of a parsed command, which lasts while a function in it is defined or running. */
struct tree {
	struct chunk *chunks;
	int users;
};

void *resize(void *block, size_t size);
char *duplicate(const char *string);
void *scratch(size_t size);
char *scratch_copy(const char *bytes, size_t length);
void defer(void (*action)(void *), void *argument);
void set_mark(struct mark *), release(const struct mark *);
struct tree *new_tree(void); /* with one use, which ends at release */
void *tree_memory(struct tree *, size_t size); /* zeroed */
void drop_tree(void *tree);
void watch_stack(void *base), check_depth(void);

/* Strings are built on one stack: note `text_length`, add, and take the result off again. */
extern char *text_bytes;
extern size_t text_length;
void add_char(int c), add_bytes(const char *bytes, size_t length), add_text(const char *string);
char *text_from(size_t start); /* good until the next addition */
char *take_text(size_t start); /* in scratch memory */
void cut_text(size_t start);

/* A list of strings in scratch memory. Start one as {0}. */
struct list {
	struct item *last;
	int count;
};

void append(struct list *, char *string);
char **vector_of(const struct list *); /* ended by NULL */
char **sorted_vector_of(const struct list *);

/* errors.c */

struct catcher {
	jmp_buf resume;
	struct mark mark;
	size_t text_length;
	struct catcher *outer;
};

extern struct catcher *catcher;
extern const char *script_name, *builtin_name;
extern unsigned line_number;
void start_catching(struct catcher *); /* then setjmp; to stop, `catcher = its outer` */
void warn(const char *format, ...), fail(const char *format, ...);
void abandon(int status); /* as `fail`, when the cause has been told */
void abandon_everything(int status);
void become_outermost(void);
void run_and_exit(void (*run)(const struct node *, int), const struct node *, int flags);
void exit_shell(int status);

/* tables.c */

struct entry {
	struct entry *next;
	void *value;
	char flags;
	char name[1];
};

#define BUCKETS 32

struct table {
	struct entry *buckets[BUCKETS];
};

extern struct table variables, functions, aliases;
struct entry *find_entry(struct table *, const char *name);
struct entry *make_entry(struct table *, const char *name);
void remove_entry(struct table *, const char *name);
char **sorted_names(struct table *);

/* variables.c */

#define EXPORTED 1
#define READ_ONLY 2

struct parameters {
	char **values;
	int count;
	void *memory; /* to free, if `set` made them */
};

extern struct parameters parameters;
extern const char *shell_name;
extern pid_t shell_pid;
extern struct saved_variable **locals; /* of the function that is running, or NULL */
size_t name_length(const char *string); /* of the name that starts it */
int is_name(const char *string);
char *variable(const char *name); /* NULL if unset */
const char *variable_or(const char *name, const char *otherwise);
void set_variable(const char *name, const char *value, int flags); /* a NULL value is left alone */
void set_number(const char *name, intmax_t value);
void unset_variable(const char *name);
char *split_definition(char *definition); /* ends the name, and gives the value or NULL */
void save_variable(const char *name, struct saved_variable **saved);
void restore_variables(void *saved);
void set_parameters(char **values);
void import_environment(void);
char **exported_environment(void);
char *decimal(intmax_t value); /* good until the next call */

/* settings.c */

enum setting {
	ERREXIT, NOGLOB, IGNOREEOF, INTERACTIVE, NOEXEC, FROM_STDIN, XTRACE, VERBOSE, EMACS,
	NOCLOBBER, ALLEXPORT, NOUNSET, PIPEFAIL, FROM_ARGUMENT, LOGIN, SETTINGS
};

extern char settings[SETTINGS];
char **apply_settings(char **arguments, int is_startup); /* gives the operands */
char *setting_letters(void);

/* input.c */

extern unsigned input_line;
extern unsigned odd_space_line; /* of this command, if a line has a no-break space */
extern int follows_blank_alias;
void read_from_string(const char *string), read_from_descriptor(int fd); /* until release */
int read_from_file(const char *path); /* false, with errno, if it cannot be opened */
void insert_input(const char *string, const char *alias);
int is_alias_in_use(const char *name);
void prepare_prompts(void), discard_input(void);
int is_input_spent(void);
int peek_raw(void), next_raw(void);   /* EOF at the end */
int peek_char(void), next_char(void); /* the same, past any backslash and newline */
int accept_char(int c);
int add_line_from(int fd, int is_file);
int is_regular_file(int fd);

/* words.c */

extern struct tree *growing_tree;
struct part *new_part(int kind, int flags, const char *string);
struct part *scan_word(int is_delimiter);
struct part *scan_document(const char *delimiter, int is_quoted, int is_indented);
struct part *scan_prompt(void);
int is_metacharacter(int c);

/* tokens.c */

/* Operators and reserved words are in the order of their spellings in tokens.c. */
enum token {
	T_REDIRECTION_LAST = COPY_OUTPUT,
	T_AND, T_OR, T_END_ARM, T_SEMICOLON, T_AMPERSAND, T_PIPE, T_OPEN, T_CLOSE,
	T_NEWLINE, T_END, T_WORD,
	T_NOT, T_BEGIN, T_IF, T_WHILE, T_UNTIL, T_FOR, T_CASE, T_IN,
	T_FINISH, T_THEN, T_ELIF, T_ELSE, T_FI, T_DO, T_DONE, T_ESAC, TOKENS
};

extern int token_fd; /* the digit before a redirection, or -1 */
extern unsigned token_line;
extern struct document *awaited_documents;
void start_tokens(void);
int peek_token(void), peek_command(void); /* the second expands aliases */
void skip_token(void);
struct part *take_word(void);
void await_document(struct redirection *);
int reserved_word(const char *string); /* its token, or T_WORD */
void syntax_error(const char *what), unexpected(int wanted);

/* parser.c */

int parse_command(struct node **command); /* false at the end of the input */
struct node *parse_nested(int closer);
const char *plain_text(const struct part *); /* NULL unless nothing is quoted or expanded */
int is_assignment(const struct part *);

/* expand.c, arithmetic.c, glob.c */

extern int substitution_status;
char **expand_words(const struct word *, int may_declare);
char *expand_string(const struct part *), *expand_assignment(const struct part *);
char *expand_pattern(const struct part *);
const char *expand_prompt(const char *name);
char *home_directory(const char *user, size_t length);
intmax_t evaluate_arithmetic(const char *expression);
int add_matching_paths(const char *pattern, struct list *); /* false if there is none */
char *remove_escapes(char *pattern);

/* redirect.c */

extern int trace_fd;
int redirect(const struct redirection *, int is_temporary); /* warns, and gives false */
int hide_descriptor(int fd);
void close_hidden(int fd), close_all_hidden(void), move_descriptor(int from, int to);
void make_pipe(int *ends);

/* run.c, simple.c */

#define TESTED 1 /* a failure is no reason for `set -e` to exit */
#define LAST 2   /* the process has nothing to do afterwards */

enum jump { NO_JUMP, BREAK, CONTINUE, RETURN };

extern int last_status, jump, jump_count, loop_depth, builtin_flags;
void run_list(const struct node *, int flags), run_input(int flags);
void run_string(const char *commands, int flags);
void run_simple(const struct node *, int flags);
void add_output_of(const struct node *);
void define_function(const struct node *), remove_function(const char *name);

/* execute.c */

char *search_path(const char *name, const char *path, int access_mode);
char *next_candidate(const char **path, const char *name);
void execute(const char *file, char **arguments); /* does not return */
int report_missing(const char *name, const char *path);

/* jobs.c */

extern pid_t last_background_pid;
struct job *new_job(int processes, const struct node *background);
pid_t fork_into(struct job *);
int await_job(struct job *);
void report_jobs(void);

/* traps.c */

extern volatile int has_signals, was_interrupted;
extern int trap_count, status_before_trap;
void start_signals(void), reset_signals(int is_background, int had_signals);
void handle_signals(void), check_interrupt(void), run_exit_trap(void);
int trapped_signal(void); /* one whose trap is due, or 0 */
int parse_signal(const char *string);

/* builtins.c and those it lists */

#define SPECIAL 1  /* assignments before it last, and its errors end a script */
#define DECLARES 2 /* its operands may be assignments */

struct builtin {
	const char *name;
	int (*run)(char **arguments);
	char flags;
};

extern const struct builtin builtins[];
extern int letters_seen, getopts_offset;
const struct builtin *find_builtin(const char *name);
char **read_letters(char **arguments, const char *letters); /* one bit of letters_seen for each */
int parse_count(const char *string);
void print_quoted(const char *string);
void start_directory(void);
int run_file(const char *path, int flags); /* false, with errno, if it cannot be opened */

int do_alias(char **), do_unalias(char **), do_export(char **), do_local(char **);
int do_unset(char **), do_set(char **), do_shift(char **), do_getopts(char **), do_read(char **);
int do_cd(char **), do_pwd(char **), do_command(char **), do_type(char **), do_hash(char **);
int do_jobs(char **), do_wait(char **), do_kill(char **), do_trap(char **), do_history(char **);

/* editor.c, history.c, complete.c */

int add_typed_line(const char *prompt); /* as add_line_from */
void load_history(void), remember_line(const char *line);
const char *recalled_line(int age); /* 1 is the latest; NULL beyond the oldest */
char *completion_of(const char *line, size_t length, char ***choices);

#endif
