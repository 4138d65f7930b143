//! Changing a filesystem. After an error the disk is in no useful state, so it must be a copy.

mod contents;
mod names;
mod salvage;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use oldiron_hostfs::Kind;

pub(super) use names::Directory;

use super::{Disk, Format, Inode, Plan, Totals, Volume};
use crate::{Node, Status};

/// Old checkers cannot enlarge `lost+found`, so it starts with room for this many blocks.
const LOST_AND_FOUND_BLOCKS: usize = 4;

pub struct Editor {
    volume: Volume,
    disk: Disk,
    totals: Totals,
    now: u32,
    /// Whether a block of zeros in a new file becomes a hole. Old kernels fill one in when it is read.
    pub makes_holes: bool,
    /// No lower inode is free.
    next_inode: u32,
    /// Those read so far. Unless slots are kept, the changed ones are written at the end, once each.
    directories: BTreeMap<u32, Directory>,
    changed: BTreeSet<u32>,
    /// The files that have been given contents. None is given them twice, or two new files that
    /// replace two names of an old one would become one.
    rewritten: BTreeSet<u32>,
}

impl Editor {
    pub(super) fn new(mut volume: Volume, disk: Disk, totals: Totals, now: u32) -> Result<Self> {
        let disk = disk.extend(volume.length())?;
        volume.bytes = disk.bytes.clone();
        Ok(Self {
            next_inode: volume.shape.root,
            volume,
            disk,
            totals,
            now,
            makes_holes: false,
            directories: BTreeMap::new(),
            changed: BTreeSet::new(),
            rewritten: BTreeSet::new(),
        })
    }

    /// Refuses a filesystem so damaged that writing could destroy files.
    pub fn open(format: &'static Format, disk: Disk, now: u32) -> Result<Self> {
        let volume = Volume::open(format, disk.bytes.clone());
        let verdict = volume.check();
        if !verdict.is_safe_to_write {
            let first = verdict.report.problems.first().map_or("", String::as_str);
            bail!(
                "the filesystem is damaged ({first}); `fsck` tells more, and `fsck -y` may mend it"
            );
        }
        Self::new(volume, disk, verdict.totals, now)
    }

    /// Makes an empty filesystem in an empty file.
    pub fn create(format: &'static Format, disk: Disk, plan: Plan, now: u32) -> Result<Self> {
        let volume = Volume::with_layout(format, (format.create)(plan)?, disk.bytes.clone());
        let (shape, geometry) = (volume.shape, volume.geometry.clone());
        ensure!(
            volume.has_superblock() && geometry.data.len() > 2 * LOST_AND_FOUND_BLOCKS,
            "too small to hold a filesystem and its inodes"
        );
        let totals = Totals {
            free_blocks: 0,
            free_inodes: geometry.inodes,
        };
        let mut editor = Self::new(volume, disk, totals, now)?;
        editor.rebuild_free_list(|_| true)?;
        // Inodes below the root's are nameless files that hold bad blocks.
        editor.next_inode = 1;
        for _ in 1..shape.root {
            editor.create_inode(&Status::new(Kind::Regular, 0))?;
        }
        let root = editor.create_inode(&Status::new(Kind::Directory, 0o755))?;
        editor.start_directory(root, root)?;
        if shape.has_lost_and_found {
            let number = editor.create_file(root, b"lost+found", &Node::directory(0o755))?;
            editor.write_directory(number, LOST_AND_FOUND_BLOCKS * shape.block_size)?;
        }
        Ok(editor)
    }

    pub(super) fn rebuild_free_list(&mut self, is_free: impl Fn(u32) -> bool) -> Result<()> {
        self.volume.layout.free_space_mut().clear();
        self.totals.free_blocks = 0;
        let mut blocks = self
            .volume
            .geometry
            .data
            .clone()
            .rev()
            .filter(|&b| is_free(b));
        blocks.try_for_each(|block| self.release(block))
    }

    fn release(&mut self, block: u32) -> Result<()> {
        self.totals.free_blocks += 1;
        self.volume
            .layout
            .free_space_mut()
            .release(&self.disk, block)
    }

    fn allocate(&mut self) -> Result<u32> {
        let block = self.volume.layout.free_space_mut().allocate(&self.disk);
        let block = block.context("no space left in the filesystem")?;
        self.totals.free_blocks -= 1;
        Ok(block)
    }

