/* Each line is compiled for a stack machine and run at once. */
#ifndef BC_H
#define BC_H

#include "number.h"

struct array {
	owned *elements; /* NULL for 0 */
	size_t count;
};

/* One name may be a variable, an array and a function. */
struct symbol {
	struct symbol *next;
	char *name;
	owned value; /* NULL for 0 */
	struct array array;
	struct code *function;
};

enum operation {
	CONSTANT, LOAD, STORE, LOAD_ELEMENT, STORE_ELEMENT, DUPLICATE, DROP,
	ARITHMETIC, /* `argument` is the operator */
	COMPARE,    /* `argument` has a bit for each of less, equal and greater */
	NEGATE, NOT, LENGTH, SCALE_OF, ROOT, READ,
	JUMP, JUMP_IF_ZERO,
	PASS_ARRAY, CALL, RETURN, HALT,
	SHOW, /* with a newline if `argument` */
	SHOW_TEXT
};

#define IF_LESS 1
#define IF_EQUAL 2
#define IF_GREATER 4

struct instruction {
	enum operation operation;
	int argument;
	struct symbol *symbol;
	char *text;
};

struct local {
	struct symbol *symbol;
	int is_array;
};

struct code {
	struct instruction *instructions;
	size_t length, capacity;
	struct local *locals; /* the parameters, then the autos */
	size_t local_count, local_capacity;
	int parameter_count;
};

/* scan.c. An operator or keyword is known by its text. */

enum token { END, NUMBER, NAME, TEXT, MARK };

extern enum token token;
extern struct string token_text;

void start_scanning(FILE *, const char *name, const char *text); /* one of the file and the text */
void scan(void);
int sees(const char *mark);
int accept(const char *mark);
void expect(const char *mark);
void syntax_error(void);
void skip_line(void);
void describe_place(char *, size_t);

/* expression.c, statement.c */

extern struct code *code; /* being made */

struct symbol *symbol_named(const char *);
struct symbol *parse_name(void);
struct instruction *emit(enum operation, int argument);
void emit_text(enum operation, const char *);
int emit_jump(enum operation); /* to be completed by land */
void land(int jump);
void nest(int levels); /* guards the stack */
extern int nesting;
int parse_expression(void); /* true if it is an assignment */
int parse_line(void);       /* false at the end of the input */
void clear_code(struct code *);

/* run.c */
void start_machine(void);
void run(const struct code *);
void unwind(void); /* after a failure */

/* library.c */
extern const char *const math_library[];

#endif
