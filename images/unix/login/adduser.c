/* adduser: makes an account and its home directory. */
#include <accounts.h>
#include <command.h>
#include <errno.h>
#include <owners.h>
#include <paths.h>
#include <string.h>
#include <unistd.h>

#define FIRST_UID 100
#define LAST_UID 32767
#define LONGEST_LINE 220 /* which leaves getpwent room for a hash */
#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz_"

static void check_name(const char *name)
{
	if (*name == '\0' || strlen(name) > LONGEST_USER || strchr(SMALL_LETTERS, *name) == NULL ||
	    name[strspn(name, SMALL_LETTERS "0123456789-")] != '\0')
		die("%s: a name is a small letter and up to %d more, or digits, _ or -", name, LONGEST_USER - 1);
	if (getpwnam(name) != NULL)
		die("%s: there is already such a user", name);
}

static const char *field(const char *text, int is_path)
{
	if (strpbrk(text, ":\r\n") != NULL)
		die("%s: a colon or a line break cannot go in %s", text, PASSWORD_FILE);
	if (is_path && *text != '/')
		die("%s: must start with /", text);
	return text;
}

/* Above all the others, so that it owns nothing that a departed user left. */
static long unused_uid(void)
{
	const struct passwd *user;
	long uid = FIRST_UID;

	for (setpwent(); (user = getpwent()) != NULL;)
		if (user->pw_uid >= uid && user->pw_uid < LAST_UID)
			uid = user->pw_uid + 1;
	endpwent();
	return uid;
}

/* A directory that is there may be anything, such as /usr/bin, so it is never given away. */
static void make_home(const char *home, int uid, int gid, int was_named)
{
	if (mkdir(home, 0755) == 0) {
		if (chown(home, uid, gid) < 0 || chmod(home, 0755) < 0)
			die_about(home);
	} else if (errno != EEXIST) {
		die_about(home);
	} else if (!was_named) {
		die("%s: exists already; name the home with -d", home);
	}
}

int main(int argc, char **argv)
{
	const char *name, *group = "staff", *comment = "", *home = NULL, *shell = STANDARD_SHELL, *place;
	char line[LONGEST_LINE];
	long uid = -1, gid;
	int option;

	start_command("adduser", argv, "[-u uid] [-g group] [-c comment] [-d home] [-s shell] name");
	while ((option = next_option("u:g:c:d:s:", "uid=u gid=g comment=c home=d shell=s")) != 0)
		if (option == 'u')
			uid = number_or_die(option_value, 1L, (long)LAST_UID);
		else if (option == 'g')
			group = option_value;
		else if (option == 'c')
			comment = field(option_value, 0);
		else if (option == 'd')
			home = field(option_value, 1);
		else
			shell = field(option_value, 1);
	if (operand_count != 1)
		usage();
	if (geteuid() != 0)
		die("only root may add a user");
	if ((gid = group_id(group)) < 0 || gid > LAST_UID)
		die("%s: no such group", group);
	lock_accounts();
	check_name(name = *operands);
	if (uid < 0)
		uid = unused_uid();
	if (getpwuid((int)uid) != NULL)
		die("%ld: another user has that number", uid);
	place = home != NULL ? home : join_path("/usr", name);
	if (snprintf(line, sizeof line, "%s:*:%ld:%ld:%s:%s:%s", name, uid, gid, comment, place, shell) >= LONGEST_LINE)
		die("the comment, the home and the shell are too long together");
	make_home(place, (int)uid, (int)gid, home != NULL);
	add_line_to(PASSWORD_FILE, line);
	printf("Added %s (uid %ld, home %s). To allow logins, run: passwd %s\n", name, uid, place, name);
	return finish();
}
