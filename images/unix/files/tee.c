/* tee: copy the standard input to the standard output and to files. */
#include "command.h"
#include "files.h"
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static struct output {
	const char *name;
	int fd;
} *outputs;
static int output_count;

static void add_output(const char *name, int fd)
{
	if (fd < 0) {
		complain_about(name);
		return;
	}
	outputs[output_count].name = name;
	outputs[output_count++].fd = fd;
}

/* An output that fails is dropped, and the others go on. */
static void distribute(const char *data, size_t length)
{
	int i, kept = 0;

	for (i = 0; i < output_count; i++)
		if (write_all(outputs[i].fd, data, length) || complain_about(outputs[i].name))
			outputs[kept++] = outputs[i];
	output_count = kept;
}

int main(int argc, char **argv)
{
	static char buffer[TRANSFER_SIZE];
	int option, manner = O_TRUNC;
	ssize_t count = 0;

	start_command("tee", argv, "[-ai] [file...]");
	while ((option = next_option("ai", "append=a ignore-interrupts=i")) != 0) {
		if (option == 'a')
			manner = O_APPEND;
		else
			signal(SIGINT, SIG_IGN);
	}
	outputs = allocate((operand_count + 1) * sizeof *outputs);
	add_output("write error", 1);
	for (; *operands != NULL; operands++)
		add_output(*operands, open(*operands, O_WRONLY | O_CREAT | manner, 0666));
	while (output_count > 0 && (count = read(0, buffer, sizeof buffer)) > 0)
		distribute(buffer, count);
	if (count < 0)
		complain_about("read error");
	return finish();
}
