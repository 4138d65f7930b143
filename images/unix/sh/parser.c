/* The grammar. Lists and chains of `elif` are loops, so only true nesting uses the stack. */
#include "shell.h"

static struct node *parse_compound(void);

static struct node *new_node(int kind)
{
	struct node *node = tree_memory(growing_tree, sizeof *node);

	node->kind = kind;
	node->line = token_line;
	return node;
}

static struct node *wrap(int kind, struct node *body)
{
	struct node *node = new_node(kind);

	node->body = body;
	return node;
}

/* Gives the new end of the list. */
static struct word **add_word(struct word **end, struct part *parts)
{
	*end = tree_memory(growing_tree, sizeof **end);
	(*end)->parts = parts;
	return &(*end)->next;
}

const char *plain_text(const struct part *part)
{
	return part->kind == LITERAL && part->flags == 0 && part->next == NULL ? part->text : NULL;
}

int is_assignment(const struct part *part)
{
	size_t length = name_length(part->text);

	return part->kind == LITERAL && part->flags == 0 && length != 0 && part->text[length] == '=';
}

static int accept(int token)
{
	if (peek_token() != token)
		return 0;
	skip_token();
	return 1;
}

static void expect(int token)
{
	if (!accept(token))
		unexpected(token);
}

static void skip_newlines(void)
{
	while (accept(T_NEWLINE))
		continue;
}

static int peek_past_newlines(void)
{
	while (peek_command() == T_NEWLINE)
		skip_token();
	return peek_token();
}

static struct redirection **parse_redirection(struct redirection **end)
{
	struct redirection *redirection = *end = tree_memory(growing_tree, sizeof **end);
	int kind = redirection->kind = peek_token();

	redirection->fd = token_fd >= 0 ? token_fd : kind >= WRITE_FILE;
	skip_token();
	if (kind == HERE_DOCUMENT || kind == INDENTED_DOCUMENT)
		await_document(redirection);
	else
		redirection->target = take_word();
	return &redirection->next;
}

static void check_name(const struct word *word, const char *complaint)
{
	const char *name = plain_text(word->parts);

	if (name == NULL || !is_name(name))
		syntax_error(complaint);
}

static struct node *parse_function(struct node *node)
{
	expect(T_CLOSE);
	check_name(node->words, "bad function name");
	node->kind = FUNCTION;
	node->head.home = growing_tree;
	peek_past_newlines();
	node->body = parse_compound();
	return node;
}

static struct node *parse_simple(void)
{
	struct node *node = new_node(SIMPLE);
	struct word **words = &node->words, **assignments = &node->head.assignments;
	struct redirection **redirections = &node->redirections;

	for (;;) {
		int token = peek_token();

		if (node->words == NULL || follows_blank_alias)
			token = peek_command();
		if (token <= T_REDIRECTION_LAST) {
			redirections = parse_redirection(redirections);
		} else if (token >= T_WORD) {
			struct part *parts = take_word();

			if (node->words == NULL && is_assignment(parts))
				assignments = add_word(assignments, parts);
			else
				words = add_word(words, parts);
		} else {
			break;
		}
	}
	if (node->words != NULL && node->words->next == NULL && node->head.assignments == NULL &&
	    node->redirections == NULL && accept(T_OPEN))
		return parse_function(node);
	return node;
}

static struct node *parse_pipeline(void)
{
	int is_negated = 0;
	struct node *first, *last;

	while (peek_command() == T_NOT) {
		skip_token();
		is_negated = !is_negated;
	}
	first = last = parse_compound();
	while (accept(T_PIPE)) {
		peek_past_newlines();
		last->next = parse_compound();
		last = last->next;
	}
	if (first != last)
		first = wrap(PIPELINE, first);
	first->is_negated = is_negated;
	return first;
}

/* Pipelines joined by && and ||, and the & or ; after them. Gives the new end of the list. */
static struct node **parse_chain(struct node **start, int *is_separated)
{
	struct node *last = *start = parse_pipeline();

	while (peek_token() == T_AND || peek_token() == T_OR) {
		last->joint = peek_token() == T_AND ? AND : OR;
		skip_token();
		peek_past_newlines();
		last->next = parse_pipeline();
		last = last->next;
	}
	if ((*is_separated = accept(T_AMPERSAND)) != 0)
		last = *start = wrap(BACKGROUND, *start);
	else
		*is_separated = accept(T_SEMICOLON);
	return &last->next;
}

