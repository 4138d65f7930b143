/* The shell's options, from its command line or from `set`. */
#include "shell.h"
#include <string.h>

char settings[SETTINGS];

/* In the order of enum setting. A blank is no letter. */
static const char letters[] = "efIinsxvECau cl";
static const char *const names[] = {
	"errexit", "noglob", "ignoreeof", "interactive", "noexec", "stdin", "xtrace",
	"verbose", "emacs", "noclobber", "allexport", "nounset", "pipefail",
};

char *setting_letters(void)
{
	static char chosen[SETTINGS];
	char *next = chosen;
	int i;

	for (i = PIPEFAIL - 1; i >= 0; i--)
		if (settings[i])
			*next++ = letters[i];
	*next = '\0';
	return chosen;
}

static void list_settings(int is_for_people)
{
	int i;

	for (i = 0; i < COUNT(names); i++)
		if (is_for_people)
			printf("%-16s%s\n", names[i], settings[i] ? "on" : "off");
		else
			printf("set %co %s\n", settings[i] ? '-' : '+', names[i]);
}

static int setting_named(const char *name)
{
	int i;

	for (i = 0; i < COUNT(names); i++)
		if (strcmp(names[i], name) == 0)
			return i;
	fail("illegal option -o %s", name);
	return 0;
}

char **apply_settings(char **arguments, int is_startup)
{
	const char *at, *found;

	while ((at = *arguments) != NULL && (*at == '-' || *at == '+')) {
		int is_on = *at++ == '-';

		arguments++;
		if (is_on && (*at == '\0' || strcmp(at, "-") == 0)) {
			if (!is_startup && *at == '\0')
				settings[XTRACE] = settings[VERBOSE] = 0;
			else if (!is_startup && *arguments == NULL)
				set_parameters(arguments);
			break;
		}
		for (; *at != '\0'; at++) {
			found = strchr(letters, *at);
			if (*at == 'o' && *arguments == NULL)
				list_settings(is_on);
			else if (*at == 'o')
				settings[setting_named(*arguments++)] = is_on;
			else if (found != NULL && *at != ' ' && (is_startup || found - letters < PIPEFAIL))
				settings[found - letters] = is_on;
			else if (*at != 'h')
				fail("illegal option -%c", *at);
		}
	}
	return arguments;
}
