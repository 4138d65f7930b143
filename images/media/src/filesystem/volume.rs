//! One filesystem in a medium: recognising it, and reaching its blocks and inodes.

use std::collections::HashSet;
use std::fs::File;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

use super::{Entry, Format, Geometry, Inode, Layout, Shape};
use crate::bytes::{Bytes, is_zero};

/// How many inodes are looked at to tell formats apart when the root is lost.
const SAMPLE: u32 = 64;
/// And how many when the superblock is lost too.
const WIDE_SAMPLE: u32 = 1024;

/// A filesystem's bytes in a file that may be written.
#[derive(Debug)]
pub struct Disk {
    pub bytes: Bytes,
    file: File,
}

impl Disk {
    /// The part of `file` from `start` on.
    pub fn new(file: &File, start: u64) -> Result<Self> {
        Ok(Self {
            bytes: Bytes::of_file(file.try_clone()?)?.after(start),
            file: file.try_clone()?,
        })
    }

    /// Makes sure that the file reaches to the end of the filesystem.
    pub(super) fn extend(self, length: u64) -> Result<Self> {
        if self.bytes.length() < length {
            let result = self.file.set_len(self.bytes.start() + length);
            result.context("cannot write the new image")?;
        }
        Self::new(&self.file, self.bytes.start())
    }

    /// Zeros are not written over zeros, so the file stays sparse.
    pub fn write(&self, at: u64, data: &[u8]) -> Result<()> {
        if is_zero(data) && is_zero(&self.bytes.read(at, data.len())) {
            return Ok(());
        }
        let result = self.file.write_all_at(data, self.bytes.start() + at);
        result.context("cannot write the new image")
    }
}

pub struct Volume {
    pub format: &'static Format,
    pub bytes: Bytes,
    pub shape: Shape,
    pub geometry: Geometry,
    pub(super) layout: Box<dyn Layout>,
}

impl Volume {
    pub fn open(format: &'static Format, bytes: Bytes) -> Self {
        Self::with_layout(format, (format.open)(&bytes), bytes)
    }

    pub(super) fn with_layout(
        format: &'static Format,
        layout: Box<dyn Layout>,
        bytes: Bytes,
    ) -> Self {
        let (shape, known) = (layout.shape(), layout.geometry());
        let blocks = (bytes.length() / shape.block_size as u64).min(1 << 24) as u32;
        let geometry = known.unwrap_or(Geometry {
            data: 2..blocks.max(2),
            inodes: u16::MAX.into(),
        });
        let mut volume = Self {
            format,
            bytes,
            shape,
            geometry,
            layout,
        };
        if !volume.has_superblock() && volume.has_root() {
            volume.guess_inode_table(shape.root);
        }
        volume
    }

    /// A filesystem whose first blocks are gone, with the number of directories that vouch for it.
    pub fn without_head(format: &'static Format, bytes: &Bytes) -> Option<(usize, Self)> {
        let blank = (format.open)(&bytes.slice(0, 0));
        let mut volume = Self::with_layout(format, blank, bytes.clone());
        let directories: Vec<u32> = (1..=WIDE_SAMPLE)
            .take_while(|&number| volume.inode_position(number) < bytes.length())
            .filter(|&number| volume.dots(number).contains(&number))
            .collect();
        volume.guess_inode_table(*directories.first()?);
        volume.trim_inode_table();
        Some((directories.len(), volume))
    }

    /// The blocks of lost files follow the table, and must not be read as inodes. So it ends at the
    /// first nonsense after the last file with contents.
    fn trim_inode_table(&mut self) {
        let inodes = self.inodes_in_use();
        let is_empty_file =
            |inode: &Inode| inode.kind().is_some() && inode.links > 0 && inode.size == 0;
        let tail = inodes
            .iter()
            .rev()
            .take_while(|(_, inode)| !self.is_plausible(inode));
        if let Some((number, _)) = tail.filter(|(_, inode)| !is_empty_file(inode)).last() {
            self.geometry.inodes = number - 1;
        }
    }

    /// Without a superblock, the table is taken to end at the lowest block that any file has.
    /// The search starts at a sound inode, `number`.
    fn guess_inode_table(&mut self, mut number: u32) {
        let mut end = self.inode(number).addresses[0];
        while self.inode_position(number) < self.position(end) && number <= self.geometry.inodes {
            let inode = self.inode(number);
            let lies_ahead = self.position(inode.addresses[0]) > self.inode_position(number);
            if self.is_plausible(&inode) && lies_ahead {
                end = end.min(inode.addresses[0]);
            }
            number += 1;
        }
        (self.geometry.inodes, self.geometry.data.start) = (number - 1, end);
    }

