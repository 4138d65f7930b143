/* su: a shell as another user. It is set-uid root. */
#include <accounts.h>
#include <command.h>
#include <messages.h>
#include <string.h>
#include <unistd.h>

/* What was chosen by one user must not steer another's shell. */
static void adapt_environment(const struct passwd *user)
{
	static const char *const dropped[] = { "ENV=", "HISTFILE=", "PS1=", "PS2=", "PS4=", "CDPATH=" };
	char **from, **to = environ;
	int i;

	for (from = environ; *from != NULL; from++) {
		for (i = 0; i < COUNT(dropped) && strncmp(*from, dropped[i], strlen(dropped[i])) != 0;)
			i++;
		if (i == COUNT(dropped))
			*to++ = *from;
	}
	*to = NULL;
	define_variable("PATH", USER_PATH);
	define_variable("HOME", user->pw_dir);
	define_variable("USER", user->pw_name);
	define_variable("LOGNAME", user->pw_name);
}

int main(int argc, char **argv)
{
	char **arguments = allocate((argc + 3) * sizeof *arguments), **next = arguments + 1;
	const char *name = "root";
	const struct passwd *user;
	int option, is_login = 0;

	guard_descriptors();
	start_command("su", argv, "[-] [-c command] [user [argument...]]");
	while ((option = next_option("lc:", "login=l command=c")) != 0) {
		is_login |= option == 'l';
		if (option == 'c') {
			arguments[1] = "-c";
			arguments[2] = option_value;
			next = arguments + 3;
		}
	}
	if (*operands != NULL && strcmp(*operands, "-") == 0) {
		is_login = 1;
		operands++;
	}
	if (*operands != NULL)
		name = *operands++;
	while (*operands != NULL)
		*next++ = *operands++;
	if ((user = getpwnam(name)) == NULL)
		die("%s: no such user", name);
	if (getuid() != 0 && !proves_identity("Password: ", user))
		die("incorrect password");
	become_user(user);
	if (is_login)
		prepare_login(user);
	else
		adapt_environment(user);
	become_shell(user, is_login, arguments);
	return 1;
}
