#include "show.h"
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

/* A number that every double can hold exactly. */
static double random_double(void)
{
	double high = random_bits(), low = random_bits() >> 11;
	int scale = below(180) - 120;

	return ldexp(floor(ldexp(high * 2097152 + low, -below(53))), scale);
}

int main(void)
{
	static const double values[] = {
		0, 1, -1, 0.5, 1.5, 2.5, 0.125, 0.375, 9.5, 99.96875, 999999.5, 100000, 1000000, 1e15,
		0.0001220703125, 0.00006103515625, -123456.75,
	};
	static const char *formats[] = {
		"%f", "%.0f", "%#.0f", "%.2f", "%+012.1f", "%-9.1f", "% e", "%.0e", "%#.0E", "%g", "%G", "%.0g",
		"%.3g", "%#.9g", "%12g", "%.20g",
	};
	static const char *texts[] = {
		"1", " -1.5x", ".5", "5.", ".", "e5", "1e", "1e+", "1e+2", "1E-2z", "000.00125e3", "+", "1.2.3",
		"0e99999999999", "123456789012345678901234567890", "0.1", "1e38", "3e-38",
	};
	char text[200], *end;
	int i, j, wrong = 0;

	for (i = 0; i < COUNT(values); i++)
		for (j = 0; j < COUNT(formats); j++) {
			printf(formats[j], values[i]);
			putchar(j + 1 < COUNT(formats) ? '|' : '\n');
		}
	for (i = 0; i < 300; i++) {
		double x = random_double();

		j = below(25);
		printf("%.*f %.*e %.*g %.130g\n", j, x, j, x, j, x, x);
		sprintf(text, "%.130e", x);
		wrong += strtod(text, NULL) != x;
		/* This one uses all the bits there are. */
		x /= 7;
		sprintf(text, "%.17e", x);
		wrong += atof(text) != x;
	}
	SHOW(wrong);
	for (i = 0; i < COUNT(texts); i++) {
		double x = strtod(texts[i], &end);

		printf("%.15g+%d\n", x, (int)(end - texts[i]));
	}

	/* Halfway between 1 and the next double, and between that and the one after. */
	sprintf(text, "%.70f", DBL_EPSILON / 2);
	text[0] = '1';
	SHOW(atof(text) == 1);
	text[71] = '1';
	SHOW(atof(text) == 1 + DBL_EPSILON);
	sprintf(text, "%.70f", DBL_EPSILON * 1.5);
	text[0] = '1';
	SHOW(atof(text) == 1 + 2 * DBL_EPSILON);

	sprintf(text, "%.17e", DBL_MAX);
	SHOW(atof(text) == DBL_MAX);
	sprintf(text, "%.17e", DBL_MIN);
	SHOW(atof(text) == DBL_MIN);
	errno = 0;
	SHOW(strtod("-1e400", NULL) == -HUGE_VAL && errno == ERANGE);
	errno = 0;
	SHOW(strtod("1e-99999", NULL) == 0 && errno == ERANGE);
	return 0;
}
