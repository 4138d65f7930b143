/* sed: the stream editor. */
#include "sed.h"
#include <string.h>

static void add_script(const char *text, struct string *script)
{
	string_add(script, text);
	string_add_char(script, '\n');
}

static void add_script_file(const char *name, struct string *script)
{
	FILE *file = open_or_die(name);
	struct string line = {0};
	long count = 0;

	while (read_script_line(file, &line, &count))
		add_script(line.text, script);
	close_input(file, name);
	string_free(&line);
}

/* -i's value is optional, so it is cut off before the options are read. */
static const char *take_suffix(char **argv)
{
	const char *suffix = "";

	for (; *argv != NULL && strcmp(*argv, "--") != 0; argv++) {
		char *letter = **argv == '-' ? *argv + 1 + strspn(*argv + 1, "Enrsu") : "";

		if (*letter == 'i') {
			suffix = copy_string(letter + 1);
			letter[1] = '\0';
		}
	}
	return suffix;
}

int main(int argc, char **argv)
{
	const char *suffix = take_suffix(argv);
	struct string script = {0};
	int is_quiet = 0, flags = 0, option, status;

	start_command("sed", argv, "[-Ens] [-i[suffix]] [-e script] [-f file] [script] [file...]");
	while ((option = next_option("Ee:f:inrsu", "regexp-extended=E expression=e file=f in-place=i quiet=n silent=n separate=s")) != 0) {
		switch (option) {
		case 'E': case 'r': flags = REGEX_EXTENDED; break;
		case 'e': add_script(option_value, &script); break;
		case 'f': string_reserve(&script, 0); add_script_file(option_value, &script); break;
		case 'i': backup_suffix = suffix; are_separate = 1; break;
		case 'n': is_quiet = 1; break;
		case 's': are_separate = 1; break;
		case 'u': setvbuf(stdout, NULL, _IOLBF, BUFSIZ); break;
		}
	}
	if (script.text == NULL) {
		if (operand_count-- == 0)
			usage();
		add_script(*operands++, &script);
	}
	if (operand_count == 0 && backup_suffix != NULL)
		die("-i needs a file");
	if (operand_count == 0)
		operands[operand_count++] = "-";
	main_output.file = stdout;
	status = run_script(parse_script(script.text, flags), is_quiet || strncmp(script.text, "#n\n", 3) == 0);
	close_streams();
	return finish() != 0 ? exit_status : status;
}
