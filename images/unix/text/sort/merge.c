/*
 * Sorted runs are dealt in turn to a few temporary files, as once to tapes. A pass merges each
 * round of them into one run on a second set. Neighbours merge, so equal lines keep their order.
 */
#include "sort.h"
#include <stdlib.h>
#include <string.h>

struct tapes {
	FILE *files[WAYS];
	long *runs; /* the lines in each */
	size_t count, capacity;
};

int is_unique;
static struct tapes written;

static int advance(struct source *source)
{
	if (source->left-- <= 0 || !read_line(source->file, &source->line)) {
		string_free(&source->line);
		return 0;
	}
	make_record(&source->record, source->line.text, source->line.length);
	return 1;
}

/* Moves the first source back to its place among the rest, which are in order. */
static void settle(struct source **queue, int count)
{
	struct source *moving = *queue;

	for (; --count > 0; queue++) {
		int order = compare_records(&moving->record, &queue[1]->record);

		if (order < 0 || (order == 0 && moving < queue[1]))
			break;
		queue[0] = queue[1];
	}
	*queue = moving;
}

long merge(struct source *sources, int count, FILE *to)
{
	struct source *queue[WAYS], **first = queue + WAYS, **end = first;
	struct string last_line = {0};
	struct record last;
	long lines = 0;

	for (; count > 0; count--, sources++)
		if (advance(sources)) {
			*--first = sources;
			settle(first, end - first);
		}
	while (first < end) {
		struct source *least = *first;

		if (!is_unique || lines == 0 || compare_records(&last, &least->record) != 0) {
			put_line(&least->line, to);
			lines++;
			last = least->record;
			swap_strings(&last_line, &least->line);
		}
		if (advance(least))
			settle(first, end - first);
		else
			first++;
	}
	string_free(&last_line);
	return lines;
}

FILE *start_run(void)
{
	FILE **tape = &written.files[written.count % WAYS];

	if (*tape == NULL)
		*tape = scratch_or_die();
	return *tape;
}

void end_run(long lines)
{
	FILE *tape = start_run();

	if (fflush(tape) == EOF || ferror(tape))
		die_about("temporary file");
	written.runs = make_room(written.runs, written.count, &written.capacity, sizeof *written.runs);
	written.runs[written.count++] = lines;
}

int has_runs(void) { return written.count > 0; }

/* With no `to`, each round becomes a new run. */
void merge_runs(FILE *to)
{
	static struct source sources[WAYS];
	struct tapes old = written;
	size_t run;
	int i;

	memset(&written, 0, sizeof written);
	for (i = 0; i < WAYS && old.files[i] != NULL; i++)
		rewind(sources[i].file = old.files[i]);
	for (run = 0; run < old.count;) {
		for (i = 0; i < WAYS && run < old.count; i++)
			sources[i].left = old.runs[run++];
		if (to != NULL)
			merge(sources, i, to);
		else
			end_run(merge(sources, i, start_run()));
	}
	for (i = 0; i < WAYS && old.files[i] != NULL; i++)
		if (!close_input(old.files[i], "temporary file"))
			exit(failure_status);
	free(old.runs);
}

void reduce_runs(void)
{
	while (written.count > WAYS)
		merge_runs(NULL);
}