    pub fn has_superblock(&self) -> bool {
        self.layout.geometry().is_some()
    }

    /// Whether the root inode leads to a block that starts with `.` and `..`.
    pub fn has_root(&self) -> bool {
        self.dots(self.shape.root) == [self.shape.root; 2]
    }

    /// The inodes of the `.` and `..` with which a directory starts.
    fn dots(&self, number: u32) -> Vec<u32> {
        let (inode, mut entries) = (self.inode(number), Vec::new());
        if !inode.is_directory() || !self.is_plausible(&inode) {
            return Vec::new();
        }
        let indirect = 0..inode.depths[0];
        let first = indirect.fold(inode.addresses[0], |block, _| self.pointers(block)[0]);
        self.shape
            .directories
            .decode(&self.block(first), &mut entries);
        let start = entries.iter().take(2);
        let dots = start.filter(|entry| entry.is_dot_or_dot_dot());
        dots.map(|entry| entry.inode).collect()
    }

    fn is_plausible(&self, inode: &Inode) -> bool {
        let is_valid = |block: &u32| self.geometry.data.contains(block);
        inode.kind().is_some()
            && inode.has_blocks()
            && (1..=self.shape.most_links).contains(&inode.links)
            && (1..=self.shape.largest_file).contains(&inode.size)
            && is_valid(&inode.addresses[0])
            && (inode.addresses.iter()).all(|block| *block == 0 || is_valid(block))
    }

    /// How much this looks like a filesystem that has lost its root; 0 is not at all.
    pub fn likelihood(&self) -> usize {
        let (mut is_sound, mut seen) = (self.has_superblock(), 0);
        let result = self.layout.free_space().visit(&self.bytes, &mut |block| {
            is_sound &= self.geometry.data.contains(&block);
            seen += 1;
            seen < 2
        });
        let sample = (1..=SAMPLE).map(|number| self.inode(number));
        match is_sound && (result.is_ok() || seen > 0) {
            true => sample.filter(|inode| self.is_plausible(inode)).count(),
            false => 0,
        }
    }

    /// Where a block lies.
    pub fn position(&self, block: u32) -> u64 {
        u64::from(block) * self.shape.block_size as u64
    }

    /// In bytes, as the superblock has it.
    pub fn length(&self) -> u64 {
        self.position(self.geometry.data.end)
    }

    pub fn block(&self, block: u32) -> Vec<u8> {
        self.bytes.read(self.position(block), self.shape.block_size)
    }

    /// The addresses in an indirect block.
    pub fn pointers(&self, block: u32) -> Vec<u32> {
        let (pointer, data) = (self.shape.pointer, self.block(block));
        let slots = data.chunks_exact(pointer.width());
        slots.map(|raw| pointer.get(raw)).collect()
    }

    pub fn inode_position(&self, number: u32) -> u64 {
        self.shape.inode_table + u64::from(number - 1) * self.shape.inode_size as u64
    }

    pub fn inode(&self, number: u32) -> Inode {
        let raw = (self.bytes).read(self.inode_position(number), self.shape.inode_size);
        self.layout.decode_inode(&raw)
    }

    /// A directory's entries in their order, each with its slot if slots are kept.
    pub fn entries(&self, directory: &Inode) -> Vec<(usize, Entry)> {
        let (format, length) = (self.shape.directories, self.shape.block_size);
        let width = format.slot_width().filter(|_| self.shape.keeps_slots);
        let (mut entries, mut seen) = (Vec::new(), HashSet::new());
        self.visit_blocks(directory, &mut |block, index| {
            if !self.geometry.data.contains(&block) || !seen.insert(block) {
                return false;
            }
            let Some(start) = index.map(|index| index as usize * length) else {
                return true;
            };
            let used = (directory.size as usize).saturating_sub(start).min(length);
            let data = self.block(block);
            for (nth, part) in data[..used].chunks(width.unwrap_or(length)).enumerate() {
                let first = width.map_or(entries.len(), |width| start / width + nth);
                let mut found = Vec::new();
                format.decode(part, &mut found);
                entries.extend((first..).zip(found));
            }
            true
        });
        entries
    }

    /// Those that are not free, with their numbers.
    pub fn inodes_in_use(&self) -> Vec<(u32, Inode)> {
        let Shape { inode_size, .. } = self.shape;
        let length = u64::from(self.geometry.inodes) * inode_size as u64;
        let table = self.bytes.slice(self.shape.inode_table, length);
        let table = table.read(0, table.length() as usize);
        let inodes = table.chunks_exact(inode_size);
        let inodes = (1..).zip(inodes.map(|raw| self.layout.decode_inode(raw)));
        inodes.filter(|(_, inode)| inode.mode != 0).collect()
    }
}
