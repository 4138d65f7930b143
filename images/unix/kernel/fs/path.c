// Following a path, and deciding who may.
#include "fs.h"
#include <limits.h>

#define DOT_DOT ('.' << 8 | '.') // as the first word of a name

int check_access(struct inode *inode, int wanted)
{
	int mode = inode->stored.mode;

	if (is_root())
		return wanted & X_OK && !S_ISDIR(mode) && !(mode & 0111) ? -EACCES : 0;
	if (current->effective.user == inode->stored.user)
		mode >>= 6;
	else if (current->effective.group == inode->stored.group)
		mode >>= 3;
	return (mode & wanted) == wanted ? 0 : -EACCES;
}

static void replace(struct inode **held, struct inode *other)
{
	struct inode *before = *held;

	*held = hold_inode(other);
	release_inode(before);
}

// Finds the place's inode from its directory and name, crossing mounts in both directions.
static int look_up(struct place *place)
{
	struct filesystem *fs = place->directory->fs;

	TRY(check_access(place->directory, X_OK));
	if (place->directory->stored.links == 0)
		return -ENOENT;
	if (place->name.words[0] == DOT_DOT && place->directory == fs->root && fs->covered != NULL)
		replace(&place->directory, fs->covered);
	int number = search_directory(place);
	if (number <= 0)
		return number;
	TRY(get_inode(place->directory->fs, number, &place->inode));
	if (place->inode->mounted != NULL && place->inode != place->directory)
		replace(&place->inode, place->inode->mounted->root);
	return 0;
}

static const char *skip_slashes(const char *path)
{
	while (*path == '/')
		path++;
	return path;
}

static int walk(const char *path, struct place *place)
{
	// The root is its own ".".
	if (*(path = skip_slashes(path)) == '\0')
		path = ".";
	for (;;) {
		char *letter = place->name.text;

		place->name = (union name){.words = {0}};
		while (*path != '/' && *path != '\0') {
			if (letter == place->name.text + NAME_LENGTH)
				return -ENAMETOOLONG;
			*letter++ = *path++;
		}
		TRY(look_up(place));
		place->ends_in_slash = *path == '/';
		if (place->ends_in_slash && place->inode != NULL && !IS_DIRECTORY(place->inode))
			return -ENOTDIR;
		if (*(path = skip_slashes(path)) == '\0')
			return 0;
		if (place->inode == NULL)
			return -ENOENT;
		release_inode(place->directory);
		place->directory = place->inode;
		place->inode = NULL;
	}
}

// If this succeeds, the place must be left.
int walk_path(const char *path, struct place *place)
{
	struct inode *start = *path == '/' ? root_directory : current->directory;

	if (*path == '\0')
		return -ENOENT;
	place->directory = hold_inode(start);
	place->inode = NULL;
	int result = walk(path, place);
	return result < 0 ? leave_place(place, result) : 0;
}

int find_place(user_address path, struct place *place)
{
	char text[PATH_MAX];

	TRY(copy_string_in(text, path, sizeof text));
	return walk_path(text, place);
}

// Returns `result`, so that a call can end with this.
int leave_place(struct place *place, int result)
{
	release_inode(place->directory);
	if (place->inode != NULL)
		release_inode(place->inode);
	return result;
}

int find_inode(user_address path, struct inode **result)
{
	struct place place;

	TRY(find_place(path, &place));
	release_inode(place.directory);
	*result = place.inode;
	return place.inode == NULL ? -ENOENT : 0;
}
