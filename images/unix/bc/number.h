/* Decimal numbers of any length. They are shared, so they never change once made. */
#ifndef NUMBER_H
#define NUMBER_H

#include "command.h"

/* The product of two limbs fits an int. */
#define LIMB_DIGITS (sizeof(int) == 2 ? 2 : 4)
#define LIMB_BASE (sizeof(int) == 2 ? 100 : 10000)
#define MOST_DIGITS (sizeof(int) == 2 ? 16000 : 1000000)

struct number {
	int references;
	int scale; /* the value is the limbs' divided by 10 to this power */
	int is_negative;
	int length;     /* 0 for zero */
	short limbs[1]; /* the least first */
};

/* A function that takes this type gives up a reference to it; one that returns it gives one. */
typedef struct number *owned;

void fail(const char *format, ...); /* abandons the statement */
void check_interrupt(void);

/* integer.c: these treat the limbs as a whole number, and give no sign or scale. */
owned share(struct number *);
void release(owned);
owned from_long(long);
int compare_limbs(const struct number *, const struct number *);
owned add_limbs(owned, owned, int sign); /* to subtract, the first must not be the less */
owned multiply_limbs(owned, owned);
owned divide_limbs(owned, owned);
owned shift_digits(owned, int places); /* keeps the sign and scale */
int count_digits(const struct number *);
int digit_at(const struct number *, int place);

/* arithmetic.c */
extern int scale;

owned rescale(owned, int scale);
long to_long(owned); /* without the fraction; LONG_MAX or its negative if it does not fit */
int compare(owned, owned);
owned negate(owned), square_root(owned);
owned add(owned, owned), subtract(owned, owned), multiply(owned, owned), power(owned, owned);
owned divide(owned, owned), modulo(owned, owned);
owned exact_product(owned, owned), quotient(owned, owned, int scale);

/* convert.c */
extern int line_width;

owned parse_constant(const char *, int base);
void print_number(owned, int base);
void print_character(int);

#endif
