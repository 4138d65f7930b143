//! Making each file of a strict format sound by itself, so that the names can then be mended.
//!
//! The guest's `fsck` follows the same rules, and a test holds the two to the same result.
//!
//! | Damage | Remedy |
//! |---|---|
//! | An unknown kind of file | It becomes a plain file that only its owner can read |
//! | A root that is no directory | It becomes one, with the blocks that it has |
//! | An impossible size | The file ends with its last block |
//! | A block out of range, or beyond the size | A hole |
//! | A block claimed twice | A copy for each claim, as either may be the true one |
//! | No name and no links | The file was deleted while open, and is freed |

use std::collections::HashSet;

use anyhow::Result;
use oldiron_hostfs::Kind;

use super::Editor;
use crate::filesystem::{Disk, Inode, Totals, Volume};

/// How many repeated claims are honoured. A block that points to itself could make millions.
const MOST_REPEATS: u32 = 4096;
/// Copies leave this many blocks free, for mending the directories.
const RESERVE: u32 = 16;

/// The claims met on one walk through every file.
struct Claims {
    is_claimed: Vec<bool>,
    shared: HashSet<u32>,
    repeats: u32,
}

impl Claims {
    fn new(volume: &Volume) -> Self {
        Self {
            is_claimed: vec![false; volume.geometry.data.end as usize],
            shared: HashSet::new(),
            repeats: 0,
        }
    }

    /// Says whether a claim stands. `is_excess` if it is for data beyond the file's size.
    fn admit(&mut self, volume: &Volume, block: u32, is_excess: bool) -> bool {
        if is_excess || !volume.geometry.data.contains(&block) {
            return false;
        }
        if std::mem::replace(&mut self.is_claimed[block as usize], true) {
            if self.repeats == MOST_REPEATS {
                return false;
            }
            self.repeats += 1;
            self.shared.insert(block);
        }
        true
    }
}

/// The second walk, which makes the changes.
struct Mending<'a> {
    editor: &'a mut Editor,
    claims: Claims,
    /// As the first walk found them.
    shared: HashSet<u32>,
    /// Shared blocks that stay with one file, for want of room to copy them.
    kept: HashSet<u32>,
    /// In blocks: the current file's size, and the end of its last block so far.
    limit: u64,
    end: u64,
}

impl Mending<'_> {
    /// What an address should be. `first` is the index in the file of the first block below it.
    fn address(&mut self, old: u32, depth: u8, first: u64) -> Result<u32> {
        let is_excess = depth == 0 && first >= self.limit;
        if !self.claims.admit(&self.editor.volume, old, is_excess) {
            return Ok(0);
        }
        let new = match self.shared.contains(&old) {
            true if self.editor.totals.free_blocks > RESERVE => self.editor.allocate()?,
            true if !self.kept.insert(old) => return Ok(0),
            _ => old,
        };
        if depth == 0 {
            self.end = first + 1;
            if new == old {
                return Ok(old);
            }
        }
        let (shape, before) = (self.editor.volume.shape, self.editor.volume.block(old));
        let mut data = before.clone();
        if let Some(depth) = depth.checked_sub(1) {
            let indexes = (first..).step_by(shape.span(depth) as usize);
            for (raw, index) in data.chunks_mut(shape.pointer.width()).zip(indexes) {
                let block = self.address(shape.pointer.get(raw), depth, index)?;
                shape.pointer.set(raw, block);
            }
        }
        if new != old || data != before {
            let position = self.editor.volume.position(new);
            self.editor.disk.write(position, &data)?;
        }
        Ok(new)
    }

    fn file(&mut self, number: u32, mut inode: Inode) -> Result<()> {
        let (shape, mut index) = (self.editor.volume.shape, 0);
        (self.limit, self.end) = (limit(&self.editor.volume, &inode), 0);
        if inode.has_blocks() {
            for (address, &depth) in inode.addresses.iter_mut().zip(inode.depths) {
                *address = self.address(*address, depth, index)?;
                index += shape.span(depth);
            }
            if inode.size > shape.largest_file {
                inode.size = self.end * shape.block_size as u64;
            }
        }
        self.editor.update(number, |old| *old = inode)
    }
}

/// How many blocks of data a file may have. A whole number of them is never an impossible size.
fn limit(volume: &Volume, inode: &Inode) -> u64 {
    match volume.shape.largest_file {
        largest if inode.size > largest => largest / volume.shape.block_size as u64,
        _ => volume.blocks_within(inode.size),
    }
}

/// The inodes in use and the root, each of a kind that it may be.
fn inodes_with_kinds(volume: &Volume) -> Vec<(u32, Inode)> {
    let (mut inodes, root) = (volume.inodes_in_use(), volume.shape.root);
    if inodes.first().is_none_or(|&(number, _)| number != root) {
        inodes.insert(0, (root, volume.inode(root)));
    }
    for (number, inode) in &mut inodes {
        if *number == root && !inode.is_directory() {
            inode.mode = Kind::Directory.mode_bits() | 0o755;
        } else if !volume.knows_kind(inode) {
            inode.mode = Kind::Regular.mode_bits() | 0o600;
        }
        inode.size = volume.whole_size(inode).min(u32::MAX.into());
    }
    inodes
}

impl Editor {
    /// The record of free space and the totals on the disk are left stale.
    pub(in crate::filesystem) fn salvage(volume: Volume, disk: Disk, now: u32) -> Result<Disk> {
        let totals = Totals {
            free_blocks: 0,
            free_inodes: 0,
        };
        let mut editor = Self::new(volume, disk, totals, now)?;
        let volume = &editor.volume;
        let (inodes, mut claims) = (inodes_with_kinds(volume), Claims::new(volume));
        for (_, inode) in &inodes {
            let limit = limit(volume, inode);
            volume.visit_blocks(inode, &mut |block, index| {
                claims.admit(volume, block, index.is_some_and(|index| index >= limit))
            });
        }
        editor.rebuild_free_list(|block| !claims.is_claimed[block as usize])?;
        let mut mending = Mending {
            claims: Claims::new(&editor.volume),
            editor: &mut editor,
            shared: claims.shared,
            kept: HashSet::new(),
            limit: 0,
            end: 0,
        };
        for (number, inode) in inodes {
            mending.file(number, inode)?;
        }
        for number in editor.volume.examine().hierarchy.orphans {
            let inode = editor.volume.inode(number);
            // A directory that was removed had nothing but its dots.
            let entries = inode.is_directory().then(|| editor.volume.entries(&inode));
            let mut entries = entries.iter().flatten();
            if inode.links == 0 && entries.all(|(_, entry)| entry.is_dot_or_dot_dot()) {
                editor.update(number, |inode| *inode = Inode::default())?;
            }
        }
        Ok(editor.disk)
    }

    pub(in crate::filesystem) fn has_dots_in_place(&self, directory: u32) -> bool {
        self.volume.has_dots_in_place(&self.volume.inode(directory))
    }
}
