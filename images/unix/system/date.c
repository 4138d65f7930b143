/* date: show or set the time. */
#include "command.h"
#include "dates.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static time_t moment;

/* The conversions that C89's strftime lacks are made here. */
static void convert(int letter, char *text, size_t size)
{
	struct tm date = *localtime(&moment);
	long minutes = zone_offset(moment) / 60;
	char format[] = "%?";

	format[1] = letter;
	switch (letter) {
	case 'C': sprintf(text, "%02d", 19 + date.tm_year / 100); break;
	case 'k': sprintf(text, "%2d", date.tm_hour); break;
	case 'l': sprintf(text, "%2d", (date.tm_hour + 11) % 12 + 1); break;
	case 'N': strcpy(text, "000000000"); break;
	case 's': sprintf(text, "%ld", (long)moment); break;
	case 'u': sprintf(text, "%d", (date.tm_wday + 6) % 7 + 1); break;
	case 'z':
	case ':':
		sprintf(text, letter == 'z' ? "%c%02ld%02ld" : "%c%02ld:%02ld", minutes < 0 ? '-' : '+', labs(minutes) / 60,
			labs(minutes) % 60);
		break;
	case 'G':
	case 'V':
		/* A week belongs to the year that has its Thursday. */
		date.tm_mday += 3 - (date.tm_wday + 6) % 7;
		mktime(&date);
		sprintf(text, "%02d", letter == 'G' ? 1900 + date.tm_year : date.tm_yday / 7 + 1);
		break;
	default: text[strftime(text, size, letter == 'r' ? "%I:%M:%S %p" : format, &date)] = '\0';
	}
}

static void show(const char *format)
{
	char text[64], *start;

	for (; *format != '\0'; format++) {
		int padding;

		if (*format != '%' || format[1] == '\0') {
			putchar(*format);
			continue;
		}
		padding = strchr("-_0", format[1]) != NULL && format[2] != '\0' ? *++format : 0;
		convert(*++format, text, sizeof text);
		format += format[0] == ':' && format[1] == 'z';
		for (start = text; padding != 0 && (*start == '0' || *start == ' ') && start[1] != '\0'; start++)
			if (padding != '-')
				putchar(padding == '_' ? ' ' : '0');
		fputs(start, stdout);
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	const char *format = "%a %b %e %H:%M:%S %Z %Y", *text = NULL, *model = NULL;
	int option, sets = 0;
	struct stat status;

	start_command("date", argv, "[-IRu] [-d date | -r file] [+format] | -s date | MMDDhhmm[[CC]YY][.ss]");
	while ((option = next_option("d:Ir:Rs:u", "date=d iso-8601=I reference=r rfc-email=R set=s utc=u")) != 0) {
		switch (option) {
		case 'I': format = "%Y-%m-%d"; break;
		case 'R': format = "%a, %d %b %Y %H:%M:%S %z"; break;
		case 'r': model = option_value; break;
		case 'u': putenv("TZ=UTC0"); break;
		default: text = option_value; sets = option == 's';
		}
	}
	if (operand_count > 1)
		usage();
	moment = time(NULL);
	if (model != NULL) {
		if (stat(model, &status) < 0)
			die_about(model);
		moment = status.st_mtime;
	}
	if (text != NULL && !parse_date(text, &moment))
		die("%s: not a date like 2026-12-31 23:59:59", text);
	if (operand_count == 1 && **operands == '+')
		format = *operands + 1;
	else if (operand_count == 1 && !(sets = text == NULL && parse_stamp(*operands, 1, &moment)))
		die("%s: neither +format nor MMDDhhmm[[CC]YY][.ss]", *operands);
	if (sets && stime(&moment) < 0)
		die_about("cannot set the time");
	show(format);
	return finish();
}
