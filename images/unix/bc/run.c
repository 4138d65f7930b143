/* The stack machine. A call hides the values of its locals' names, and its return restores them. */
#include "bc.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ELEMENTS (sizeof(int) == 2 ? 8192L : 262144L)
#define DEEPEST (sizeof(int) == 2 ? 600 : 20000)

/* A number or, as an argument or a hidden value, an array. */
struct slot {
	owned number;
	struct array array;
	int is_array;
};

/* Its function's hidden values are on the stack from `base` up. */
struct frame {
	const struct code *function, *caller;
	size_t resume, base;
	int constant_base;
};

static struct slot *stack;
static size_t height, stack_capacity;
static struct frame *frames;
static size_t depth, frame_capacity;
static int input_base = 10, output_base = 10;
static struct symbol *last;

static struct setting {
	const char *name;
	int *value, least, most;
	struct symbol *symbol;
} settings[] = {
	{"scale", &scale, 0, (int)MOST_DIGITS},
	{"ibase", &input_base, 2, 36},
	{"obase", &output_base, 2, INT_MAX},
};

void start_machine(void)
{
	int i;

	for (i = 0; i < COUNT(settings); i++)
		settings[i].symbol = symbol_named(settings[i].name);
	last = symbol_named("last");
}

static struct slot *push(owned number)
{
	stack = make_room(stack, height, &stack_capacity, sizeof *stack);
	memset(&stack[height], 0, sizeof *stack);
	stack[height].number = number;
	return &stack[height++];
}

static owned pop(void) { return stack[--height].number; }

static void drop(void)
{
	struct slot *slot = &stack[--height];

	release(slot->number);
	while (slot->array.count > 0)
		release(slot->array.elements[--slot->array.count]);
	free(slot->array.elements);
}

static owned value_of(struct number *cell) { return cell == NULL ? from_long(0L) : share(cell); }

static void assign(owned *cell, struct number *value)
{
	share(value);
	release(*cell);
	*cell = value;
}

static const struct setting *setting_of(const struct symbol *symbol)
{
	int i;

	for (i = 0; i < COUNT(settings); i++)
		if (settings[i].symbol == symbol)
			return &settings[i];
	return NULL;
}

static owned load(const struct symbol *symbol)
{
	const struct setting *setting = setting_of(symbol);

	return setting != NULL ? from_long((long)*setting->value) : value_of(symbol->value);
}

static void store(struct symbol *symbol, struct number *value)
{
	const struct setting *setting = setting_of(symbol);
	long wanted;

	if (setting == NULL) {
		assign(&symbol->value, value);
		return;
	}
	if ((wanted = to_long(share(value))) < setting->least || wanted > setting->most)
		fail("%s must be from %d to %d", setting->name, setting->least, setting->most);
	*setting->value = (int)wanted;
}

static size_t pop_index(void)
{
	long index = to_long(pop());

	if (index < 0 || index >= MOST_ELEMENTS)
		fail("an index must be from 0 to %ld", MOST_ELEMENTS - 1);
	return (size_t)index;
}

static void store_element(struct array *array)
{
	owned value = pop();
	size_t index = pop_index(), old_count = array->count;

	array->elements = make_room(array->elements, index, &array->count, sizeof(owned));
	while (old_count < array->count)
		array->elements[old_count++] = NULL;
	assign(&array->elements[index], value);
	push(value);
}

static void push_copy(const struct array *array)
{
	struct slot *slot = push(NULL);
	size_t i;

	slot->is_array = 1;
	slot->array.elements = allocate((slot->array.count = array->count) * sizeof(owned));
	for (i = 0; i < array->count; i++)
		if (array->elements[i] != NULL)
			slot->array.elements[i] = share(array->elements[i]);
}

static void exchange(const struct local *local, struct slot *slot)
{
	struct slot kept = *slot;

	if (local->is_array) {
		slot->array = local->symbol->array;
		local->symbol->array = kept.array;
	} else {
		slot->number = local->symbol->value;
		local->symbol->value = kept.number;
	}
}

static struct frame *enter(const struct symbol *symbol, int count)
{
	const struct code *function = symbol->function;
	size_t base = height - count, i;