/* Commands on any number of lines, up to something that cannot start one. */
static struct node *parse_list(void)
{
	struct node *first = NULL, **end = &first;
	int token, is_separated = 1;

	while (is_separated || peek_token() == T_NEWLINE) {
		token = peek_past_newlines();
		if (token >= T_FINISH || token == T_END || token == T_CLOSE || token == T_END_ARM)
			break;
		end = parse_chain(end, &is_separated);
	}
	return first;
}

static struct node *parse_body(void)
{
	struct node *list = parse_list();

	if (list == NULL)
		unexpected(-1);
	return list;
}

static struct node *parse_body_before(int closer)
{
	struct node *list = parse_body();

	expect(closer);
	return list;
}

static void parse_if(struct node *node)
{
	for (;;) {
		node->head.condition = parse_body_before(T_THEN);
		node->body = parse_body();
		if (!accept(T_ELIF))
			break;
		node = node->otherwise = new_node(IF);
	}
	if (accept(T_ELSE))
		node->otherwise = parse_body();
	expect(T_FI);
}

static void parse_for(struct node *node)
{
	struct word **end = add_word(&node->words, take_word());

	check_name(node->words, "bad for loop variable");
	skip_newlines();
	if (accept(T_IN))
		while (peek_token() >= T_WORD)
			end = add_word(end, take_word());
	else
		add_word(end, new_part(PARAMETER, QUOTED, "@"));
	accept(T_SEMICOLON);
	skip_newlines();
	expect(T_DO);
	node->body = parse_body_before(T_DONE);
}

static void parse_case(struct node *node)
{
	struct node **end = &node->body;

	add_word(&node->words, take_word());
	skip_newlines();
	expect(T_IN);
	for (skip_newlines(); !accept(T_ESAC); skip_newlines()) {
		struct node *arm = *end = new_node(ARM);
		struct word **patterns = &arm->words;

		accept(T_OPEN);
		do
			patterns = add_word(patterns, take_word());
		while (accept(T_PIPE));
		expect(T_CLOSE);
		arm->body = parse_list();
		if (peek_token() != T_ESAC)
			expect(T_END_ARM);
		end = &arm->next;
	}
}

/* Any one command. */
static struct node *parse_compound(void)
{
	int token = peek_command();
	struct redirection **redirections;
	struct node *node;

	check_depth();
	if (token == T_WORD || token <= T_REDIRECTION_LAST)
		return parse_simple();
	if (token != T_OPEN && (token < T_BEGIN || token > T_CASE))
		unexpected(-1);
	node = new_node(token == T_OPEN ? SUBSHELL : token - T_BEGIN + GROUP);
	skip_token();
	if (token == T_OPEN || token == T_BEGIN) {
		node->body = parse_body_before(token == T_OPEN ? T_CLOSE : T_FINISH);
	} else if (token == T_IF) {
		parse_if(node);
	} else if (token == T_FOR) {
		parse_for(node);
	} else if (token == T_CASE) {
		parse_case(node);
	} else {
		node->head.condition = parse_body_before(T_DO);
		node->body = parse_body_before(T_DONE);
	}
	for (redirections = &node->redirections; peek_token() <= T_REDIRECTION_LAST;)
		redirections = parse_redirection(redirections);
	return node;
}

/* The commands of a substitution, in the middle of a word. */
struct node *parse_nested(int closer)
{
	struct document *outer = awaited_documents;
	struct node *list;

	start_tokens();
	list = parse_list();
	expect(closer);
	awaited_documents = outer;
	return list;
}

/* Reads up to the end of a line and no further. The tree lasts until release. */
int parse_command(struct node **command)
{
	int is_separated = 1;

	growing_tree = new_tree();
	odd_space_line = 0;
	start_tokens();
	*command = NULL;
	if (peek_command() == T_END)
		return 0;
	while (peek_token() != T_NEWLINE && peek_token() != T_END) {
		if (!is_separated)
			unexpected(-1);
		command = parse_chain(command, &is_separated);
		if (is_separated)
			peek_command();
	}
	return 1;
}
