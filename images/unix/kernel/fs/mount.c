// Mounted filesystems.
#include "fs.h"
#include <ustat.h>

#define MOUNTS 4
#define SUPER_MAGIC 0x50333246
#define BOOT_MAGIC 0x42323350
#define USUAL_ROOT_SECTOR 2048

enum { ATA_MAJOR, RAM_MAJOR };

struct boot_header {
	uint magic, sectors, load_address, entry, root_sector;
};

struct inode *root_directory;

static struct filesystem mounts[MOUNTS];
static uint root_sector;

#define FOR_EACH_MOUNT(fs) \
	for (struct filesystem *fs = mounts; fs < mounts + MOUNTS; fs++) \
		if (fs->root != NULL)

// What a block device's number stands for.
int find_volume(dev_t device, struct volume *volume)
{
	if (major(device) == ATA_MAJOR && minor(device) < ATA_DRIVES)
		volume->drive = minor(device);
	else if (device == makedev(RAM_MAJOR, 0))
		volume->drive = RAM_DRIVE;
	else
		return -ENXIO;
	int size = drive_size(volume->drive);
	TRY(size);
	volume->first_sector = device == ROOT_DEVICE ? MIN(root_sector, (uint)size) : 0;
	volume->sectors = size - volume->first_sector;
	return 0;
}

static struct filesystem *mounted_from(uint device)
{
	FOR_EACH_MOUNT(fs)
		if (fs->device == device)
			return fs;
	return NULL;
}

static bool is_plausible(const struct superblock *s, const struct volume *volume)
{
	return s->magic == SUPER_MAGIC && s->blocks <= volume->sectors / BLOCK_SECTORS &&
	       0 < s->inode_start && s->inode_start < s->bitmap_start && s->bitmap_start < s->data_start &&
	       s->data_start < s->blocks && s->inodes > ROOT_INODE && s->inodes <= LARGEST_OFFSET &&
	       (s->inodes - 1) / INODES_PER_BLOCK < s->bitmap_start - s->inode_start &&
	       (s->blocks - 1) / BITS_PER_BLOCK < s->data_start - s->bitmap_start;
}

static void write_clean_mark(struct filesystem *fs, bool clean)
{
	SUPER(fs)->clean = clean;
	mark_changed(fs->super_buffer, RANK_DATA);
	write_changed();
}

static int find_root(struct filesystem *fs)
{
	struct inode *root;

	if (!is_plausible(&fs->shape, &fs->volume) || get_inode(fs, ROOT_INODE, &root) < 0)
		return -EINVAL;
	if (IS_DIRECTORY(root)) {
		fs->root = root;
		return 0;
	}
	release_inode(root);
	forget_inode(root);
	return -EINVAL;
}

static int attach(struct filesystem *fs, dev_t device)
{
	*fs = (struct filesystem){.device = device, .inode_hint = ROOT_INODE + 1};
	TRY(find_volume(device, &fs->volume));
	if ((fs->super_buffer = read_block(fs, 0)) == NULL)
		return -EIO;
	fs->shape = *SUPER(fs);
	fs->block_hint = fs->shape.data_start;
	int result = find_root(fs);
	if (result < 0)
		release_buffer(fs->super_buffer);
	else
		write_clean_mark(fs, false);
	return result;
}

// One that was mounted unclean stays so until fsck has had its chance.
static void detach(struct filesystem *fs)
{
	write_clean_mark(fs, (fs->shape.clean || fs->examined) && !has_lost_writes(fs->volume.drive));
	release_buffer(fs->super_buffer);
	fs->root = NULL;
}

void note_examined(int drive)
{
	FOR_EACH_MOUNT(fs)
		if (fs->volume.drive == drive)
			fs->examined = true;
}

int mount_root(void)
{
	struct buffer *buffer;

	TRY(drive_size(0));
	if ((buffer = read_sectors(0, 0)) == NULL)
		return -EIO;
	struct boot_header *header = (struct boot_header *)buffer->data;
	root_sector = header->magic == BOOT_MAGIC && header->root_sector != 0 ? header->root_sector : USUAL_ROOT_SECTOR;
	release_buffer(buffer);
	TRY(attach(mounts, ROOT_DEVICE));
	root_directory = mounts->root;
	return 0;
}

void close_filesystems(void)
{
	commit_finally();
	FOR_EACH_MOUNT(fs)
		detach(fs);
}

// Returns the number of the block device that a path names.
static int find_special(user_address path)
{
	struct inode *inode;

	if (!is_root())
		return -EPERM;
	TRY(find_inode(path, &inode));
	int result = S_ISBLK(inode->stored.mode) ? DEVICE_OF(inode) : -ENOTBLK;
	release_inode(inode);
	return result;
}

static int mount_on(struct inode *directory, dev_t device)
{
	struct filesystem *fs = mounts;

	if (!IS_DIRECTORY(directory))
		return -ENOTDIR;
	while (fs < mounts + MOUNTS && fs->root != NULL)
		fs++;
	if (fs == mounts + MOUNTS || mounted_from(device) != NULL || directory == directory->fs->root ||
	    directory->mounted != NULL)
		return -EBUSY;
	TRY(attach(fs, device));
	fs->covered = hold_inode(directory);
	directory->mounted = fs;
	return 0;
}

int sys_mount(user_address special, user_address path)
{
	struct inode *directory;
	int device = find_special(special);

	TRY(device);
	TRY(find_inode(path, &directory));
	int result = mount_on(directory, device);
	release_inode(directory);
	return result;
}

int sys_umount(user_address special)
{
	int device = find_special(special);

	TRY(device);
	struct filesystem *fs = mounted_from(device);
	if (fs == NULL)
		return -EINVAL;
	if (fs->covered == NULL)
		return -EBUSY;
	TRY(forget_inodes(fs));
	fs->covered->mounted = NULL;
	release_inode(fs->covered);
	detach(fs);
	return 0;
}

int sys_ustat(uint device, user_address result)
{
	struct filesystem *fs = mounted_from(device);

	if (fs == NULL)
		return -EINVAL;
	if (commit_would_free())
		commit();
	struct ustat figures = {
		.f_blocks = fs->shape.blocks,
		.f_tfree = SUPER(fs)->free_blocks,
		.f_inodes = fs->shape.inodes,
		.f_tinode = SUPER(fs)->free_inodes,
		.f_clean = fs->shape.clean != 0,
	};
	return copy_out(result, &figures, sizeof figures);
}
