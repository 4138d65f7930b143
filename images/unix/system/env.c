/* env: run a command in a changed environment, or print the environment. */
#include "command.h"
#include "run.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void unset(const char *name)
{
	size_t length = strlen(name);
	char **from, **to = environ;

	for (from = environ; *from != NULL; from++)
		if (strncmp(*from, name, length) != 0 || (*from)[length] != '=')
			*to++ = *from;
	*to = NULL;
}

int main(int argc, char **argv)
{
	int option, ending = '\n';
	char **variable;

	start_command("env", argv, "[-0i] [-u name] [name=value...] [command...]");
	failure_status = 125;
	while ((option = next_option("+0iu:", "null=0 ignore-environment=i unset=u")) != 0) {
		if (option == 'u')
			unset(option_value);
		else if (option == 'i')
			*environ = NULL;
		else
			ending = '\0';
	}
	if (*operands != NULL && strcmp(*operands, "-") == 0) {
		*environ = NULL;
		operands++;
	}
	for (; *operands != NULL && strchr(*operands, '=') != NULL; operands++)
		if (putenv(*operands) != 0)
			die_about(*operands);
	if (*operands != NULL)
		become(operands);
	for (variable = environ; *variable != NULL; variable++) {
		fputs(*variable, stdout);
		putchar(ending);
	}
	return finish();
}
