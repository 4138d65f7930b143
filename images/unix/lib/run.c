#include "run.h"
#include "command.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* P32W's limits, less what a script's interpreter and its path may add. */
#define MOST_BYTES (4096 - 512)
#define MOST_WORDS (249 - 4)

void become(char **argv)
{
	int status;

	execvp(argv[0], argv);
	status = errno == ENOENT ? 127 : 126;
	complain_about(argv[0]);
	fflush(stderr);
	_exit(status);
}

int run_program(char **argv, void (*prepare)(void))
{
	int status;
	pid_t child, ended;

	fflush(stdout);
	if ((child = fork()) < 0)
		die_about(argv[0]);
	if (child == 0) {
		if (prepare != NULL)
			prepare();
		become(argv);
	}
	while ((ended = wait(&status)) != child)
		if (ended < 0 && errno != EINTR)
			die_about(argv[0]);
	return status;
}

int shell_status(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

static char *replace_all(const char *word, const char *placeholder, const char *text)
{
	struct string result = {0};
	const char *found;

	for (; *placeholder != '\0' && (found = strstr(word, placeholder)) != NULL; word = found + strlen(placeholder)) {
		string_add_bytes(&result, word, found - word);
		string_add(&result, text);
	}
	string_add(&result, word);
	return result.text;
}

char **replace_in_words(char **words, const char *placeholder, const char *text)
{
	size_t count = 0;
	char **copy;

	while (words[count] != NULL)
		count++;
	for (copy = allocate((count + 1) * sizeof *copy); count-- > 0;)
		copy[count] = replace_all(words[count], placeholder, text);
	return copy;
}

int batch_has_room(const struct batch *batch, const char *word)
{
	static long environment_bytes;
	char **variable;

	if (environment_bytes == 0)
		for (variable = environ; *variable != NULL; variable++)
			environment_bytes += strlen(*variable) + 1;
	return batch->count < MOST_WORDS && environment_bytes + batch->bytes + (long)strlen(word) < MOST_BYTES;
}

void batch_add(struct batch *batch, const char *word)
{
	batch->words = make_room(batch->words, batch->count + 1, &batch->capacity, sizeof *batch->words);
	batch->words[batch->count++] = copy_string(word);
	batch->words[batch->count] = NULL;
	batch->bytes += strlen(word) + 1;
}

void batch_reset(struct batch *batch)
{
	while (batch->count > batch->fixed) {
		char **last = &batch->words[--batch->count];

		batch->bytes -= strlen(*last) + 1;
		free(*last);
		*last = NULL;
	}
}
