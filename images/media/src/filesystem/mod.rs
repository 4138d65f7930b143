//! Filesystems of the classic shape: a table of inodes, each with direct and indirect addresses.
//!
//! Reading, checking, repairing and writing are written once. A format supplies a [`Layout`], which
//! says only where things are and how they are encoded, and a [`Format`] to recognise and create it.

mod bitmap;
mod blocks;
mod check;
mod directory;
mod edit;
mod free_list;
pub(crate) mod hierarchy;
pub(crate) mod label;
pub mod p32w;
mod repair;
mod strict;
mod survey;
pub(crate) mod v6;
pub(crate) mod v7;
mod volume;

use std::ops::Range;

use anyhow::Result;
use oldiron_hostfs::{Device, Kind};

pub use check::Verdict;
pub use directory::{DirectoryFormat, Entry};
pub use edit::Editor;
pub use volume::{Disk, Volume};

use crate::bytes::{self, Bytes};
use crate::{Node, Status};

/// How much of a filesystem's start [`Format::glance`] sees.
pub const HEAD: usize = 2176;

pub static FORMATS: [&Format; 5] = [&p32w::FORMAT, &v6::FORMAT, &v7::V7, &v7::BSD29, &v7::BSD211];

#[derive(Debug)]
pub struct Format {
    /// The universes that use it; the first is the usual name.
    pub names: &'static [&'static str],
    pub title: &'static str,
    /// A quick test that most things which are not this filesystem fail.
    pub glance: fn(&[u8]) -> bool,
    /// Reads the superblock, whatever it holds.
    pub open: fn(&Bytes) -> Box<dyn Layout>,
    pub create: fn(Plan) -> Result<Box<dyn Layout>>,
}

/// The size of a new filesystem.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub bytes: u64,
    pub inodes: Option<u32>,
}

/// What is the same in every filesystem of a format.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub block_size: usize,
    pub inode_size: usize,
    /// Where inode 1 lies.
    pub inode_table: u64,
    pub root: u32,
    /// An address in an indirect block.
    pub pointer: Number,
    pub directories: DirectoryFormat,
    pub largest_file: u64,
    pub most_links: u16,
    pub highest_owner: u16,
    /// The kinds of file that the era's kernel and checker know.
    pub kinds: &'static [Kind],
    pub has_lost_and_found: bool,
    /// Whether entries keep their slots, and a directory gains each block when it first needs it.
    /// Otherwise a changed directory is packed and written afresh.
    pub keeps_slots: bool,
    /// Whether the system's own checker also holds files to their sizes and dots to their places,
    /// and mends whatever it finds.
    pub is_strict: bool,
}

#[derive(Clone, Debug)]
pub struct Geometry {
    /// The blocks that files may use.
    pub data: Range<u32>,
    /// The highest inode number.
    pub inodes: u32,
}

/// The summary that a superblock keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    pub free_blocks: u32,
    pub free_inodes: u32,
}

pub trait Layout {
    fn shape(&self) -> Shape;
    /// `None` if the superblock makes no sense.
    fn geometry(&self) -> Option<Geometry>;
    fn decode_inode(&self, raw: &[u8]) -> Inode;
    /// `raw` holds the inode as it was, so that unknown fields survive.
    fn encode_inode(&self, inode: &Inode, raw: &mut [u8]);
    /// [`Inode::depths`] for a new file of this size.
    fn depths(&self, size: u64) -> &'static [u8];

    /// The superblock's summary, if the system keeps it exact.
    fn exact_totals(&self) -> Option<Totals> {
        None
    }
    fn free_space(&self) -> &dyn FreeSpace;
    fn free_space_mut(&mut self) -> &mut dyn FreeSpace;
    /// Writes the superblock, and whatever else is held in memory. Its date stays as it is, since a
    /// kernel sets its clock by it.
    fn flush(&mut self, disk: &Disk, totals: Totals) -> Result<()>;
}

/// The record of which blocks are free.
pub trait FreeSpace {
    fn name(&self) -> &'static str;
    /// Gives each block that is recorded as free, until `visit` says to stop.
    fn visit(&self, bytes: &Bytes, visit: &mut dyn FnMut(u32) -> bool) -> Result<()>;
    /// Records every block as used.
    fn clear(&mut self);
    fn allocate(&mut self, disk: &Disk) -> Option<u32>;
    fn release(&mut self, disk: &Disk, block: u32) -> Result<()>;
}

/// How a block or inode number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Word,
    /// The high word first.
    Long,
    /// Four bytes, the lowest first.
    Little,
}

impl Number {
    pub fn width(self) -> usize {
        match self {
            Self::Word => 2,
            Self::Long | Self::Little => 4,
        }
    }

    pub fn get(self, raw: &[u8]) -> u32 {
        match self {
            Self::Word => bytes::word(raw, 0).into(),
            Self::Long => bytes::long(raw, 0),
            Self::Little => bytes::little(raw, 0),
        }
    }

    pub fn set(self, raw: &mut [u8], value: u32) {
        match self {
            Self::Word => bytes::set_word(raw, 0, value as u16),
            Self::Long => bytes::set_long(raw, 0, value),
            Self::Little => bytes::set_little(raw, 0, value),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inode {
    /// With V7's type bits; 0 if the inode is free.
    pub mode: u16,
    pub links: u16,
    pub uid: u16,
    pub gid: u16,
    pub flags: u16,
    pub size: u64,
    /// A device keeps its numbers in the first.
    pub addresses: [u32; 13],
    /// For each address, how many indirect blocks lie between it and the data.
    pub depths: &'static [u8],
    pub accessed: u32,
    pub modified: u32,
    pub changed: u32,
}

impl Inode {
    /// `None` if it is free, or garbage.
    pub fn kind(&self) -> Option<Kind> {
        match self.mode >> 12 {
            // V7's multiplexed devices.
            0o03 => Some(Kind::Character),
            0o07 => Some(Kind::Block),
            0o01 | 0o02 | 0o04 | 0o06 | 0o10 | 0o12 | 0o14 => Some(Kind::from_mode(self.mode)),
            _ => None,
        }
    }

    pub fn is_directory(&self) -> bool {
        self.kind() == Some(Kind::Directory)
    }

    pub fn has_blocks(&self) -> bool {
        self.mode != 0 && !matches!(self.kind(), Some(Kind::Character | Kind::Block))
    }

    /// The file, as yet without contents.
    pub(crate) fn node(&self, number: u32) -> Node {
        let status = Status {
            uid: self.uid,
            gid: self.gid,
            flags: self.flags,
            accessed: Some(self.accessed.into()),
            modified: Some(self.modified.into()),
            inode: number,
            ..Status::new(self.kind().unwrap_or(Kind::Regular), self.mode)
        };
        let mut node = Node::inline(status, Vec::new());
        match self.has_blocks() {
            true => node.status.size = self.size,
            false => node.status.device = Device::from_word(self.addresses[0] as u16),
        }
        if self.kind().is_none() {
            node.mark_damaged(format!("its mode {:06o} makes no sense", self.mode));
        }
        node
    }
}
