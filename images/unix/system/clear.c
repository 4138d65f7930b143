/* clear: clear the screen of an ANSI terminal. */
#include "command.h"

int main(int argc, char **argv)
{
	start_command("clear", argv, "");
	next_option("", NULL);
	fputs("\033[H\033[2J", stdout);
	return finish();
}
