/*
 * Marks the fewest lines as changed, by Myers's method in linear space ("An O(ND) Difference
 * Algorithm and Its Variations", 1986): paths grow from both corners of the edit graph until
 * they meet, and the two halves are solved in turn. Diagonal k holds the points with x - y = k.
 */
#include "diff.h"
#include <stdlib.h>

/* If the paths have not met after this many edits, the best so far is taken, so time stays linear. */
#define PATIENCE (sizeof(int) == 2 ? 500 : 1000)

#define UNPAIRABLE 1 /* marks a line, by its place in the file */
#define UNPAIRED 2   /* marks one of the others, by its place among them */

struct box {
	int left, right, top, bottom;
};

/* The paths from one corner. With `step` -1, x and y count back from the far one. */
struct front {
	const line_hash *a, *b;
	int step, low, high;
	int *reach; /* the furthest x on each diagonal from low to high, in twos */
};

static const line_hash *old, *new;
static int *forward_reach, *backward_reach;

static void start_front(struct front *front, int x, int y, int step, int *reach)
{
	front->a = old + x;
	front->b = new + y;
	front->step = step;
	front->reach = reach;
	front->low = front->high = reach[0] = 0;
}

/* Allows one more edit. Returns true, with the diagonal, on reaching a path of `other`. */
static int extend(struct front *front, const struct front *other, int width, int height, int *meeting)
{
	int *reach = front->reach, step = front->step, was_low = front->low, was_high = front->high, k;

	front->low += front->low > -height ? -1 : 1;
	front->high += front->high < width ? 1 : -1;
	for (k = step > 0 ? front->high : front->low; k >= front->low && k <= front->high; k -= 2 * step) {
		int across = k > was_low ? reach[k - 1] + 1 : -1, down = k < was_high ? reach[k + 1] : -1;
		int x = across > down ? across : down, limit = height + k < width ? height + k : width;
		int opposite = width - height - k;

		while (x < limit && (step > 0 ? front->a[x] == front->b[x - k] : front->a[-x] == front->b[k - x]))
			x++;
		reach[k] = x = x < limit ? x : limit;
		if (other != NULL && opposite >= other->low && opposite <= other->high && x + other->reach[opposite] >= width) {
			*meeting = k;
			return 1;
		}
	}
	return 0;
}

static int best_diagonal(const struct front *front)
{
	int best = front->low, k;

	for (k = best; k <= front->high; k += 2)
		if (2L * front->reach[k] - k > 2L * front->reach[best] - best)
			best = k;
	return best;
}

/* Finds a point that a shortest path through the box passes. */
static void split(const struct box *box, int *x, int *y)
{
	int width = box->right - box->left, height = box->bottom - box->top, is_odd = (width - height) & 1, edits, k;
	struct front forward, backward;

	start_front(&forward, box->left, box->top, 1, forward_reach);
	start_front(&backward, box->right - 1, box->bottom - 1, -1, backward_reach);
	for (edits = 1; !extend(&forward, is_odd ? &backward : NULL, width, height, &k); edits++) {
		if (extend(&backward, is_odd ? NULL : &forward, width, height, &k)) {
			*x = box->right - backward.reach[k];
			*y = box->bottom - (backward.reach[k] - k);
			return;
		}
		if (edits == (int)PATIENCE) {
			k = best_diagonal(&forward);
			break;
		}
	}
	*x = box->left + forward.reach[k];
	*y = box->top + forward.reach[k] - k;
}

static void solve(struct side *sides, struct box box)
{
	for (;;) {
		struct box first;

		for (; box.left < box.right && box.top < box.bottom && old[box.left] == new[box.top]; box.top++)
			box.left++;
		for (; box.left < box.right && box.top < box.bottom && old[box.right - 1] == new[box.bottom - 1]; box.bottom--)
			box.right--;
		if (box.left == box.right || box.top == box.bottom)
			break;
		first = box;
		split(&box, &first.right, &first.bottom);
		solve(sides, first);
		box.left = first.right;
		box.top = first.bottom;
	}
	while (box.left < box.right)
		sides[0].changed[box.left++] |= UNPAIRED;
	while (box.top < box.bottom)
		sides[1].changed[box.top++] |= UNPAIRED;
}

