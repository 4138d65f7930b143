#include "basic.h"
#include "command.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define FLAGS "-+ #0"
#define MISUSE 2

struct job {
	char **arguments;
	int status, has_stopped;
};

struct conversion {
	char format[sizeof "%" FLAGS "*.*" PRIdMAX];
	int width, precision; /* which is negative if there is none */
};

static const char *next_argument(struct job *job)
{
	return *job->arguments != NULL ? *job->arguments++ : "";
}

static void check_number(struct job *job, const char *text, const char *end)
{
	if (*end != '\0' || errno == ERANGE) {
		complain("%s: %s", text, *end != '\0' ? "not a number" : "out of range");
		job->status = 1;
	}
}

/* After a quotation mark, the number is the next character's code. */
static int is_character(const char *text) { return *text == '\'' || *text == '"'; }

static intmax_t next_integer(struct job *job, int is_signed)
{
	const char *text = next_argument(job);
	char *end;
	intmax_t value;

	if (is_character(text))
		return (unsigned char)text[1];
	errno = 0;
	value = is_signed ? strtoimax(text, &end, 0) : (intmax_t)strtoumax(text, &end, 0);
	check_number(job, text, end);
	return value;
}

static double next_real(struct job *job)
{
	const char *text = next_argument(job);
	char *end;
	double value;

	if (is_character(text))
		return (unsigned char)text[1];
	errno = 0;
	value = strtod(text, &end);
	check_number(job, text, end);
	return value;
}

static int read_size(struct job *job, const char **format)
{
	intmax_t size = 0;

	if (**format == '*') {
		++*format;
		size = next_integer(job, 1);
	} else if (**format >= '0' && **format <= '9') {
		size = strtol(*format, (char **)format, 10);
	}
	return size > INT_MAX ? INT_MAX : size < -INT_MAX ? -INT_MAX : (int)size;
}

/* Prints or only counts up to `most` bytes. */
static long put_text(struct job *job, const char *at, int has_escapes, long most, int is_shown)
{
	long count;
	int c;

	for (count = 0; *at != '\0'; count += count != most) {
		if ((c = has_escapes ? take_escape(&at, 1) : *at++ & 0377) == STOP_PRINTING) {
			job->has_stopped = 1;
			break;
		}
		if (is_shown && count != most)
			putchar(c);
	}
	return count;
}

static void print_text(struct job *job, const struct conversion *how, int letter)
{
	const char *text = next_argument(job);
	long most = letter == 'c' ? 1 : how->precision, padding = abs(how->width);
	int is_left = how->width < 0 || strchr(how->format, '-') != NULL;

	if (padding != 0)
		padding -= letter == 'c' ? 1 : put_text(job, text, letter == 'b', most, 0);
	for (; !is_left && padding > 0; padding--)
		putchar(' ');
	if (letter == 'c')
		putchar(*text);
	else
		put_text(job, text, letter == 'b', most, 1);
	for (; padding > 0; padding--)
		putchar(' ');
}

/* Gives the end of the conversion that starts after its %. */
static const char *convert(struct job *job, const char *start)
{
	const char *at = start;
	struct conversion how;
	char *end = how.format;
	int letter;

	for (*end++ = '%'; *at != '\0' && strchr(FLAGS, *at) != NULL; at++)
		if (memchr(how.format, *at, end - how.format) == NULL)
			*end++ = *at;
	how.width = read_size(job, &at);
	how.precision = *at == '.' ? (at++, read_size(job, &at)) : -1;
	end = strcpy(end, "*.*" PRIdMAX) + 3;
	if ((letter = *at) == '\0' || strchr("sbcdiouxXeEfgG", letter) == NULL) {
		complain("%%%.*s: invalid conversion", (int)(at + 1 - start), start);
		job->status = MISUSE;
		job->has_stopped = 1;
	} else if (strchr("sbc", letter) != NULL) {
		print_text(job, &how, letter);
	} else if (strchr("diouxX", letter) != NULL) {
		end[sizeof PRIdMAX - 2] = letter;
		printf(how.format, how.width, how.precision, next_integer(job, letter == 'd' || letter == 'i'));
	} else {
		end[0] = letter;
		end[1] = '\0';
		printf(how.format, how.width, how.precision, next_real(job));
	}
	return at + (letter != '\0');
}

int printf_command(char **arguments)
{
	struct job job;
	const char *format, *at;
	int c;

	if (*++arguments != NULL && strcmp(*arguments, "--") == 0)
		arguments++;
	if ((format = *arguments++) == NULL) {
		complain("usage: printf format [argument...]");
		return MISUSE;
	}
	job.arguments = arguments;
	job.status = job.has_stopped = 0;
	do {
		for (at = format; *at != '\0' && !job.has_stopped;)
			if (*at == '%' && *++at != '%') {
				at = convert(&job, at);
			} else {
				c = take_escape(&at, 0);
				putchar(c);
			}
	} while (job.arguments != arguments && *job.arguments != NULL && !job.has_stopped);
	return job.status;
}
