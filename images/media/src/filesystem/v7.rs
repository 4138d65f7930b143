//! The filesystem of V7, and its descendants in 2.9BSD and 2.11BSD.

use anyhow::{Result, ensure};
use oldiron_hostfs::Kind;

use super::free_list::{FreeList, Widths};
use super::{
    DirectoryFormat, Disk, Format, FreeSpace, Geometry, Inode, Layout, Number, Plan, Shape, Totals,
};
use crate::bytes::{Bytes, long, set_long, set_word, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    V7,
    /// Blocks of 1024 bytes, and 7 addresses rather than 13.
    Bsd29,
    /// As 2.9BSD, with addresses of 4 bytes rather than 3, long names, symbolic links and flags.
    Bsd211,
}

macro_rules! format_of {
    ($variant:ident, $names:expr, $title:literal) => {
        Format {
            names: $names,
            title: $title,
            glance: |head| Variant::$variant.glance(head),
            open: |bytes| Variant::$variant.open(bytes),
            create: |plan| Variant::$variant.create(plan),
        }
    };
}

pub static V7: Format = format_of!(V7, &["v7", "bsd2", "bsd279", "ultrix1"], "V7 filesystem");
pub static BSD29: Format = format_of!(Bsd29, &["bsd29"], "2.9BSD filesystem");
pub static BSD211: Format = format_of!(Bsd211, &["bsd211"], "2.11BSD filesystem");

// The fields of the superblock.
const FIRST_DATA_BLOCK: usize = 0;
const BLOCKS: usize = 2;
const FREE_LIST: usize = 6;
const CACHED_INODES: usize = 208;
const FREE_BLOCKS: usize = 418;
const FREE_INODES: usize = 422;
const INTERLEAVE: usize = 424;
const BLOCKS_PER_CYLINDER: usize = 426;
/// In the BSDs, where the kernel resumes its search for free inodes.
const SEARCH_START: usize = 440;

// The fields of an inode.
const ADDRESSES: usize = 12;
const FLAGS: usize = 50;
const TIMES: usize = 52;

const INODE_SIZE: usize = 64;
const MOST_BLOCKS: u32 = 1 << 24;
const MOST_INODES: u32 = 65520;
const KINDS: [Kind; 6] = [
    Kind::Regular,
    Kind::Directory,
    Kind::Character,
    Kind::Block,
    Kind::Symlink,
    Kind::Socket,
];

impl Variant {
    pub fn block_size(self) -> usize {
        if self == Self::V7 { 512 } else { 1024 }
    }

    pub fn directories(self) -> DirectoryFormat {
        match self {
            Self::Bsd211 => DirectoryFormat::Bsd211,
            _ => DirectoryFormat::V7,
        }
    }

    fn depths(self) -> &'static [u8] {
        match self {
            Self::V7 => &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3],
            _ => &[0, 0, 0, 0, 1, 2, 3],
        }
    }

    fn inodes_per_block(self) -> u32 {
        (self.block_size() / INODE_SIZE) as u32
    }

    fn geometry(self, superblock: &[u8]) -> Option<Geometry> {
        let data = u32::from(word(superblock, FIRST_DATA_BLOCK))..long(superblock, BLOCKS);
        let inodes = data.start.saturating_sub(2) * self.inodes_per_block();
        let is_sane = (1..=65536).contains(&inodes) && !data.is_empty() && data.end <= MOST_BLOCKS;
        is_sane.then_some(Geometry {
            data,
            inodes: inodes.min(65535),
        })
    }

    fn glance(self, head: &[u8]) -> bool {
        let root_mode = word(head, 2 * self.block_size() + INODE_SIZE);
        Kind::from_mode(root_mode) == Kind::Directory
            && self.geometry(&head[self.block_size()..]).is_some()
    }

    fn layout(self, superblock: Vec<u8>) -> Box<dyn Layout> {
        let widths = Widths {
            number: Number::Long,
            capacity: 50,
            block_size: self.block_size(),
        };
        Box::new(Filesystem {
            variant: self,
            free: FreeList::decode(widths, &superblock[FREE_LIST..]),
            superblock,
        })
    }

    fn open(self, bytes: &Bytes) -> Box<dyn Layout> {
        self.layout(bytes.read(self.block_size() as u64, self.block_size()))
    }

    fn create(self, plan: Plan) -> Result<Box<dyn Layout>> {
        let blocks = plan.bytes / self.block_size() as u64;
        ensure!(blocks < MOST_BLOCKS.into(), "too large for this format");
        let usual = (plan.bytes / 3072).clamp(16, MOST_INODES.into());
        let inodes = plan.inodes.unwrap_or(usual as u32);
        ensure!(inodes <= MOST_INODES, "at most {MOST_INODES} inodes fit");
        let mut superblock = vec![0; self.block_size()];
        let table = inodes.div_ceil(self.inodes_per_block());
        set_word(&mut superblock, FIRST_DATA_BLOCK, 2 + table as u16);
        set_long(&mut superblock, BLOCKS, blocks as u32);
        set_word(&mut superblock, INTERLEAVE, 1);
        set_word(&mut superblock, BLOCKS_PER_CYLINDER, 100);
        if self != Self::V7 {
            set_word(&mut superblock, SEARCH_START, 1);
        }
        Ok(self.layout(superblock))
    }
}

