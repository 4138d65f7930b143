// Changes files for ever, and says which of them must survive if the power fails: +N once file N
// has been synced, and -N before it is touched again.
//
// File N is named fN, in whichever directory. Its word I is N << 20 | I, and its size follows from N.
// /work/latest is always replaced by renaming, so it must be a whole file at any moment.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILES 24
#define DIRECTORIES 4

static struct file {
	int number; // 0 if there is none
	int directory, is_promised;
} files[FILES];

static int last_number;
static int is_moved[DIRECTORIES]; // from /work into /work/attic

static char *directory_path(int directory)
{
	static char paths[2][30];
	static int turn;

	sprintf(paths[turn ^= 1], "/work/%sd%d", is_moved[directory] ? "attic/" : "", directory);
	return paths[turn];
}

static char *path_of(struct file *file)
{
	static char paths[2][40];
	static int turn;

	sprintf(paths[turn ^= 1], "%s/f%d", directory_path(file->directory), file->number);
	return paths[turn];
}

static void must(int succeeded)
{
	if (!succeeded) {
		perror("writer");
		exit(1);
	}
}

// A few reach the double indirect block.
static int words_in(int number) { return number % 61 == 0 ? 70000 : 1 + number * 397 % 3000; }

static void fill(const char *path, int number)
{
	int fd = creat(path, 0644), words[700], size = words_in(number);

	for (int done = 0, count; done < size; done += count) {
		for (count = 0; count < 700 && done + count < size; count++)
			words[count] = number << 20 | (done + count);
		must(write(fd, words, 4 * count) == 4 * count);
	}
	close(fd);
}

static void withdraw(struct file *file)
{
	if (file->is_promised)
		fprintf(stderr, "-%d\n", file->number);
	file->is_promised = 0;
}

static void remove_file(struct file *file)
{
	withdraw(file);
	must(unlink(path_of(file)) == 0);
	file->number = 0;
}

static void change(struct file *file)
{
	struct file old = *file;

	switch (rand() % 5) {
	case 0:
	case 1:
		remove_file(file);
		break;
	case 2:
		withdraw(file);
		fill(path_of(file), file->number);
		break;
	case 3:
		file->directory = rand() % DIRECTORIES;
		must(rename(path_of(&old), path_of(file)) == 0);
		break;
	case 4:
		file->directory = (file->directory + 1) % DIRECTORIES;
		must(link(path_of(&old), path_of(file)) == 0 && unlink(path_of(&old)) == 0);
	}
}

static void change_directory(int directory)
{
	char *old = directory_path(directory);

	if (rand() % 2 == 0) {
		is_moved[directory] ^= 1;
		must(rename(old, directory_path(directory)) == 0);
		return;
	}
	for (struct file *file = files; file < files + FILES; file++)
		if (file->number != 0 && file->directory == directory)
			remove_file(file);
	must(rmdir(directory_path(directory)) == 0 && mkdir(directory_path(directory), 0755) == 0);
}

static void promise(void)
{
	sync();
	for (struct file *file = files; file < files + FILES; file++)
		if (file->number != 0 && !file->is_promised) {
			fprintf(stderr, "+%d\n", file->number);
			file->is_promised = 1;
		}
}

int main(void)
{
	must(mkdir("/work", 0755) == 0 && mkdir("/work/attic", 0755) == 0);
	for (int i = 0; i < DIRECTORIES; i++)
		must(mkdir(directory_path(i), 0755) == 0);
	fill("/work/latest", ++last_number);
	promise();
	fputs("started\n", stderr);
	for (;;) {
		struct file *file = &files[rand() % FILES];
		int choice = rand() % 12;

		if (choice < 2) {
			promise();
		} else if (choice == 2) {
			change_directory(rand() % DIRECTORIES);
		} else if (choice == 3) {
			fill("/work/next", ++last_number);
			must(rename("/work/next", "/work/latest") == 0);
		} else if (file->number != 0) {
			change(file);
		} else {
			*file = (struct file){++last_number, rand() % DIRECTORIES};
			fill(path_of(file), file->number);
		}
	}
}
