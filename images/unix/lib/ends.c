#include "ends.h"
#include "lines.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CHUNK 512

void set_extent(struct extent *extent, int option)
{
	if (option == 'q' || option == 'v') {
		extent->headings = option;
		return;
	}
	extent->is_bytes = option == 'c';
	extent->sign = *option_value == '+' || *option_value == '-' ? *option_value++ : 0;
	extent->count = size_or_die(option_value, 10);
}

void show_heading(const struct extent *extent, const char *name)
{
	static const char *gap = "";

	if (extent->headings == 'v' || (extent->headings == 0 && operand_count > 1)) {
		printf("%s==> %s <==\n", gap, strcmp(name, "-") == 0 ? "standard input" : name);
		gap = "\n";
	}
}

void pass_start(FILE *from, const struct extent *extent, FILE *to)
{
	long left = extent->count;
	int c;

	while (left > 0 && (c = getc(from)) != EOF) {
		if (to != NULL && putc(c, to) == EOF)
			return;
		if (c == '\n' || extent->is_bytes)
			left--;
	}
}

/* Where the last lines or bytes of a file start, found by reading backwards from its end. */
static long find_last(FILE *file, const struct extent *extent, long first, long end)
{
	long left = extent->count, position = end - 1; /* the last byte starts no line */
	char block[CHUNK];

	if (extent->is_bytes || left == 0)
		return end - first > left ? end - left : first;
	while (position > first) {
		size_t n = position - first > CHUNK ? CHUNK : (size_t)(position - first);

		position -= n;
		if (fseek(file, position, SEEK_SET) != 0 || fread(block, 1, n, file) != n)
			break;
		for (; n > 0; n--)
			if (block[n - 1] == '\n' && --left == 0)
				return position + n;
	}
	return first;
}

/* A pipe's latest bytes wait in a queue. If that outgrows memory, they go to a file instead. */
struct chunk {
	struct chunk *next;
	int length, units;
	char bytes[CHUNK];
};

static void pass_end_of_file(FILE *file, const struct extent *extent, long end, int shows_last)
{
	long first = ftell(file), split = find_last(file, extent, first, end);
	struct extent part = *extent;

	part.is_bytes = 1;
	part.count = shows_last ? end - split : split - first;
	fseek(file, shows_last ? split : first, SEEK_SET);
	pass_start(file, &part, stdout);
}

static struct chunk *release(struct chunk *chunk, FILE *to)
{
	struct chunk *next = chunk->next;

	if (to != NULL)
		fwrite(chunk->bytes, 1, chunk->length, to);
	free(chunk);
	return next;
}

static void spill(struct chunk *queue, FILE *from, const struct extent *extent, int shows_last)
{
	FILE *scratch = scratch_or_die();

	while (queue != NULL)
		queue = release(queue, scratch);
	pass_end_of_file(scratch, extent, fill_scratch(scratch, from), shows_last);
	fclose(scratch);
}

#define MOST_CHUNKS (sizeof(int) == 2 ? 64 : 2048)

static void pass_end_of_pipe(FILE *from, const struct extent *extent, int shows_last)
{
	struct chunk *queue = NULL, *last = NULL, *chunk;
	long units = 0;
	int chunks = 0, i;

	while (!feof(from) && !ferror(from)) {
		if (chunks++ == (int)MOST_CHUNKS) {
			spill(queue, from, extent, shows_last);
			return;
		}
		chunk = allocate(sizeof *chunk);
		if ((chunk->length = fread(chunk->bytes, 1, CHUNK, from)) == 0) {
			free(chunk);
			break;
		}
		for (i = 0; i < chunk->length; i++)
			chunk->units += extent->is_bytes || chunk->bytes[i] == '\n';
		units += chunk->units;
		last = *(last == NULL ? &queue : &last->next) = chunk;
		for (; units - queue->units > extent->count; chunks--) {
			units -= queue->units;
			queue = release(queue, shows_last ? NULL : stdout);
		}
	}
	if (last != NULL && !extent->is_bytes && last->bytes[last->length - 1] != '\n')
		units++;
	for (; queue != NULL; queue = release(queue, NULL))
		for (i = 0; i < queue->length; i++) {
			if ((units <= extent->count) == shows_last)
				putchar(queue->bytes[i]);
			if (extent->is_bytes || queue->bytes[i] == '\n')
				units--;
		}
}

void pass_end(FILE *from, const struct extent *extent, int shows_last)
{
	struct stat status;

	if (fstat(fileno(from), &status) == 0 && S_ISREG(status.st_mode) && ftell(from) >= 0)
		pass_end_of_file(from, extent, (long)status.st_size, shows_last);
	else
		pass_end_of_pipe(from, extent, shows_last);
}
