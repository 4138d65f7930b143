/* make: keep files up to date. */
#include "make.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const built_in_macros[] = {
	"SHELL = /bin/sh", "AR = ar", "ARFLAGS = rv", "AS = as", "CC = cc", "LEX = lex", "RM = rm -f", "YACC = yacc", NULL,
};

static const char *const built_in_rules[] = {
	".SUFFIXES: .o .c .y .l .s .sh",
	".c:", "\t$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< $(LDLIBS)",
	".sh:", "\tcp $< $@", "\tchmod a+x $@",
	".c.o:", "\t$(CC) $(CFLAGS) $(CPPFLAGS) -c -o $@ $<",
	".s.o:", "\t$(AS) $(ASFLAGS) -o $@ $<",
	".y.c:", "\t$(YACC) $(YFLAGS) $<", "\tmv y.tab.c $@",
	".l.c:", "\t$(LEX) $(LFLAGS) $<", "\tmv lex.yy.c $@",
	NULL,
};

static const struct {
	char letter;
	int *flag;
} letters[] = {
	{'B', &flags.always}, {'e', &flags.environment_wins}, {'i', &flags.ignores_errors}, {'k', &flags.keeps_going},
	{'n', &flags.pretends}, {'q', &flags.questions}, {'r', &flags.has_no_rules}, {'s', &flags.is_silent},
	{'t', &flags.touches},
};

static struct string passed_macros; /* for MAKEFLAGS, with blanks and backslashes escaped */

static void set_flag(int letter)
{
	int i;

	for (i = 0; i < COUNT(letters); i++)
		if (letters[i].letter == letter)
			*letters[i].flag = 1;
}

static int take_macro(char *argument)
{
	const char *p;

	if (strchr(argument, '=') == NULL)
		return 0;
	for (string_add_char(&passed_macros, ' '), p = argument; *p != '\0'; string_add_char(&passed_macros, *p++))
		if (strchr(" \t\\", *p) != NULL)
			string_add_char(&passed_macros, '\\');
	return parse_definition(argument, COMMAND_LINE) != NULL;
}

static void inherit_flags(const char *p)
{
	struct string word = {0};
	const char *letter;

	while (p != NULL && *(p += strspn(p, " ")) != '\0') {
		for (string_cut(&word, 0); *p != '\0' && *p != ' '; string_add_char(&word, *p++))
			p += *p == '\\' && p[1] != '\0';
		if (strncmp(word.text, "--", 2) != 0 && !take_macro(word.text))
			for (letter = word.text; *letter != '\0'; letter++)
				set_flag(*letter);
	}
}

static void pass_flags_on(void)
{
	struct string text = {0};
	int i;

	for (string_add(&text, "MAKEFLAGS="), i = 0; i < COUNT(letters); i++)
		if (*letters[i].flag)
			string_add_char(&text, letters[i].letter);
	string_add(&text, passed_macros.text == NULL ? "" : passed_macros.text);
	putenv(text.text);
}

static void import_environment(void)
{
	char **setting;

	for (setting = environ; *setting != NULL; setting++) {
		size_t length = strcspn(*setting, "=");
		char *name = copy_bytes(*setting, length);

		if ((*setting)[length] == '=' && strcmp(name, "SHELL") != 0)
			define(name, '=', *setting + length + 1, flags.environment_wins ? STRONG_ENVIRONMENT : ENVIRONMENT);
		free(name);
	}
}

int main(int argc, char **argv)
{
	static struct list makefiles, goals;
	static char directory[FILENAME_MAX];
	int option;
	size_t i;

	failure_status = 2;
	start_command("make", argv, "[-BSeiknqrst] [-C directory] [-f makefile] [macro=value...] [target...]");
	inherit_flags(getenv("MAKEFLAGS"));
	while ((option = next_option("BC:Sef:ij:knqrst\1", "always-make=B directory=C file=f jobs=j keep-going=k dry-run=n "
	                                                   "question=q silent=s touch=t no-print-directory=\1")) != 0) {
		if (option == 'C' && chdir(option_value) < 0)
			die_about(option_value);
		if (option == 'f')
			add_item(&makefiles, option_value);
		flags.keeps_going &= option != 'S';
		set_flag(option);
	}
	for (; *operands != NULL; operands++)
		if (!take_macro(*operands))
			add_item(&goals, target_named(*operands));
	pass_flags_on();
	define("MAKE", '=', **argv == '/' ? *argv : "make", BUILT_IN);
	define("CURDIR", '=', getcwd(directory, sizeof directory) == NULL ? "." : directory, MAKEFILE);
	read_built_in(built_in_macros);
	if (!flags.has_no_rules)
		read_built_in(built_in_rules);
	import_environment();
	for (i = 0; i < makefiles.count; i++)
		read_makefile(makefiles.items[i], 0);
	if (makefiles.count == 0)
		read_makefile(access("makefile", F_OK) == 0 ? "makefile" : "Makefile", access("Makefile", F_OK) < 0);
	finish_rules();
	export_macros();
	if (goals.count == 0 && default_goal == NULL)
		die("no target was named, and no makefile gives one");
	if (goals.count == 0)
		add_item(&goals, default_goal);
	atexit(outlast_targets);
	for (i = 0; i < goals.count; i++)
		build_goal(goals.items[i]);
	return finish();
}
