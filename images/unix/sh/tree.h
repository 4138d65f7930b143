/* A command as the parser leaves it. */
#ifndef TREE_H
#define TREE_H

enum part_kind {
	LITERAL,
	SUBSTITUTION, /* $(commands) */
	ARITHMETIC,   /* $((operand)) */
	MALFORMED,    /* a ${...} that is an error only if it is reached */
	PARAMETER,    /* from here on, `text` is a parameter's name */
	LENGTH,       /* ${#name} */
	DEFAULT,      /* ${name-operand}, and so on for = ? + # % ## and %% */
	ASSIGN,
	REQUIRE,
	ALTERNATE,
	SHORT_PREFIX,
	SHORT_SUFFIX,
	LONG_PREFIX,
	LONG_SUFFIX
};

#define QUOTED 1
#define WITH_COLON 2

/* A stretch of a word. Quotation marks and backslashes are gone. */
struct part {
	struct part *next;
	union {
		struct part *operand;
		struct node *commands;
	} inner;
	char kind, flags;
	char text[1]; /* as long as it needs to be */
};

struct word {
	struct word *next;
	struct part *parts;
};

enum redirection_kind {
	READ_FILE,
	READ_AND_WRITE,
	COPY_INPUT,
	HERE_DOCUMENT,
	INDENTED_DOCUMENT,
	WRITE_FILE,
	CLOBBER_FILE,
	APPEND_FILE,
	COPY_OUTPUT
};

struct redirection {
	struct redirection *next;
	struct part *target; /* or the text of a here-document */
	char kind, fd;
};

enum node_kind {
	SIMPLE,     /* assignments words */
	PIPELINE,   /* body | body->next | ... */
	BACKGROUND, /* body & */
	SUBSHELL,   /* ( body ) */
	GROUP,      /* { body; } */
	IF,         /* if head; then body; else otherwise; fi */
	WHILE,      /* while head; do body; done */
	UNTIL,
	FOR,      /* for words in words->next...; do body; done */
	CASE,     /* case words in body body->next... esac */
	ARM,      /* words) body;; */
	FUNCTION  /* words() body */
};

/* What stands between a node and the next. */
enum joint { THEN, AND, OR };

struct node {
	struct node *next, *body;
	struct word *words;
	struct redirection *redirections;
	union {
		struct word *assignments;
		struct node *condition;
		struct tree *home; /* of a function */
	} head;
	struct node *otherwise;
	unsigned line;
	char kind, joint, is_negated;
};

#endif