	if (function == NULL || count != function->parameter_count)
		fail(function == NULL ? "%s is not defined" : "%s has another number of parameters", symbol->name);
	if (depth == DEEPEST)
		fail("calls nested too deeply");
	for (i = 0; i < function->local_count; i++)
		if ((int)i >= count)
			push(NULL);
		else if (stack[base + i].is_array != function->locals[i].is_array)
			fail("%s takes %s as argument %d", symbol->name, stack[base + i].is_array ? "a number" : "an array",
			    (int)i + 1);
	frames = make_room(frames, depth, &frame_capacity, sizeof *frames);
	for (i = 0; i < function->local_count; i++)
		exchange(&function->locals[i], &stack[base + i]);
	frames[depth].function = function;
	frames[depth].base = base;
	frames[depth].constant_base = input_base;
	return &frames[depth++];
}

static const struct frame *leave(void)
{
	const struct frame *frame = &frames[--depth];

	for (; height > frame->base; drop())
		if (height - frame->base <= frame->function->local_count)
			exchange(&frame->function->locals[height - frame->base - 1], &stack[height - 1]);
	return frame;
}

void unwind(void)
{
	while (depth > 0)
		leave();
	while (height > 0)
		drop();
}

static owned read_number(void)
{
	static struct string line;
	const char *digits;

	fflush(stdout);
	read_line(stdin, &line);
	check_interrupt();
	string_cut(&line, strcspn(line.text, "\r"));
	digits = line.text + strspn(line.text, " \t-");
	if (*digits == '\0' || digits[strspn(digits, ".0123456789ABCDEF")] != '\0')
		fail("read: not a number");
	return strchr(line.text, '-') != NULL ? negate(parse_constant(digits, input_base))
	    : parse_constant(digits, input_base);
}

static owned apply_binary(const struct instruction *i)
{
	static const char marks[] = "+-*/%^";
	static owned (*const functions[])(owned, owned) = {add, subtract, multiply, divide, modulo, power};
	owned right = pop(), left = pop();

	if (i->operation == COMPARE)
		return from_long((long)(i->argument >> (compare(left, right) + 1) & 1));
	return functions[strchr(marks, i->argument) - marks](left, right);
}

/* Pops a number, and gives a fact about it. */
static long measure(enum operation operation)
{
	owned n = pop();
	int fact = operation == SCALE_OF ? n->scale : operation == LENGTH ? count_digits(n) : n->length == 0;

	if (operation == LENGTH && fact <= n->scale)
		fact = n->scale > 0 ? n->scale : 1;
	release(n);
	return fact;
}

static void perform(const struct instruction *i)
{
	const char *p;
	size_t index;

	switch (i->operation) {
	case CONSTANT: push(parse_constant(i->text, depth > 0 ? frames[depth - 1].constant_base : input_base)); break;
	case LOAD: push(load(i->symbol)); break;
	case STORE: store(i->symbol, stack[height - 1].number); break;
	case LOAD_ELEMENT:
		index = pop_index();
		push(value_of(index < i->symbol->array.count ? i->symbol->array.elements[index] : NULL));
		break;
	case STORE_ELEMENT: store_element(&i->symbol->array); break;
	case DUPLICATE: push(share(stack[height - 1].number)); break;
	case DROP: drop(); break;
	case ARITHMETIC: case COMPARE: push(apply_binary(i)); break;
	case NEGATE: push(negate(pop())); break;
	case ROOT: push(square_root(pop())); break;
	case NOT: case LENGTH: case SCALE_OF: push(from_long(measure(i->operation))); break;
	case READ: push(read_number()); break;
	case PASS_ARRAY: push_copy(&i->symbol->array); break;
	case SHOW:
		assign(&last->value, stack[height - 1].number);
		print_number(pop(), output_base);
		if (i->argument)
			print_character('\n');
		break;
	case SHOW_TEXT:
		for (p = i->text; *p != '\0'; p++)
			print_character(*p);
		break;
	default: exit(finish());
	}
}

void run(const struct code *current)
{
	size_t next = 0;

	while (next < current->length) {
		const struct instruction *i = &current->instructions[next++];

		if (i->operation == JUMP || i->operation == JUMP_IF_ZERO) {
			check_interrupt();
			if (i->operation == JUMP || measure(NOT))
				next = i->argument;
		} else if (i->operation == CALL) {
			struct frame *frame = enter(i->symbol, i->argument);

			frame->caller = current;
			frame->resume = next;
			current = frame->function;
			next = 0;
		} else if (i->operation == RETURN) {
			owned result = pop();
			const struct frame *frame = leave();

			current = frame->caller;
			next = frame->resume;
			push(result);
		} else {
			perform(i);
		}
	}
}
