/* sync: write everything out to the disks. */
#include "command.h"
#include <unistd.h>

int main(int argc, char **argv)
{
	start_command("sync", argv, "");
	next_option("", NULL);
	sync();
	return 0;
}
