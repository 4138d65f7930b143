#include <basic.h>
#include <command.h>

int main(int argc, char **argv)
{
	command_name = "echo";
	echo_command(argv);
	return finish();
}
