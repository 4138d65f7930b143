/*
 * The functions of -l. Each brings its argument near 0 or 1, sums a series with digits to spare,
 * and cuts the result to the caller's scale. Constants are single digits, so ibase does not matter.
 */
#include "bc.h"

const char *const math_library[] = {
	/* e^x is (e^(x/2))^2. The result has about x/2.3 digits before its point. */
	"define e(x) {"
	"  auto s, n, h, t, r, i\n"
	"  s = scale; n = (x < 0); if (n) x = -x\n"
	"  if (n && x > 3 * s + 3) return (0 / 1)\n"
	"  scale = 0; scale = s + x / 2 + 2 * A\n"
	"  for (h = 0; x > 1; h++) x /= 2\n"
	"  r = t = 1\n"
	"  for (i = 1; t != 0; i++) r += (t = t * x / i)\n"
	"  while (h--) r *= r\n"
	"  scale = s; if (n) return (1 / r)\n"
	"  return (r / 1)"
	"}",

	/* ln x is 2 ln sqrt(x), and 2 artanh((x - 1) / (x + 1)). */
	"define l(x) {"
	"  auto s, f, t, r, i\n"
	"  if (x <= 0) return ((1 - A ^ scale) / 1)\n"
	"  s = scale; scale = s + scale(x) + 2 * A\n"
	"  for (f = 2; x > 5 / 4 || x < 4 / 5; f *= 2) x = sqrt(x)\n"
	"  r = t = (x - 1) / (x + 1); x = t * t\n"
	"  for (i = 3; t != 0; i += 2) r += (t *= x) / i\n"
	"  r *= f; scale = s; return (r / 1)"
	"}",

	/* The tangent of half an angle is t / (1 + sqrt(1 + t^2)). */
	"define a(x) {"
	"  auto s, f, t, r, i\n"
	"  s = scale; scale = s + A + 5\n"
	"  for (f = 1; x * x > 1 / A / A; f *= 2) x /= 1 + sqrt(1 + x * x)\n"
	"  r = t = x; x = -x * x\n"
	"  for (i = 3; t != 0; i += 2) r += (t *= x) / i\n"
	"  r *= f; scale = s; return (r / 1)"
	"}",

	/* With k = 1 the sine, and with k = 0 the cosine, after whole turns are taken off. */
	"define wave_(x, k) {"
	"  auto s, p, t, r\n"
	"  s = scale; scale = s + length(x) - scale(x) + A + 5\n"
	"  if (x > 7 || x < -7) { p = 8 * a(1); t = scale; scale = 0; x %= p; scale = t }\n"
	"  r = t = x ^ k\n"
	"  for (x *= -x; t != 0; k += 2) r += (t = t * x / ((k + 1) * (k + 2)))\n"
	"  scale = s; return (r / 1)"
	"}",
	"define s(x) { return (wave_(x, 1)) }",
	"define c(x) { return (wave_(x, 0)) }",

	/* The terms grow to about e^x before they fall. J(-n, x) is J(n, -x). */
	"define j(n, x) {"
	"  auto s, t, r, i\n"
	"  s = scale; scale = 0; n /= 1\n"
	"  if (n < 0) { n = -n; x = -x }\n"
	"  scale = s + sqrt(x * x) / 2 + A + 5\n"
	"  x /= 2; t = 1\n"
	"  for (i = 1; i <= n; i++) t = t * x / i\n"
	"  r = t; x *= -x\n"
	"  for (i = 1; t != 0; i++) r += (t = t * x / (i * (i + n)))\n"
	"  scale = s; return (r / 1)"
	"}",

	"scale = 2 * A",
	NULL,
};