/// An address of three bytes is stored as high, low, middle: a `long` without its top byte.
pub fn decode_inode(variant: Variant, raw: &[u8]) -> Inode {
    let depths = variant.depths();
    let address = |slot: usize| match (variant, ADDRESSES + 3 * slot) {
        _ if slot >= depths.len() => 0,
        (Variant::Bsd211, _) => long(raw, ADDRESSES + 4 * slot),
        (_, at) => u32::from(raw[at]) << 16 | u32::from(word(raw, at + 1)),
    };
    Inode {
        mode: word(raw, 0),
        links: word(raw, 2),
        uid: word(raw, 4),
        gid: word(raw, 6),
        flags: if variant == Variant::Bsd211 {
            word(raw, FLAGS)
        } else {
            0
        },
        size: long(raw, 8).into(),
        addresses: std::array::from_fn(address),
        depths,
        accessed: long(raw, TIMES),
        modified: long(raw, TIMES + 4),
        changed: long(raw, TIMES + 8),
    }
}

struct Filesystem {
    variant: Variant,
    superblock: Vec<u8>,
    free: FreeList,
}

impl Layout for Filesystem {
    fn shape(&self) -> Shape {
        let variant = self.variant;
        Shape {
            block_size: variant.block_size(),
            inode_size: INODE_SIZE,
            inode_table: 2 * variant.block_size() as u64,
            root: 2,
            pointer: Number::Long,
            directories: variant.directories(),
            largest_file: match variant {
                Variant::V7 => (10 + 128 + 128 * 128 + 128 * 128 * 128) * 512,
                _ => i32::MAX as u64,
            },
            most_links: i16::MAX as u16,
            highest_owner: u16::MAX,
            kinds: if variant == Variant::Bsd211 {
                &KINDS
            } else {
                &KINDS[..4]
            },
            has_lost_and_found: variant != Variant::V7,
            keeps_slots: false,
            is_strict: false,
        }
    }

    fn geometry(&self) -> Option<Geometry> {
        self.variant.geometry(&self.superblock)
    }

    fn decode_inode(&self, raw: &[u8]) -> Inode {
        decode_inode(self.variant, raw)
    }

    fn encode_inode(&self, inode: &Inode, raw: &mut [u8]) {
        let words = [inode.mode, inode.links, inode.uid, inode.gid];
        for (index, value) in words.into_iter().enumerate() {
            set_word(raw, 2 * index, value);
        }
        set_long(raw, 8, inode.size as u32);
        let addresses = &inode.addresses[..self.variant.depths().len()];
        for (slot, &address) in addresses.iter().enumerate() {
            if self.variant == Variant::Bsd211 {
                set_long(raw, ADDRESSES + 4 * slot, address);
            } else {
                raw[ADDRESSES + 3 * slot] = (address >> 16) as u8;
                set_word(raw, ADDRESSES + 3 * slot + 1, address as u16);
            }
        }
        if self.variant == Variant::Bsd211 {
            set_word(raw, FLAGS, inode.flags);
        }
        let times = [inode.accessed, inode.modified, inode.changed];
        for (index, time) in times.into_iter().enumerate() {
            set_long(raw, TIMES + 4 * index, time);
        }
    }

    fn depths(&self, _: u64) -> &'static [u8] {
        self.variant.depths()
    }

    fn free_space(&self) -> &dyn FreeSpace {
        &self.free
    }

    fn free_space_mut(&mut self) -> &mut dyn FreeSpace {
        &mut self.free
    }

    fn flush(&mut self, disk: &Disk, totals: Totals) -> Result<()> {
        self.free.encode(&mut self.superblock[FREE_LIST..]);
        set_word(&mut self.superblock, CACHED_INODES, 0);
        set_long(&mut self.superblock, FREE_BLOCKS, totals.free_blocks);
        set_word(&mut self.superblock, FREE_INODES, totals.free_inodes as u16);
        disk.write(self.superblock.len() as u64, &self.superblock)
    }
}
