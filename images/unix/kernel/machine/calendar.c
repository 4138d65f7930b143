// The battery-backed clock, which keeps UTC.
#include "machine.h"

#define INDEX DEVICE_BYTE(0xFFFFFF40)
#define DATA DEVICE_BYTE(0xFFFFFF41)

enum { SECOND = 0, MINUTE = 2, HOUR = 4, WEEKDAY = 6, DAY, MONTH, YEAR, STATE, FORMAT, CENTURY = 0x32 };

#define UPDATING 0x80 // in STATE
#define BINARY_24_HOURS 0x06
#define FROZEN 0x80 // in FORMAT

#define DAY_SECONDS 86400
#define FIRST_YEAR 1970
#define LAST_YEAR 2037
#define FIRST_WEEKDAY 4 // Thursday, counted from Sunday as 0

static uint get(int index)
{
	INDEX = index;
	return DATA;
}

static void set(int index, uint value)
{
	INDEX = index;
	DATA = value;
}

// Every fourth year is a leap year for as long as a time_t lasts.
static uint days_in(uint year, uint month)
{
	static const uchar days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

	return days[month - 1] + (month == 2 && year % 4 == 0);
}

// A clock that is absent or has never been set gives the start of 1970.
time_t read_calendar(void)
{
	set(FORMAT, BINARY_24_HOURS);
	for (int tries = 0; tries < 1000 && get(STATE) & UPDATING; tries++)
		continue;
	uint seconds = get(SECOND) + 60 * (get(MINUTE) + 60 * get(HOUR));
	uint days = get(DAY) - 1, month = get(MONTH), year = 100 * get(CENTURY) + get(YEAR);

	if (year < FIRST_YEAR || year > LAST_YEAR || month < 1 || month > 12)
		return 0;
	days += 365 * (year - FIRST_YEAR) + (year - FIRST_YEAR + 1) / 4;
	while (--month != 0)
		days += days_in(year, month);
	return days * DAY_SECONDS + seconds;
}

void set_calendar(time_t time)
{
	uint days = time / DAY_SECONDS, seconds = time % DAY_SECONDS, year = FIRST_YEAR, month = 1;

	set(FORMAT, BINARY_24_HOURS | FROZEN);
	set(WEEKDAY, (days + FIRST_WEEKDAY) % 7 + 1);
	while (days >= days_in(year, month)) {
		days -= days_in(year, month);
		year += month / 12;
		month = month % 12 + 1;
	}
	set(CENTURY, year / 100);
	set(YEAR, year % 100);
	set(MONTH, month);
	set(DAY, days + 1);
	set(HOUR, seconds / 3600);
	set(MINUTE, seconds / 60 % 60);
	set(SECOND, seconds % 60);
	set(FORMAT, BINARY_24_HOURS);
}
