/* Simple commands: assignments, and calls of functions, built-in commands and programs. */
#include "shell.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What a function's caller had. */
struct frame {
	struct parameters parameters;
	struct saved_variable **outer_locals, *locals;
	struct tree *tree;
	int loop_depth;
};

struct call {
	char **arguments;
	const struct node *function;
	const struct builtin *builtin;
	const char *path;  /* to search, if not PATH */
	char is_plain;     /* after `command`, which hides functions and makes no builtin special */
	char is_special;
};

int builtin_flags;

void remove_function(const char *name)
{
	struct entry *entry = find_entry(&functions, name);

	if (entry != NULL) {
		struct tree *home = ((struct node *)entry->value)->head.home;

		entry->value = NULL;
		remove_entry(&functions, name);
		drop_tree(home);
	}
}

void define_function(const struct node *node)
{
	const char *name = node->words->parts->text;

	remove_function(name);
	make_entry(&functions, name)->value = (void *)node;
	node->head.home->users++;
}

static void leave_function(void *argument)
{
	struct frame *frame = argument;

	free(parameters.memory);
	parameters = frame->parameters;
	locals = frame->outer_locals;
	loop_depth = frame->loop_depth;
	drop_tree(frame->tree);
	restore_variables(&frame->locals);
}

static void call_function(const struct node *function, char **arguments, int flags)
{
	struct frame *frame = scratch(sizeof *frame);

	defer(leave_function, frame);
	frame->parameters = parameters;
	frame->outer_locals = locals;
	frame->locals = NULL;
	frame->loop_depth = loop_depth;
	frame->tree = function->head.home;
	frame->tree->users++;
	locals = &frame->locals;
	loop_depth = 0;
	parameters.memory = NULL;
	parameters.values = arguments + 1;
	for (parameters.count = 0; *++arguments != NULL;)
		parameters.count++;
	run_list(function->body, flags);
	jump = NO_JUMP;
}

static void call_builtin(const struct call *call)
{
	int status;

	command_name = builtin_name = call->arguments[0];
	status = call->builtin->run(call->arguments);
	if (fflush(stdout) != 0 || ferror(stdout)) {
		clearerr(stdout);
		if (errno != EINTR)
			warn("write error: %s", strerror(errno));
		status |= 1;
	}
	fflush(stderr);
	builtin_name = NULL;
	last_status = status;
}

/* An error in a builtin that is not special ends that command only. */
static void try_builtin(const struct call *call)
{
	struct catcher attempt;

	start_catching(&attempt);
	if (setjmp(attempt.resume) == 0)
		call_builtin(call);
	catcher = attempt.outer;
}

static void run_program(const struct call *call, int flags)
{
	const char *name = call->arguments[0];
	const char *path = call->path != NULL ? call->path : variable_or("PATH", DEFAULT_PATH);
	const char *file = search_path(name, path, X_OK);
	struct job *job = new_job(1, NULL);

	if (file == NULL) {
		last_status = report_missing(name, path);
		return;
	}
	if (flags & LAST || fork_into(job) == 0)
		execute(file, call->arguments);
	last_status = await_job(job);
}

/* Passes over `command` and `command -p`. Its other forms are an ordinary builtin. */
static int skip_command_word(struct call *call)
{
	char **rest = call->arguments + 1;
	const char *path = call->path;

	for (; *rest != NULL && strcmp(*rest, "-p") == 0; rest++)
		path = DEFAULT_PATH;
	if (*rest != NULL && strcmp(*rest, "--") == 0)
		rest++;
	else if (*rest != NULL && **rest == '-')
		return 0;
	if (*rest == NULL)
		return 0;
	call->arguments = rest;
	call->path = path;
	return call->is_plain = 1;
}

static void identify(struct call *call)
{
	do {
		const char *name = call->arguments[0];
		const struct entry *function;

		call->builtin = find_builtin(name);
		if (call->is_plain)
			continue;
		call->is_special = call->builtin != NULL && call->builtin->flags & SPECIAL;
		if (!call->is_special && (function = find_entry(&functions, name)) != NULL) {
			call->function = function->value;
			call->builtin = NULL;
		}
	} while (call->builtin != NULL && call->builtin->run == do_command && skip_command_word(call));
}

static void trace(const struct list *assignments, char **arguments, int fd)
{
	char **lists[2], **each;
	size_t start = text_length;
	int count = 0, i;

	lists[0] = vector_of(assignments);
	lists[1] = arguments;
	add_text(expand_prompt("PS4"));
	for (i = 0; i < 2; i++)
		for (each = lists[i]; *each != NULL; each++) {
			if (count++ != 0)
				add_char(' ');
			add_text(*each);
		}
	add_char('\n');
	write_all(fd, text_from(start), text_length - start);
	cut_text(start);
}

static void assign(const struct word *word, int is_lasting, int flags, struct list *traced)
{
	struct saved_variable **saved = scratch(sizeof *saved);

	*saved = NULL;
	if (!is_lasting)
		defer(restore_variables, saved);
	for (; word != NULL; word = word->next) {
		char *name = expand_assignment(word->parts), *value = split_definition(name);

		if (!is_lasting)
			save_variable(name, saved);
		set_variable(name, value, flags);
		value[-1] = '=';
		if (traced != NULL)
			append(traced, name);
	}
}

void run_simple(const struct node *node, int flags)
{
	static const struct call nothing;
	struct call call;
	struct list traced = { 0 };
	char **words;
	int is_traced = settings[XTRACE], is_exec, is_lasting, fd;

	substitution_status = 0;
	call = nothing;
	call.arguments = words = expand_words(node->words, 1);
	if (*words != NULL)
		identify(&call);
	is_exec = call.builtin != NULL && strcmp(call.builtin->name, "exec") == 0;
	is_lasting = *words == NULL || call.is_special;

	trace_fd = STDERR_FILENO;
	if (node->redirections != NULL &&
	    !redirect(node->redirections, !is_exec && (is_traced || !(flags & LAST)))) {
		if (call.is_special)
			abandon(FAILURE);
		last_status = FAILURE;
		return;
	}
	fd = trace_fd;
	if (node->head.assignments != NULL)
		assign(node->head.assignments, is_lasting,
		       !is_lasting || (is_exec && call.arguments[1] != NULL) ? EXPORTED : 0,
		       is_traced ? &traced : NULL);
	if (*words == NULL)
		last_status = substitution_status;
	if (is_traced)
		trace(&traced, words, fd);

	builtin_flags = flags;
	if (call.function != NULL)
		call_function(call.function, call.arguments, flags);
	else if (call.is_special)
		call_builtin(&call);
	else if (call.builtin != NULL)
		try_builtin(&call);
	else if (*words != NULL)
		run_program(&call, flags);
}
