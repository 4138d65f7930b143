// The calls that make, move and remove names.
#include "fs.h"

#define DOT_DOT_OFFSET sizeof(struct entry)

static const union name dot = {"."}, dot_dot = {".."};

static bool is_dots(struct place *place)
{
	return place->name.words[0] == dot.words[0] || place->name.words[0] == dot_dot.words[0];
}

static int check_vacant(struct place *place, bool for_directory)
{
	if (place->inode != NULL)
		return -EEXIST;
	if (place->ends_in_slash && !for_directory)
		return -ENOENT;
	return check_access(place->directory, W_OK);
}

static int check_removable(struct place *place)
{
	struct inode *inode = place->inode;

	if (inode == NULL)
		return -ENOENT;
	TRY(check_access(place->directory, W_OK));
	if (place->directory->stored.mode & S_ISVTX && !is_root() && current->effective.user != inode->stored.user)
		return -EACCES;
	if (inode == inode->fs->root)
		return -EBUSY;
	return is_dots(place) ? -EINVAL : 0;
}

static int add_link(struct inode *inode)
{
	if (inode->stored.links + inode->lost_links >= MOST_LINKS)
		return -EMLINK;
	inode->stored.links++;
	mark_altered(inode);
	return 0;
}

// Makes an entry, which counts as a link before it exists.
static int enter(struct inode *directory, uint offset, const union name *name, struct inode *inode)
{
	TRY(add_link(inode));
	int result = write_entry(directory, offset, name, inode->number);
	if (result < 0)
		drop_link(inode);
	return result;
}

static int enter_new(struct place *place)
{
	struct inode *inode = place->inode;
	bool is_directory = IS_DIRECTORY(inode);

	if (is_directory) {
		TRY(enter(inode, 0, &dot, inode));
		TRY(enter(inode, DOT_DOT_OFFSET, &dot_dot, place->directory));
	}
	int result = write_entry(place->directory, place->offset, &place->name, inode->number);
	if (result < 0 && is_directory)
		drop_link(place->directory);
	return result;
}

// Makes a file of any type, which becomes the place's inode.
int create_at(struct place *place, int mode, dev_t device)
{
	TRY(check_vacant(place, S_ISDIR(mode)));
	make_room_for_removal();
	TRY(new_inode(place->directory->fs, mode & ~current->umask, &place->inode));
	if (IS_DEVICE(place->inode)) {
		place->inode->stored.tree.roots[0] = device;
		store_inode(place->inode);
	}
	int result = enter_new(place);
	while (result < 0 && place->inode->stored.links != 0)
		drop_link(place->inode);
	return result;
}

static int create(user_address path, int mode, dev_t device)
{
	struct place place;

	TRY(find_place(path, &place));
	return leave_place(&place, create_at(&place, mode, device));
}

int sys_mkdir(user_address path, int mode) { return create(path, S_IFDIR | (mode & 07777), 0); }

int sys_mknod(user_address path, int mode, int device)
{
	if (!is_root())
		return -EPERM;
	return S_ISCHR(mode) || S_ISBLK(mode) ? create(path, mode & (S_IFMT | 07777), device) : -EINVAL;
}

// Accounts for an entry that has gone. An empty directory's . and .. go with its last name.
static void lose_name(struct place *place)
{
	drop_link(place->inode);
	if (IS_DIRECTORY(place->inode) && place->inode->stored.links == 1) {
		drop_link(place->inode);
		drop_link(place->directory);
	}
}

static int remove_at(struct place *place, bool directory_wanted)
{
	if (place->inode != NULL && IS_DIRECTORY(place->inode) != directory_wanted)
		return directory_wanted ? -ENOTDIR : -EISDIR;
	TRY(check_removable(place));
	if (directory_wanted)
		TRY(check_empty(place->inode));
	make_room_for_removal();
	TRY(write_entry(place->directory, place->offset, NULL, 0));
	lose_name(place);
	return 0;
}

static int remove_path(user_address path, bool directory_wanted)
{
	struct place place;

	TRY(find_place(path, &place));
	return leave_place(&place, remove_at(&place, directory_wanted));
}

int sys_unlink(user_address path) { return remove_path(path, false); }
int sys_rmdir(user_address path) { return remove_path(path, true); }

// The new name is written at once, so that the old one cannot leave the disk before it arrives.
static int give_name(struct place *to, struct inode *inode)
{
	make_room_for_removal();
	TRY(enter(to->directory, to->offset, &to->name, inode));
	write_changed();
	return 0;
}

static int link_places(struct place *from, struct place *to)
{
	if (IS_DIRECTORY(from->inode) && !is_root())
		return -EPERM;
	TRY(check_vacant(to, false));
	return from->inode->fs != to->directory->fs ? -EXDEV : give_name(to, from->inode);
}

// Fails if `directory` is `ancestor` or lies under it.
static int check_outside(struct inode *directory, struct inode *ancestor)
{
	struct filesystem *fs = directory->fs;
	int number = directory->number;

	for (uint steps = 0; number != ROOT_INODE; steps++) {
		struct place up = {.name = dot_dot};

		if (number == (int)ancestor->number)
			return -EINVAL;
		if (steps == fs->shape.inodes)
			return -EIO;
		TRY(get_inode(fs, number, &up.directory));
		TRY(number = leave_place(&up, search_directory(&up)));
	}
	return 0;
}

static int check_target(struct place *to, bool for_directory)
{
	if (to->inode == NULL)
		return check_vacant(to, for_directory);
	if (IS_DIRECTORY(to->inode) != for_directory)
		return for_directory ? -ENOTDIR : -EISDIR;
	TRY(check_removable(to));
	return for_directory ? check_empty(to->inode) : 0;
}

static int move(struct place *from, struct place *to)
{
	struct inode *inode = from->inode;
	bool changes_parent = IS_DIRECTORY(inode) && from->directory != to->directory;

	TRY(check_removable(from));
	if (inode->fs != to->directory->fs)
		return -EXDEV;
	if (inode == to->inode)
		return 0;
	TRY(check_target(to, IS_DIRECTORY(inode)));
	if (changes_parent) {
		TRY(check_access(inode, W_OK));
		TRY(check_outside(to->directory, inode));
		if (to->directory->stored.links + to->directory->lost_links >= MOST_LINKS)
			return -EMLINK;
	}
	TRY(give_name(to, inode));
	if (to->inode != NULL)
		lose_name(to);
	if (changes_parent) {
		TRY(enter(inode, DOT_DOT_OFFSET, &dot_dot, to->directory));
		drop_link(from->directory);
	}
	TRY(write_entry(from->directory, from->offset, NULL, 0));
	drop_link(inode);
	return 0;
}

static int move_file(struct place *from, struct place *to)
{
	return IS_DIRECTORY(from->inode) ? -EISDIR : move(from, to);
}

static int with_both(user_address old, user_address new, int (*action)(struct place *, struct place *))
{
	struct place from, to;

	TRY(find_place(old, &from));
	int result = from.inode == NULL ? -ENOENT : find_place(new, &to);
	return leave_place(&from, result < 0 ? result : leave_place(&to, action(&from, &to)));
}

int sys_link(user_address old, user_address new) { return with_both(old, new, link_places); }
int sys_rename(user_address old, user_address new) { return with_both(old, new, move_file); }
int sys_movedir(user_address old, user_address new) { return with_both(old, new, move); }
