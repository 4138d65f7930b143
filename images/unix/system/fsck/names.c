/* Following names from the root, breadth first, and then finding a home for what has none. */
#include "command.h"
#include "fsck.h"
#include "paths.h"
#include <string.h>
#include <time.h>

/* Directories that have a name but have not been read. */
static struct waiting {
	uint32_t inode, parent;
} *queue;
static size_t queue_start, queue_end, queue_capacity;

static struct directory *lost_and_found;

static void give_name(uint32_t inode, uint32_t parent)
{
	struct file *file = &files[inode];

	file->references++;
	if (file->state == LOST_FILE)
		file->state = NAMED_FILE;
	if (file->state != LOST_DIRECTORY)
		return;
	file->state = NAMED_DIRECTORY;
	file->references++;
	files[parent].references += inode != parent;
	queue = make_room(queue, queue_end, &queue_capacity, sizeof *queue);
	queue[queue_end].inode = inode;
	queue[queue_end++].parent = parent;
}

/* Makes a name differ from those that have been indexed. */
static void make_unique(struct directory *directory, char *text, uint32_t inode)
{
	while (find_name(directory, text) != NULL) {
		char suffix[16];

		sprintf(suffix, "#%lu", (unsigned long)inode++);
		if (strlen(text) + strlen(suffix) > NAME_SIZE)
			*text = '\0';
		strcat(text, suffix);
	}
}

/* Says whether it had to be changed. */
static int settle_name(struct directory *directory, struct name *name)
{
	char old[NAME_SIZE + 1], *slash;

	strcpy(old, name->text);
	if (*name->text == '\0')
		strcpy(name->text, "_");
	while ((slash = strchr(name->text, '/')) != NULL)
		*slash = '_';
	make_unique(directory, name->text, name->inode);
	index_name(directory, name);
	return strcmp(old, name->text) != 0;
}

static const char *objection(const struct name *name)
{
	if (is_dots(name->text))
		return "is out of place";
	if (name->inode >= super.inodes || files[name->inode].state == FREE)
		return "names a free inode";
	return files[name->inode].state == NAMED_DIRECTORY ? "is a second name for a directory" : NULL;
}

static void check_entry(struct directory *directory, struct name *name)
{
	const char *reason = objection(name);

	if (reason != NULL) {
		if (problem(directory->inode, "its entry `%s' %s", name->text, reason))
			write_slot(directory->inode, name->slot, "", 0);
		return;
	}
	give_name(name->inode, directory->inode);
	if (settle_name(directory, name) && problem(directory->inode, "a name is impossible or occurs twice: `%s'", name->text))
		write_slot(directory->inode, name->slot, name->text, name->inode);
	/* The dots are about to take its place. */
	if (name->slot < 2 && is_repairing)
		write_slot(directory->inode, directory->next_slot++, name->text, name->inode);
}

static void check_directory(uint32_t inode, uint32_t parent)
{
	static const char *const dots[] = {".", ".."};
	struct directory *directory = read_directory(inode);
	uint32_t found[2] = {0, 0};
	struct name *name;
	int slot;

	for (name = directory->first; name != NULL; name = name->next) {
		if (name->slot < 2 && strcmp(name->text, dots[name->slot]) == 0)
			found[name->slot] = name->inode;
		else
			check_entry(directory, name);
	}
	for (slot = 0; slot < 2; slot++) {
		uint32_t right = slot == 0 ? inode : parent;

		if (found[slot] != right && right != 0 && problem(inode, "its `%s' is missing or wrong", dots[slot]))
			write_slot(inode, slot, dots[slot], right);
	}
	free_directory(directory);
}

static void check_queue(void)
{
	for (; queue_start < queue_end; queue_start++)
		check_directory(queue[queue_start].inode, queue[queue_start].parent);
	queue_start = queue_end = 0;
}

static struct directory *read_and_index(uint32_t inode)
{
	struct directory *directory = read_directory(inode);
	struct name *name;

	for (name = directory->first; name != NULL; name = name->next)
		index_name(directory, name);
	return directory;
}

/* It is private, as what is found may have been. */
static uint32_t make_directory(struct directory *root, const char *text)
{
	struct disk_inode inode;
	uint32_t number = ROOT_INODE;

	while (files[number].state != FREE)
		if (++number == super.inodes)
			die("%s: there is no inode for lost+found; remove a file first", disk.name);
	memset(&inode, 0, sizeof inode);
	inode.mode = S_IFDIR | 0700;
	inode.links = files[number].links = 2;
	inode.modified = inode.changed = time(NULL);
	write_inode(number, &inode);
	write_slot(number, 0, ".", number);
	write_slot(number, 1, "..", ROOT_INODE);
	add_name(root, text, number);
	files[number].state = LOST_DIRECTORY;
	give_name(number, ROOT_INODE);
	return number;
}

static void open_lost_and_found(void)
{
	struct directory *root = read_and_index(ROOT_INODE);
	char text[NAME_SIZE + 1];
	struct name *name;

	strcpy(text, "lost+found");
	while ((name = find_name(root, text)) != NULL && files[name->inode].state != NAMED_DIRECTORY) {
		if (strlen(text) == NAME_SIZE)
			die("%s: files are in the way of lost+found", disk.name);
		strcat(text, "~");
	}
	lost_and_found = read_and_index(name != NULL ? name->inode : make_directory(root, text));
	free_directory(root);
	check_queue();
}

/* Notes what a lost directory names, and says whether that is anything. */
static int note_contents(uint32_t inode)
{
	struct directory *directory = read_directory(inode);
	struct name *name;
	int has_any = 0;

	for (name = directory->first; name != NULL; name = name->next) {
		has_any |= !is_dots(name->text);
		if (!is_dots(name->text) && name->inode < super.inodes)
			files[name->inode].is_in_lost_directory = 1;
	}
	free_directory(directory);
	return has_any;
}

/* Says whether it was freed instead. */
static int adopt(uint32_t inode)
{
	static const struct disk_inode blank;
	char text[NAME_SIZE + 1];

	if (files[inode].links == 0 && (files[inode].state == LOST_FILE || !note_contents(inode))) {
		if (problem(inode, "was removed while it was open"))
			write_inode(inode, &blank);
		files[inode].state = FREE;
		return is_repairing;
	}
	if (problem(inode, "is in no directory")) {
		if (lost_and_found == NULL)
			open_lost_and_found();
		sprintf(text, "#%lu", (unsigned long)inode);
		make_unique(lost_and_found, text, inode);
		add_name(lost_and_found, text, inode);
	}
	give_name(inode, is_repairing ? lost_and_found->inode : 0);
	check_queue();
	return 0;
}

int check_names(void)
{
	int has_freed = 0, round;
	uint32_t inode, last_lost = 0;

	give_name(ROOT_INODE, ROOT_INODE);
	check_queue();
	for (inode = ROOT_INODE; inode < super.inodes; inode++) {
		if (files[inode].state == LOST_DIRECTORY)
			note_contents(inode);
		if (files[inode].state == LOST_DIRECTORY || files[inode].state == LOST_FILE)
			last_lost = inode;
	}
	/* The tops of lost trees go first, so that the trees come back whole. */
	for (round = 0; round < 4; round++)
		for (inode = ROOT_INODE; inode <= last_lost; inode++)
			if (files[inode].is_in_lost_directory == round / 2 &&
			    files[inode].state == (round % 2 == 0 ? LOST_DIRECTORY : LOST_FILE))
				has_freed |= adopt(inode);
	if (lost_and_found != NULL)
		free_directory(lost_and_found);
	lost_and_found = NULL;
	return has_freed;
}
