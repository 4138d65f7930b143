// Pipes.
#include "file.h"

#define PIPE_SIZE 1024U
// One end of each may have been closed.
#define PIPES OPEN_FILES

struct pipe {
	bool has_reader, has_writer;
	uint taken, added; // bytes, ever
	struct queue readers, writers;
};

static struct pipe pipes[PIPES];
static uchar (*contents)[PIPE_SIZE];

#define HELD(pipe) ((pipe)->added - (pipe)->taken)
#define ROOM(pipe) (PIPE_SIZE - HELD(pipe))

void start_pipes(void) { contents = carve(PIPES * PIPE_SIZE); }

static bool is_ready(struct file *file, bool writing)
{
	struct pipe *pipe = file->pipe;

	return writing ? ROOM(pipe) != 0 || !pipe->has_reader : HELD(pipe) != 0 || !pipe->has_writer;
}

static int read_pipe(struct file *file, struct io *io)
{
	struct pipe *pipe = file->pipe;

	while (!is_ready(file, false))
		TRY(wait_on(file, &pipe->readers));
	while (io->left != 0 && HELD(pipe) != 0) {
		uint at = pipe->taken % PIPE_SIZE, part = MIN(MIN(io->left, HELD(pipe)), PIPE_SIZE - at);

		io_deliver(io, contents[pipe - pipes] + at, part);
		pipe->taken += part;
	}
	// Starting afresh keeps the next copies aligned, and so quick.
	if (HELD(pipe) == 0)
		pipe->taken = pipe->added = 0;
	announce(&pipe->writers);
	return 0;
}

// A write that fits the pipe is never interleaved with another.
static int write_pipe(struct file *file, struct io *io)
{
	struct pipe *pipe = file->pipe;
	bool whole = io->left <= PIPE_SIZE;

	while (io->left != 0) {
		if (!pipe->has_reader) {
			send_signal(current, SIGPIPE);
			return -EPIPE;
		}
		if (ROOM(pipe) < (whole ? io->left : 1)) {
			TRY(wait_on(file, &pipe->writers));
			continue;
		}
		uint at = pipe->added % PIPE_SIZE, part = MIN(MIN(io->left, ROOM(pipe)), PIPE_SIZE - at);
		io_fetch(io, contents[pipe - pipes] + at, part);
		pipe->added += part;
		announce(&pipe->readers);
	}
	return 0;
}

static void close_end(struct file *file)
{
	if (IS_WRITABLE(file)) {
		file->pipe->has_writer = false;
		announce(&file->pipe->readers);
	} else {
		file->pipe->has_reader = false;
		announce(&file->pipe->writers);
	}
}

static const struct file_kind pipe_end = {read_pipe, write_pipe, .is_ready = is_ready, .close = close_end};

int sys_pipe(user_address result)
{
	struct pipe *pipe = pipes;
	int ends[2];

	TRY(check_range(&current->space, result, sizeof ends, true));
	TRY(ends[0] = new_descriptor(O_RDONLY));
	if ((ends[1] = new_descriptor(O_WRONLY)) < 0) {
		close_descriptor(ends[0]);
		return ends[1];
	}
	while (pipe->has_reader || pipe->has_writer)
		pipe++;
	*pipe = (struct pipe){.has_reader = true, .has_writer = true};
	for (int i = 0; i < 2; i++) {
		file_of(ends[i])->kind = &pipe_end;
		file_of(ends[i])->pipe = pipe;
	}
	return copy_out(result, ends, sizeof ends);
}
