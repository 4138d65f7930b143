#include <basic.h>
#include <command.h>

int main(int argc, char **argv)
{
	command_name = "printf";
	exit_status = printf_command(argv);
	return finish();
}
