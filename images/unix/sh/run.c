/* Walks the tree. Each command leaves its status in `last_status`. */
#include "shell.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <wildcard.h>

int last_status;
int jump, jump_count; /* a `break`, `continue` or `return` on its way out */
int loop_depth;

static void run_node(const struct node *, int flags);

static void run_pipeline(const struct node *first, const struct node *background, int flags)
{
	const struct node *node;
	struct job *job;
	int count = 0, input = -1, ends[2];

	for (node = first; node != NULL; node = node->next)
		count++;
	job = new_job(count, background);
	for (node = first; node != NULL; node = node->next) {
		pid_t pid = -1;

		ends[0] = ends[1] = -1;
		if (node->next != NULL && pipe(ends) < 0)
			warn("cannot make a pipe: %s", strerror(errno));
		else
			pid = fork_into(job);
		if (pid == 0) {
			close(ends[0]);
			if (input >= 0)
				move_descriptor(input, STDIN_FILENO);
			if (ends[1] >= 0)
				move_descriptor(ends[1], STDOUT_FILENO);
			run_and_exit(run_node, node, flags);
		}
		close(input);
		close(ends[1]);
		input = ends[0];
		if (pid < 0)
			break;
	}
	if (input >= 0)
		close(input);
	last_status = await_job(job);
}

static void run_in_child(const struct node *node, const struct node *background, int flags)
{
	struct job *job = new_job(1, background);

	if ((background == NULL && flags & LAST) || fork_into(job) == 0) {
		if (!redirect(node->redirections, 0))
			exit_shell(FAILURE);
		run_and_exit(run_list, node->body, flags);
	}
	last_status = await_job(job);
}

static void run_in_background(const struct node *node, int flags)
{
	const struct node *body = node->body;

	if (body->kind == PIPELINE && body->next == NULL && !body->is_negated)
		run_pipeline(body->body, body, flags);
	else
		run_in_child(node, body, flags);
}

static void close_descriptor(void *fd) { close(*(int *)fd); }

void add_output_of(const struct node *commands)
{
	struct job *job = new_job(1, NULL);
	struct mark mark;
	char block[256];
	int ends[2], count, i;

	make_pipe(ends);
	if (fork_into(job) == 0) {
		close(ends[0]);
		move_descriptor(ends[1], STDOUT_FILENO);
		cut_text(0);
		if (commands == NULL)
			last_status = 0;
		run_and_exit(run_list, commands, 0);
	}
	close(ends[1]);
	set_mark(&mark);
	defer(close_descriptor, &ends[0]);
	while ((count = read(ends[0], block, sizeof block)) != 0 && (count > 0 || errno == EINTR)) {
		if (count > 0 && memchr(block, '\0', count) == NULL)
			add_bytes(block, count);
		else
			for (i = 0; i < count; i++)
				if (block[i] != '\0')
					add_char(block[i]);
		check_interrupt();
	}
	release(&mark);
	substitution_status = await_job(job);
	check_interrupt();
}

static void run_if(const struct node *node, int flags)
{
	for (;;) {
		run_list(node->head.condition, TESTED);
		if (jump != NO_JUMP)
			return;
		if (last_status == 0) {
			run_list(node->body, flags);
			return;
		}
		node = node->otherwise;
		if (node == NULL || node->kind != IF || node->next || node->redirections || node->is_negated)
			break;
	}
	if (node == NULL)
		last_status = 0;
	run_list(node, flags);
}

/* Takes in a `break` or `continue` that is meant for this loop. */
static int loop_goes_on(void)
{
	int kind = jump;

	if (kind == NO_JUMP)
		return 1;
	if (kind == RETURN || --jump_count > 0)
		return 0;
	jump = NO_JUMP;
	return kind == CONTINUE;
}

static void leave_loop(void *unused) { loop_depth--; }

static void enter_loop(void)
{
	defer(leave_loop, NULL);
	loop_depth++;
}

