// Starting the system, and stopping it.
#include "io/file.h"
#include "io/tty.h"
#include <stdarg.h>
#include <sys/reboot.h>

#define PANIC_STATUS 255

bool power_button_pressed;

void main(uint first_free)
{
	find_memory(first_free);
	start_spaces();
	start_cache();
	start_pipes();
	start_uarts();
	start_paging();
	print("memory: %d MiB of RAM\n", ram_bytes >> 20);
	start_clock();
	enable_lines(USUAL_LINES);
	if (mount_root() < 0)
		panic("the boot card has no filesystem");
	start_init();
}

void shut_down(int how)
{
	if (!(how & RB_NOSYNC))
		close_filesystems();
	stop_uarts();
	stop_clock();
	if (how & RB_RESTART)
		restart();
	halt(how & 0xFF);
}

int sys_reboot(int how)
{
	if (is_root())
		shut_down(how);
	return -EPERM;
}

// What is in memory can no longer be trusted, so none of it is written.
void panic(const char *why)
{
	print("panic: %s\n", why);
	halt(PANIC_STATUS);
}

static void print_number(uint number, uint base)
{
	if (number >= base)
		print_number(number / base, base);
	put_on_console("0123456789abcdef"[number % base]);
}

// Knows %d, %x and %s.
void print(const char *format, ...)
{
	va_list rest;

	va_start(rest, format);
	for (; *format != '\0'; format++) {
		if (*format != '%')
			put_on_console(*format);
		else if (*++format != 's')
			print_number(va_arg(rest, uint), *format == 'x' ? 16 : 10);
		else
			for (const char *s = va_arg(rest, char *); *s != '\0'; s++)
				put_on_console(*s);
	}
	va_end(rest);
}
