//! The filesystem of P32W Unix, and the boot card that carries it. Every number is little-endian.
//!
//! | Blocks of 1 KiB | |
//! |---|---|
//! | 0 | The superblock |
//! | From 1 | Inodes. Inode 0 has a place but is never used |
//! | Then | The bitmap, and then data |

use std::fs::File;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result, ensure};
use oldiron_hostfs::Kind;

use super::bitmap::Bitmap;
use super::{
    DirectoryFormat, Disk, Editor, Format, FreeSpace, Geometry, Inode, Layout, Number, Plan, Shape,
    Totals,
};
use crate::bytes::{Bytes, SECTOR, little, set_little, set_word, word};

pub static FORMAT: Format = Format {
    names: &["p32w"],
    title: "P32W filesystem",
    glance: |head| geometry(head).is_some(),
    open,
    create,
};

const BLOCK: usize = 1024;
const INODE_SIZE: usize = 64;
const INODES_PER_BLOCK: u32 = (BLOCK / INODE_SIZE) as u32;
const DEPTHS: &[u8] = &[0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3];
/// All that 28 bits of sector number reach.
const MOST_BLOCKS: u32 = 1 << 27;
const MOST_INODES: u32 = 1 << 21;

const SHAPE: Shape = Shape {
    block_size: BLOCK,
    inode_size: INODE_SIZE,
    inode_table: (BLOCK + INODE_SIZE) as u64,
    root: 1,
    pointer: Number::Little,
    directories: DirectoryFormat::Fixed {
        number: Number::Little,
        name: 28,
    },
    largest_file: i32::MAX as u64,
    most_links: i16::MAX as u16,
    highest_owner: u16::MAX,
    kinds: &[
        Kind::Regular,
        Kind::Directory,
        Kind::Character,
        Kind::Block,
        Kind::Fifo,
    ],
    has_lost_and_found: false,
    keeps_slots: true,
    is_strict: true,
};

// The fields of the superblock.
const MAGIC: u32 = 0x5033_3246;
const BLOCKS: usize = 4;
const INODES: usize = 8;
const FIRST_BITMAP_BLOCK: usize = 16;
const FIRST_DATA_BLOCK: usize = 20;
const CLEAN: usize = 24;
const FREE_BLOCKS: usize = 28;
const FREE_INODES: usize = 32;

// The fields of an inode, after its four words.
const SIZE: usize = 8;
const MODIFIED: usize = 12;
const CHANGED: usize = 16;
const ADDRESSES: usize = 20;

// The header in a boot card's first sector.
const BOOT_MAGIC: u32 = u32::from_le_bytes(*b"P32B");
const KERNEL_ADDRESS: u32 = 0x0010_0000;
const FIRST_SECTOR: usize = 16;
const BOOT_SECTORS: u32 = 2048;

fn encoded<const N: usize>(numbers: [u32; N]) -> Vec<u8> {
    numbers.map(u32::to_le_bytes).concat()
}

/// The fields that never change, which all follow from two of them.
fn fixed_fields(blocks: u32, inodes: u32) -> Vec<u8> {
    let bitmap = 1 + inodes / INODES_PER_BLOCK;
    let data = bitmap + blocks.div_ceil(8 * BLOCK as u32);
    encoded([MAGIC, blocks, inodes, 1, bitmap, data])
}

fn geometry(superblock: &[u8]) -> Option<Geometry> {
    let (blocks, inodes) = (little(superblock, BLOCKS), little(superblock, INODES));
    let data = little(superblock, FIRST_DATA_BLOCK)..blocks;
    let is_sane = little(superblock, 0) == MAGIC
        && (1..=MOST_INODES).contains(&inodes)
        && inodes % INODES_PER_BLOCK == 0
        && !data.is_empty()
        && blocks <= MOST_BLOCKS
        && superblock.starts_with(&fixed_fields(blocks, inodes));
    is_sane.then(|| Geometry {
        data,
        inodes: inodes - 1,
    })
}

fn bitmap_position(superblock: &[u8]) -> u64 {
    u64::from(little(superblock, FIRST_BITMAP_BLOCK)) * BLOCK as u64
}

fn bitmap_length(blocks: u32) -> usize {
    (blocks as usize).div_ceil(8).next_multiple_of(BLOCK)
}

fn open(bytes: &Bytes) -> Box<dyn Layout> {
    let superblock = bytes.read(0, BLOCK);
    let bitmap = geometry(&superblock).map_or_else(Bitmap::default, |Geometry { data, .. }| {
        let bits = bytes.read(bitmap_position(&superblock), bitmap_length(data.end));
        Bitmap::new(bits, data.end)
    });
    Box::new(Filesystem { superblock, bitmap })
}

fn create(plan: Plan) -> Result<Box<dyn Layout>> {
    let blocks = plan.bytes / BLOCK as u64;
    ensure!(blocks >= 64, "too small to hold a filesystem");
    ensure!(
        blocks <= MOST_BLOCKS.into(),
        "too large: the most is 128 GiB"
    );
    let blocks = blocks as u32;
    let inodes = plan.inodes.unwrap_or((blocks / 8).clamp(64, 1 << 19));
    let is_possible = (1..=MOST_INODES).contains(&inodes);
    ensure!(is_possible, "there may be from 1 to {MOST_INODES} inodes");
    let mut superblock = fixed_fields(blocks, inodes.next_multiple_of(INODES_PER_BLOCK));
    superblock.resize(BLOCK, 0);
    ensure!(
        geometry(&superblock).is_some(),
        "too small to hold {inodes} inodes"
    );
    set_little(&mut superblock, CLEAN, 1);
    let bitmap = Bitmap::new(vec![0; bitmap_length(blocks)], blocks);
    Ok(Box::new(Filesystem { superblock, bitmap }))
}