static void run_while(const struct node *node, int flags)
{
	int status = 0;

	enter_loop();
	do {
		run_list(node->head.condition, TESTED);
		if (jump == NO_JUMP) {
			if ((last_status == 0) != (node->kind == WHILE))
				break;
			run_list(node->body, flags);
		}
		status = last_status;
	} while (loop_goes_on());
	last_status = status;
}

static void run_for(const struct node *node, int flags)
{
	char **values = expand_words(node->words->next, 0);

	enter_loop();
	if (*values == NULL)
		last_status = 0;
	while (*values != NULL) {
		set_variable(node->words->parts->text, *values++, 0);
		run_list(node->body, flags);
		if (!loop_goes_on())
			break;
	}
}

static const struct node *chosen_body(const struct node *node)
{
	const char *subject = expand_string(node->words->parts);
	const struct word *pattern;

	for (node = node->body; node != NULL; node = node->next)
		for (pattern = node->words; pattern != NULL; pattern = pattern->next)
			if (matches_wildcard(expand_pattern(pattern->parts), subject))
				return node->body;
	return NULL;
}

static void run_compound(const struct node *node, int flags)
{
	switch (node->kind) {
	case GROUP:
		run_list(node->body, flags);
		break;
	case IF:
		run_if(node, flags);
		break;
	case FOR:
		run_for(node, flags & ~LAST);
		break;
	case CASE:
		if ((node = chosen_body(node)) == NULL)
			last_status = 0;
		run_list(node, flags);
		break;
	case FUNCTION:
		define_function(node);
		last_status = 0;
		break;
	case BACKGROUND:
		run_in_background(node, flags);
		break;
	default:
		run_while(node, flags & ~LAST);
	}
}

static void run_node(const struct node *node, int flags)
{
	struct mark mark;
	int is_judged = 1; /* by `set -e`, which has already seen the commands inside others */

	check_depth();
	line_number = node->line;
	if (node->is_negated)
		flags = TESTED;
	if (trap_count != 0)
		flags &= ~LAST;
	set_mark(&mark);
	if (node->kind == SIMPLE) {
		run_simple(node, flags);
	} else if (node->kind == PIPELINE) {
		run_pipeline(node->body, NULL, flags);
	} else if (node->kind == SUBSHELL) {
		run_in_child(node, NULL, flags);
	} else if (!redirect(node->redirections, !(flags & LAST))) {
		last_status = FAILURE;
	} else {
		run_compound(node, flags);
		is_judged = 0;
	}
	release(&mark);
	if (node->is_negated && jump == NO_JUMP)
		last_status = !last_status;
	if (has_signals)
		handle_signals();
	if (last_status != 0 && is_judged && settings[ERREXIT] && !(flags & TESTED) && jump == NO_JUMP)
		exit_shell(last_status);
}

void run_list(const struct node *node, int flags)
{
	int joint = THEN;

	for (; node != NULL && jump == NO_JUMP; joint = node->joint, node = node->next) {
		if (settings[NOEXEC] && !settings[INTERACTIVE])
			break;
		if (joint != THEN && (last_status == 0) != (joint == AND))
			continue;
		run_node(node, node->joint != THEN ? TESTED : node->next != NULL ? flags & ~LAST : flags);
	}
}

/* Runs the present input to its end. With no command in it, the status is 0. */
void run_input(int flags)
{
	struct node *command;
	struct mark mark;
	int status = 0;

	check_depth();
	set_mark(&mark);
	while (jump == NO_JUMP && parse_command(&command)) {
		run_list(command, is_input_spent() ? flags : flags & ~LAST);
		if (command != NULL)
			status = last_status;
		release(&mark);
	}
	release(&mark);
	last_status = status;
}

void run_string(const char *commands, int flags)
{
	struct mark mark;

	set_mark(&mark);
	read_from_string(commands);
	run_input(flags);
	release(&mark);
}
