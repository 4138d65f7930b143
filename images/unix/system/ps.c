/* ps: list processes. */
#include "command.h"
#include "messages.h"
#include "owners.h"
#include <stdlib.h>
#include <string.h>
#include <sys/pinfo.h>
#include <time.h>
#include <unistd.h>

enum field { USER, UID, PID, PPID, STATE, SIZE, TERMINAL, TIME, COMMAND, FIELD_COUNT };

static const struct {
	const char *names; /* each between commas */
	const char *title;
	int width; /* negative if it is aligned left */
} fields[FIELD_COUNT] = {
	{",user,ruser,", "USER", -8}, {",uid,", "UID", 5}, {",pid,", "PID", 5}, {",ppid,", "PPID", 5},
	{",s,stat,state,", "S", -1}, {",vsz,sz,size,", "KB", 5}, {",tty,tt,", "TTY", -6}, {",time,", "TIME", 8},
	{",comm,cmd,args,command,", "CMD", -15},
};

static struct column {
	enum field field;
	const char *title;
} *columns;
static size_t column_count, column_capacity;

static struct pinfo table[NPROC];
static char is_chosen[NPROC];
static int count;

static const char *text_of(enum field field, const struct pinfo *process)
{
	static char text[40];
	long seconds = process->pi_ticks / CLOCKS_PER_SEC;

	switch (field) {
	case USER: return user_name(process->pi_uid);
	case UID: sprintf(text, "%u", (unsigned)process->pi_uid); break;
	case PID: sprintf(text, "%d", (int)process->pi_pid); break;
	case PPID: sprintf(text, "%d", (int)process->pi_ppid); break;
	case STATE: sprintf(text, "%c", "-ISRRZT"[process->pi_state]); break;
	case SIZE: sprintf(text, "%ld", ((long)process->pi_size + 1023) / 1024); break;
	case TERMINAL: return process->pi_tty < 0 ? "?" : ttylabel(process->pi_tty);
	case TIME: sprintf(text, "%02ld:%02ld:%02ld", seconds / 3600, seconds / 60 % 60, seconds % 60); break;
	default: sprintf(text, "%.16s%s", process->pi_name, process->pi_state == P_ZOMBIE ? " <defunct>" : "");
	}
	return text;
}

/* With NULL, the titles. */
static void show_row(const struct pinfo *process)
{
	struct string line = {0};
	size_t i;

	for (i = 0; i < column_count; i++) {
		const char *text = process == NULL ? columns[i].title : text_of(columns[i].field, process);
		int width = fields[columns[i].field].width, padding = abs(width) - (int)strlen(text);

		for (; width > 0 && padding > 0; padding--)
			string_add_char(&line, ' ');
		string_add(&line, text);
		for (; i + 1 < column_count && padding > 0; padding--)
			string_add_char(&line, ' ');
		string_add_char(&line, i + 1 < column_count ? ' ' : '\n');
	}
	if (line.text[strspn(line.text, " ")] != '\n')
		put_visibly(line.text, line.length, stdout);
	string_free(&line);
}

static void add_columns(const char *list)
{
	char *name, key[16];
	int field;

	for (name = strtok(copy_string(list), ", "); name != NULL; name = strtok(NULL, ", ")) {
		char *title = strchr(name, '=');

		if (title != NULL)
			*title++ = '\0';
		sprintf(key, ",%.12s,", name);
		for (field = 0; strstr(fields[field].names, key) == NULL;)
			if (++field == FIELD_COUNT)
				die("%s: unknown column", name);
		columns = make_room(columns, column_count, &column_capacity, sizeof *columns);
		columns[column_count].field = field;
		columns[column_count++].title = title != NULL ? title : fields[field].title;
	}
}

static void choose_by(enum field field, char *list)
{
	char *item;
	int i;

	for (item = strtok(list, ", "); item != NULL; item = strtok(NULL, ", ")) {
		if (field == USER && user_id(item) < 0)
			die("%s: no such user", item);
		for (i = 0; i < count; i++)
			is_chosen[i] |= field == USER ? (unsigned)table[i].pi_uid == user_id(item) : strcmp(text_of(field, &table[i]), item) == 0;
	}
}

/* Those of this user on this terminal; with `all_users` on any terminal; with `all_terminals` on none too. */
static void choose_broadly(int all_users, int all_terminals)
{
	int i, own_tty = -1;

	for (i = 0; i < count; i++)
		if (table[i].pi_pid == getpid())
			own_tty = table[i].pi_tty;
	for (i = 0; i < count; i++)
		is_chosen[i] |= (all_users || table[i].pi_uid == getuid()) &&
				(all_terminals || (all_users ? table[i].pi_tty >= 0 : table[i].pi_tty == own_tty));
}

static int compare_pids(const void *a, const void *b)
{
	return ((const struct pinfo *)a)->pi_pid - ((const struct pinfo *)b)->pi_pid;
}

static void read_table(void)
{
	int slot;

	for (slot = 0; slot < NPROC; slot++)
		count += pinfo(slot, &table[count]) == 0 && table[count].pi_pid != 0;
	qsort(table, count, sizeof *table, compare_pids);
}

static const char *layout = "pid,tty,time,cmd";
static int all_users, all_terminals, has_list;

static void take_letter(int letter)
{
	all_users |= letter == 'a' || letter == 'A' || letter == 'e';
	all_terminals |= letter == 'x' || letter == 'A' || letter == 'e';
	if (letter == 'f')
		layout = "user,pid,ppid,tty,time,cmd";
	if (letter == 'l')
		layout = "s,uid,pid,ppid,sz,tty,time,cmd";
	if (letter == 'u')
		layout = "user,pid,sz,tty,s,time,cmd";
}

int main(int argc, char **argv)
{
	int option, i, has_any = 0;

	start_command("ps", argv, "[-Aaeflx] [-o columns] [-p pids] [-t ttys] [-u users] | [alux] [pid...]");
	read_table();
	if (argc > 1 && strcmp(argv[1], "-aux") == 0)
		argv[1]++;
	while ((option = next_option("Aaeflo:p:t:u:U:wx", "pid=p user=u")) != 0) {
		if (option == 'o') {
			add_columns(option_value);
		} else if (strchr("ptuU", option) != NULL) {
			choose_by(option == 'p' ? PID : option == 't' ? TERMINAL : USER, option_value);
			has_list = 1;
		} else {
			take_letter(option);
		}
	}
	for (; *operands != NULL; operands++) {
		char *word = *operands;

		if (word[strspn(word, "0123456789,")] == '\0') {
			choose_by(PID, word);
			has_list = 1;
		} else if (word[strspn(word, "aluwx")] != '\0') {
			usage();
		}
		while (*word != '\0')
			take_letter(*word++);
	}
	if (!has_list || all_users || all_terminals)
		choose_broadly(all_users, all_terminals);
	if (column_count == 0)
		add_columns(layout);
	show_row(NULL);
	for (i = 0; i < count; i++)
		if (is_chosen[i]) {
			show_row(&table[i]);
			has_any = 1;
		}
	return finish() || !has_any;
}