struct Filesystem {
    superblock: Vec<u8>,
    bitmap: Bitmap,
}

impl Layout for Filesystem {
    fn shape(&self) -> Shape {
        SHAPE
    }

    fn geometry(&self) -> Option<Geometry> {
        geometry(&self.superblock)
    }

    fn decode_inode(&self, raw: &[u8]) -> Inode {
        let [mode, links, uid, gid] = [0, 2, 4, 6].map(|at| word(raw, at));
        let mut inode = Inode {
            mode,
            links,
            uid,
            gid,
            size: little(raw, SIZE).into(),
            depths: DEPTHS,
            accessed: little(raw, MODIFIED),
            modified: little(raw, MODIFIED),
            changed: little(raw, CHANGED),
            ..Inode::default()
        };
        for (address, raw) in inode.addresses.iter_mut().zip(raw[ADDRESSES..].chunks(4)) {
            *address = little(raw, 0);
        }
        inode
    }

    fn encode_inode(&self, inode: &Inode, raw: &mut [u8]) {
        for (at, value) in [
            (0, inode.mode),
            (2, inode.links),
            (4, inode.uid),
            (6, inode.gid),
        ] {
            set_word(raw, at, value);
        }
        let fields = encoded([inode.size as u32, inode.modified, inode.changed]);
        raw[SIZE..ADDRESSES].copy_from_slice(&fields);
        raw[ADDRESSES..].copy_from_slice(&encoded(inode.addresses)[..4 * DEPTHS.len()]);
    }

    fn depths(&self, _: u64) -> &'static [u8] {
        DEPTHS
    }

    fn exact_totals(&self) -> Option<Totals> {
        self.geometry().map(|_| Totals {
            free_blocks: little(&self.superblock, FREE_BLOCKS),
            free_inodes: little(&self.superblock, FREE_INODES),
        })
    }

    fn free_space(&self) -> &dyn FreeSpace {
        &self.bitmap
    }

    fn free_space_mut(&mut self) -> &mut dyn FreeSpace {
        &mut self.bitmap
    }

    fn flush(&mut self, disk: &Disk, totals: Totals) -> Result<()> {
        set_little(&mut self.superblock, FREE_BLOCKS, totals.free_blocks);
        set_little(&mut self.superblock, FREE_INODES, totals.free_inodes);
        let places = (bitmap_position(&self.superblock)..).step_by(BLOCK);
        for (at, part) in places.zip(self.bitmap.bits.chunks(BLOCK)) {
            disk.write(at, part)?;
        }
        disk.write(0, &self.superblock)
    }
}

/// Where the filesystem starts, if these bytes have a boot card's header.
pub(crate) fn start_on_boot_card(bytes: &Bytes) -> Option<u64> {
    let header = bytes.array::<20>(0);
    let sector = match little(&header, FIRST_SECTOR) {
        0 => BOOT_SECTORS,
        sector => sector,
    };
    (little(&header, 0) == BOOT_MAGIC).then_some(u64::from(sector) * SECTOR)
}

/// A new boot card or drive. [`Image::create_with`](crate::Image::create_with) gives it a name.
#[derive(Clone, Copy, Debug)]
pub struct NewDisk<'a> {
    /// Of the whole image.
    pub mebibytes: u32,
    pub inodes: Option<u32>,
    /// A boot card's flat kernel, which may be empty. `None` makes a plain drive.
    pub kernel: Option<&'a [u8]>,
    /// The date of every file that has none of its own.
    pub now: u32,
}

impl NewDisk<'_> {
    /// Writes it to an empty file. `fill` adds what it likes to the empty root directory.
    pub fn write(&self, file: &File, fill: impl FnOnce(&mut Editor) -> Result<()>) -> Result<()> {
        let start = self.kernel.map_or(0, |_| u64::from(BOOT_SECTORS) * SECTOR);
        if let Some(kernel) = self.kernel {
            let (size, room) = (kernel.len() as u64, start - SECTOR);
            ensure!(
                size <= room,
                "the kernel has {size} bytes, and only {room} fit"
            );
            let sectors = size.div_ceil(SECTOR) as u32;
            let mut head = encoded([
                BOOT_MAGIC,
                sectors,
                KERNEL_ADDRESS,
                KERNEL_ADDRESS,
                BOOT_SECTORS,
            ]);
            head.resize(SECTOR as usize, 0);
            head.extend(kernel);
            let result = file
                .write_all_at(&head, 0)
                .and_then(|()| file.set_len(start));
            result.context("cannot write the new image")?;
        }
        let plan = Plan {
            bytes: (u64::from(self.mebibytes) << 20).saturating_sub(start),
            inodes: self.inodes,
        };
        let mut editor = Editor::create(&FORMAT, Disk::new(file, start)?, plan, self.now)?;
        fill(&mut editor)?;
        editor.finish()
    }
}
