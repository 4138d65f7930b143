/* It is also installed as `[`. */
#include <basic.h>
#include <command.h>

int main(int argc, char **argv)
{
	command_name = "test";
	return test_command(argv);
}