/* Most changed lines occur nowhere in the other file. A table of bits finds nearly all of those. */
static void mark_unpairable(struct side *side, const struct side *other)
{
	unsigned size = sizeof(int) == 2 ? 4093 : other->count * 8U + 4093;
	unsigned char *seen = allocate(size);
	int i;

	for (i = 0; i < other->count; i++)
		seen[(unsigned)(other->hashes[i] >> 3) % size] |= 1 << ((int)other->hashes[i] & 7);
	for (i = 0; i < side->count; i++)
		if (!(seen[(unsigned)(side->hashes[i] >> 3) % size] & 1 << ((int)side->hashes[i] & 7)))
			side->changed[i] = UNPAIRABLE;
	free(seen);
}

static int pack(struct side *side)
{
	int kept = 0, i;

	for (i = 0; i < side->count; i++)
		if (!side->changed[i])
			side->hashes[kept++] = side->hashes[i];
	return kept;
}

static void unpack(struct side *side, int kept)
{
	int i;

	for (i = side->count; --i >= 0;) {
		int is_packed = !(side->changed[i] & UNPAIRABLE);

		side->hashes[i] = is_packed ? side->hashes[--kept] : 0;
		side->changed[i] = !is_packed || side->changed[kept] & UNPAIRED;
	}
}

/* A run of changed lines, and the unchanged line of the other file that pairs with the one after it. */
struct run {
	struct side *side;
	const char *other;
	int start, end, partner;
};

static int slide_up(struct run *run)
{
	char *changed = run->side->changed;

	if (run->start == 0 || run->side->hashes[run->start - 1] != run->side->hashes[run->end - 1])
		return 0;
	changed[--run->end] = 0;
	for (changed[--run->start] = 1; changed[run->start - 1];)
		run->start--;
	while (run->other[--run->partner])
		continue;
	return 1;
}

static void pass_partner(struct run *run)
{
	while (run->other[++run->partner])
		continue;
}

static int slide_down(struct run *run)
{
	char *changed = run->side->changed;

	if (run->end == run->side->count || run->side->hashes[run->start] != run->side->hashes[run->end])
		return 0;
	changed[run->start++] = 0;
	for (changed[run->end] = 1; changed[run->end];)
		run->end++;
	pass_partner(run);
	return 1;
}

/* Among equal answers, prefers runs that are joined, then opposite a change, then late. */
static void tidy(struct side *side, const struct side *other)
{
	struct run run;
	int size, best_end;

	run.side = side;
	run.other = other->changed;
	run.partner = -1;
	for (run.start = 0; run.start < side->count; run.start = run.end + 1) {
		pass_partner(&run);
		for (run.end = run.start; side->changed[run.end];)
			run.end++;
		if (run.start == run.end)
			continue;
		do {
			size = run.end - run.start;
			best_end = side->count;
			while (slide_up(&run))
				continue;
			do {
				if (run.other[run.partner - 1])
					best_end = run.end;
			} while (slide_down(&run));
		} while (size != run.end - run.start);
		while (run.end > best_end)
			slide_up(&run);
	}
}

void align(struct side *sides)
{
	int *reaches;
	struct box box;

	mark_unpairable(&sides[0], &sides[1]);
	mark_unpairable(&sides[1], &sides[0]);
	reaches = allocate(2 * (2 * PATIENCE + 1) * sizeof *reaches);
	forward_reach = reaches + PATIENCE;
	backward_reach = forward_reach + 2 * PATIENCE + 1;
	old = sides[0].hashes;
	new = sides[1].hashes;
	box.left = box.top = 0;
	box.right = pack(&sides[0]);
	box.bottom = pack(&sides[1]);
	solve(sides, box);
	free(reaches);
	unpack(&sides[0], box.right);
	unpack(&sides[1], box.bottom);
	tidy(&sides[0], &sides[1]);
	tidy(&sides[1], &sides[0]);
}
