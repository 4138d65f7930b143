/* passwd: changes a password. It is set-uid root. */
#include <accounts.h>
#include <command.h>
#include <messages.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static struct passwd *chosen_user(void)
{
	struct passwd *user = *operands != NULL ? getpwnam(*operands) : getpwuid(getuid());

	if (user == NULL)
		die("%s: no such user", *operands != NULL ? *operands : "you");
	if (getuid() != 0 && user->pw_uid != getuid())
		die("only root may change another user's password");
	return user;
}

static const char *ask_for_new_hash(const struct passwd *user)
{
	char password[LONGEST_PASSWORD + 2], again[sizeof password];

	if (getuid() != 0 && !proves_identity("Old password: ", user))
		die("incorrect password");
	if (!ask("New password: ", password, sizeof password, 1) || *password == '\0')
		die("the password is unchanged");
	if (strlen(password) > LONGEST_PASSWORD)
		die("a password may have %d bytes; it is unchanged", LONGEST_PASSWORD);
	if (!ask("Retype new password: ", again, sizeof again, 1) || strcmp(password, again) != 0)
		die("the two differ; the password is unchanged");
	return hash_password(password, (unsigned)(time(NULL) * 40503UL + getpid()) & 0xFFFFU);
}

int main(int argc, char **argv)
{
	const struct passwd *user;
	const char *hash = NULL;
	char *old;
	int option;

	guard_descriptors();
	start_command("passwd", argv, "[-d | -l] [user]");
	while ((option = next_option("dl", "delete=d lock=l")) != 0)
		hash = option == 'd' ? "" : "*";
	if (operand_count > 1)
		usage();
	if (hash != NULL && getuid() != 0)
		die("only root may remove or lock a password");
	user = chosen_user();
	old = copy_string(user->pw_passwd);
	if (hash == NULL)
		hash = ask_for_new_hash(user);
	lock_accounts();
	user = chosen_user();
	if (strcmp(user->pw_passwd, old) != 0)
		die("someone has just changed this password; try again");
	change_password(user->pw_name, hash);
	return finish();
}