    pub(super) fn update(&mut self, number: u32, change: impl FnOnce(&mut Inode)) -> Result<()> {
        let (position, shape) = (self.volume.inode_position(number), self.volume.shape);
        let mut raw = self.disk.bytes.read(position, shape.inode_size);
        let old = self.volume.layout.decode_inode(&raw);
        let mut inode = old;
        change(&mut inode);
        let (links, highest) = (shape.most_links, shape.highest_owner);
        ensure!(
            inode.links <= links.max(old.links),
            "too many links or subdirectories: this format allows {links}"
        );
        ensure!(
            inode.uid.max(inode.gid) <= highest,
            "owners and groups go up to {highest} in this format; choose with --owner"
        );
        self.volume.layout.encode_inode(&inode, &mut raw);
        self.disk.write(position, &raw)
    }

    /// Everything but the links and the contents.
    fn set_status(&mut self, number: u32, status: &Status) -> Result<()> {
        let now = self.now;
        let time = |time: Option<i64>| time.map_or(now, |t| t.clamp(0, u32::MAX.into()) as u32);
        self.update(number, |inode| {
            inode.mode = status.kind.mode_bits() | status.mode;
            (inode.uid, inode.gid, inode.flags) = (status.uid, status.gid, status.flags);
            (inode.modified, inode.changed) = (time(status.modified), now);
            inode.accessed = time(status.accessed.or(status.modified));
            if status.is_device() {
                inode.addresses[0] = status.device.word().into();
            }
        })
    }

    /// An empty file with no links.
    pub(super) fn create_inode(&mut self, status: &Status) -> Result<u32> {
        if !self.volume.shape.kinds.contains(&status.kind) {
            let kind = crate::listing::kind_name(status.kind);
            bail!("a {} cannot hold a {kind}", self.volume.format.title);
        }
        let mut numbers = self.next_inode..=self.volume.geometry.inodes;
        let number = numbers.find(|&number| self.volume.inode(number).mode == 0);
        let number = number.context("no inodes left in the filesystem")?;
        (self.next_inode, self.totals.free_inodes) = (number + 1, self.totals.free_inodes - 1);
        let blank = vec![0; self.volume.shape.inode_size];
        self.disk
            .write(self.volume.inode_position(number), &blank)?;
        self.set_status(number, status)?;
        Ok(number)
    }

    fn release_blocks(&mut self, number: u32) -> Result<()> {
        let mut held = Vec::new();
        let mut collect = |block, _| {
            held.push(block);
            true
        };
        self.volume
            .visit_blocks(&self.volume.inode(number), &mut collect);
        held.into_iter().rev().try_for_each(|b| self.release(b))
    }

    fn destroy_inode(&mut self, number: u32) -> Result<()> {
        self.release_blocks(number)?;
        self.directories.remove(&number);
        self.changed.remove(&number);
        self.totals.free_inodes += 1;
        self.next_inode = self.next_inode.min(number);
        self.update(number, |inode| *inode = Inode::default())
    }

    /// It gets back the blocks that it had, since the last to be freed is the first to be used.
    fn write_directory(&mut self, number: u32, size: usize) -> Result<()> {
        let entries = self.directories[&number].in_order();
        let data = self.volume.shape.directories.encode(entries.iter(), size);
        self.set_contents(number, &Node::inline(Status::new(Kind::Regular, 0), data))
    }

    /// Gives a new directory its dots, and its first block ahead of its files'.
    fn start_directory(&mut self, number: u32, parent: u32) -> Result<()> {
        self.directories
            .insert(number, Directory::new(number, parent));
        self.update(number, |inode| inode.links += 1)?;
        self.update(parent, |inode| inode.links += 1)?;
        self.write_directory(number, 0)
    }

    /// Writes the changed directories and the superblock.
    pub fn finish(mut self) -> Result<()> {
        let changed = std::mem::take(&mut self.changed);
        let keeps_slots = self.volume.shape.keeps_slots;
        for number in changed.into_iter().filter(|_| !keeps_slots) {
            let size = self.volume.inode(number).size.min(1 << 20);
            self.write_directory(number, size as usize)?;
        }
        self.volume.layout.flush(&self.disk, self.totals)
    }
}
