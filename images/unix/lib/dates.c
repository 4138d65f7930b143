#include "dates.h"
#include "command.h"
#include <ctype.h>
#include <string.h>

#define DAY 86400L

static struct tm today(void)
{
	time_t now = time(NULL);

	return *localtime(&now);
}

/* Refuses what mktime would carry over, such as February 30. */
static int settle(struct tm wanted, time_t *result)
{
	struct tm got;

	wanted.tm_isdst = -1;
	got = wanted;
	*result = mktime(&got);
	return *result != -1 && wanted.tm_hour < 24 && wanted.tm_min < 60 && wanted.tm_sec <= 60 &&
	       got.tm_year == wanted.tm_year && got.tm_mon == wanted.tm_mon && got.tm_mday == wanted.tm_mday;
}

/* Reads from one to `most` digits, or else gives -1. */
static int digits(const char **text, int most)
{
	int value = isdigit((unsigned char)**text) ? 0 : -1;

	for (; most > 0 && isdigit((unsigned char)**text); most--)
		value = value * 10 + *(*text)++ - '0';
	return value;
}

static int digits_after(const char **text, int separator)
{
	if (**text != separator)
		return -1;
	++*text;
	return digits(text, 2);
}

static void read_year(const char **text, int length, struct tm *date)
{
	int year = digits(text, length);

	if (length > 0)
		date->tm_year = length == 4 ? year - 1900 : year < 69 ? year + 100 : year;
}

int parse_stamp(const char *text, int has_year_last, time_t *result)
{
	int year_length = (int)strspn(text, "0123456789") - 8;
	struct tm date = today();

	if (year_length != 0 && year_length != 2 && year_length != 4)
		return 0;
	read_year(&text, has_year_last ? 0 : year_length, &date);
	date.tm_mon = digits(&text, 2) - 1;
	date.tm_mday = digits(&text, 2);
	date.tm_hour = digits(&text, 2);
	date.tm_min = digits(&text, 2);
	read_year(&text, has_year_last ? year_length : 0, &date);
	date.tm_sec = *text == '\0' ? 0 : digits_after(&text, '.');
	return date.tm_sec >= 0 && *text == '\0' && settle(date, result);
}

long zone_offset(time_t moment)
{
	struct tm local = *localtime(&moment), *utc = gmtime(&moment);
	int days = local.tm_year != utc->tm_year ? local.tm_year - utc->tm_year : local.tm_yday - utc->tm_yday;

	return days * DAY + (local.tm_hour - utc->tm_hour) * 3600L + (local.tm_min - utc->tm_min) * 60L;
}

static int parse_iso(const char *text, time_t *result)
{
	struct tm date = today();
	int is_utc;

	date.tm_hour = date.tm_min = date.tm_sec = 0;
	if (text[strspn(text, "0123456789")] == '-') {
		date.tm_year = digits(&text, 4) - 1900;
		date.tm_mon = digits_after(&text, '-') - 1;
		date.tm_mday = digits_after(&text, '-');
		if (*text == '\0')
			return settle(date, result);
		text += *text == 'T' ? 1 : strspn(text, " ");
	}
	date.tm_hour = digits(&text, 2);
	date.tm_min = digits_after(&text, ':');
	if (*text == ':')
		date.tm_sec = digits_after(&text, ':');
	is_utc = strcmp(text, "Z") == 0 || strcmp(text, " UTC") == 0;
	if ((date.tm_hour | date.tm_min | date.tm_sec) < 0 || (*text != '\0' && !is_utc) || !settle(date, result))
		return 0;
	if (is_utc)
		*result += zone_offset(*result);
	return 1;
}

int parse_date(const char *text, time_t *result)
{
	static const char *const days[] = {"yesterday", "now", "tomorrow"};
	int i;

	for (i = 0; i < COUNT(days); i++)
		if (strcmp(text, days[i]) == 0) {
			*result = time(NULL) + (i - 1) * DAY;
			return 1;
		}
	return *text == '@' ? parse_number(text + 1, 10, result) : parse_iso(text, result);
}
