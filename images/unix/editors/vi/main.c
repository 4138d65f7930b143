/* vi: the screen editor. */
#include "vi.h"
#include <stdlib.h>
#include <string.h>

static void run_startup_file(void)
{
	static struct string line;
	long count = 0;
	FILE *file;

	if (getenv("EXINIT") != NULL) {
		run_ex(getenv("EXINIT"));
		return;
	}
	if (getenv("HOME") == NULL)
		return;
	string_add(&line, getenv("HOME"));
	string_add(&line, "/.exrc");
	if ((file = fopen(line.text, "r")) == NULL)
		return;
	while (read_script_line(file, &line, &count))
		run_ex(line.text);
	fclose(file);
}

/* Runs before the rescue of unsaved text, which must include a line being typed. */
static void tidy_up(void)
{
	leave_screen();
	if (setjmp(edit_recovery) == 0)
		commit_draft();
}

static void recover(void)
{
	end_global();
	drop_queued_keys();
	set_prompt(NULL);
	set_message("%s", edit_error);
	putchar('\a');
	commit_draft();
}

int main(int argc, char **argv)
{
	static const char *first_command;
	static int stage;
	int option;

	start_command("vi", argv, "[-R] [-c command | +command] [file...]");
	while ((option = next_option("Rc:", NULL)) != 0)
		if (option == 'R')
			options.readonly = 1;
		else
			first_command = option_value;
	if (operand_count > 0 && **operands == '+') {
		first_command = operands[0][1] == '\0' ? "$" : *operands + 1;
		operands++;
		operand_count--;
	}
	is_ex = 1;
	start_editing("vi.hup");
	start_screen();
	atexit(tidy_up);
	if (setjmp(edit_recovery) != 0)
		recover();
	for (;;) {
		stage += stage < 4;
		if (stage == 1)
			run_startup_file();
		else if (stage == 2 && operand_count > 0)
			edit_argument(0, 1);
		else if (stage == 3 && first_command != NULL)
			run_ex(first_command);
		else if (stage == 4)
			run_normal_command();
	}
}
