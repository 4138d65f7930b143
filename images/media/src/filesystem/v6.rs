//! The filesystem of V4, V5 and V6.

use anyhow::{Result, ensure};
use oldiron_hostfs::Kind;

use super::free_list::{FreeList, Widths};
use super::{
    DirectoryFormat, Disk, Format, FreeSpace, Geometry, Inode, Layout, Number, Plan, Shape, Totals,
};
use crate::bytes::{SECTOR, long, set_long, set_word, word};

pub static FORMAT: Format = Format {
    names: &["v6", "v5", "v4", "bsd1"],
    title: "V4-V6 filesystem",
    glance: |head| {
        word(head, SHAPE.inode_table as usize) & (ALLOCATED | TYPE) == ALLOCATED | DIRECTORY
            && geometry(&head[512..]).is_some()
    },
    open: |bytes| V6::boxed(bytes.array(SECTOR)),
    create,
};

pub const SHAPE: Shape = Shape {
    block_size: 512,
    inode_size: 32,
    inode_table: 1024,
    root: 1,
    pointer: Number::Word,
    directories: DirectoryFormat::V7,
    largest_file: (1 << 24) - 1,
    most_links: 127,
    highest_owner: 255,
    kinds: &[Kind::Regular, Kind::Directory, Kind::Character, Kind::Block],
    has_lost_and_found: false,
    keeps_slots: false,
    is_strict: false,
};

// The fields of the superblock.
const INODE_BLOCKS: usize = 0;
const BLOCKS: usize = 2;
const FREE_LIST: usize = 4;
const CACHED_INODES: usize = 206;

// The bits of a mode.
const ALLOCATED: u16 = 0o100000;
const TYPE: u16 = 0o060000;
const DIRECTORY: u16 = 0o040000;
const LARGE: u16 = 0o010000;

const SMALL_FILE: &[u8] = &[0; 8];
const LARGE_FILE: &[u8] = &[1, 1, 1, 1, 1, 1, 1, 2];
pub const INODES_PER_BLOCK: u32 = 16;
const MOST_INODES: u32 = 65520;

struct V6 {
    superblock: [u8; 512],
    free: FreeList,
}

impl V6 {
    fn boxed(superblock: [u8; 512]) -> Box<dyn Layout> {
        let widths = Widths {
            number: Number::Word,
            capacity: 100,
            block_size: 512,
        };
        let free = FreeList::decode(widths, &superblock[FREE_LIST..]);
        Box::new(Self { superblock, free })
    }
}

fn geometry(superblock: &[u8]) -> Option<Geometry> {
    let [table, blocks] = [INODE_BLOCKS, BLOCKS].map(|at| u32::from(word(superblock, at)));
    let inodes = table * INODES_PER_BLOCK;
    ((1..=MOST_INODES).contains(&inodes) && table + 2 < blocks).then_some(Geometry {
        data: table + 2..blocks,
        inodes,
    })
}

fn create(plan: Plan) -> Result<Box<dyn Layout>> {
    let blocks = plan.bytes / SECTOR;
    ensure!(blocks <= 65535, "a V6 filesystem has at most 65535 blocks");
    let inodes = plan.inodes.unwrap_or((blocks as u32 / 3).max(16));
    ensure!(inodes <= MOST_INODES, "at most {MOST_INODES} inodes fit");
    let mut superblock = [0; 512];
    let table = inodes.div_ceil(INODES_PER_BLOCK);
    set_word(&mut superblock, INODE_BLOCKS, table as u16);
    set_word(&mut superblock, BLOCKS, blocks as u16);
    Ok(V6::boxed(superblock))
}

pub fn decode_inode(raw: &[u8]) -> Inode {
    let mode = word(raw, 0);
    let kind = match (mode & ALLOCATED, mode & TYPE) {
        (0, _) => return Inode::default(),
        (_, 0) => Kind::Regular.mode_bits(),
        (_, kind) => kind,
    };
    let address = |slot| if slot < 8 { word(raw, 8 + 2 * slot) } else { 0 };
    Inode {
        mode: kind | mode & 0o7777,
        links: raw[2].into(),
        uid: raw[3].into(),
        gid: raw[4].into(),
        size: u64::from(raw[5]) << 16 | u64::from(word(raw, 6)),
        addresses: std::array::from_fn(|slot| address(slot).into()),
        depths: if mode & LARGE == 0 {
            SMALL_FILE
        } else {
            LARGE_FILE
        },
        accessed: long(raw, 24),
        modified: long(raw, 28),
        ..Inode::default()
    }
}

impl Layout for V6 {
    fn shape(&self) -> Shape {
        SHAPE
    }

    fn geometry(&self) -> Option<Geometry> {
        geometry(&self.superblock)
    }

    fn decode_inode(&self, raw: &[u8]) -> Inode {
        decode_inode(raw)
    }

    fn encode_inode(&self, inode: &Inode, raw: &mut [u8]) {
        if inode.mode == 0 {
            return raw.fill(0);
        }
        let large = if inode.depths == LARGE_FILE { LARGE } else { 0 };
        set_word(raw, 0, ALLOCATED | large | inode.mode & (TYPE | 0o7777));
        let bytes = [inode.links, inode.uid, inode.gid, (inode.size >> 16) as u16];
        raw[2..6].copy_from_slice(&bytes.map(|value| value as u8));
        set_word(raw, 6, inode.size as u16);
        for (slot, &address) in inode.addresses[..8].iter().enumerate() {
            set_word(raw, 8 + 2 * slot, address as u16);
        }
        set_long(raw, 24, inode.accessed);
        set_long(raw, 28, inode.modified);
    }

    fn depths(&self, size: u64) -> &'static [u8] {
        if size <= 8 * SECTOR {
            SMALL_FILE
        } else {
            LARGE_FILE
        }
    }

    fn free_space(&self) -> &dyn FreeSpace {
        &self.free
    }

    fn free_space_mut(&mut self) -> &mut dyn FreeSpace {
        &mut self.free
    }

    fn flush(&mut self, disk: &Disk, _: Totals) -> Result<()> {
        self.free.encode(&mut self.superblock[FREE_LIST..]);
        set_word(&mut self.superblock, CACHED_INODES, 0);
        disk.write(SECTOR, &self.superblock)
    }
}
