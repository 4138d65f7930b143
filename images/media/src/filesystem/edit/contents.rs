//! Writing the blocks of files and directories.

use anyhow::{Result, bail, ensure};

use super::Editor;
use crate::Node;
use crate::bytes::{CHUNK, is_zero};
use crate::filesystem::Entry;
use crate::filesystem::blocks::Placement;

impl Editor {
    /// For each block of a file, whether it gets a place on the disk.
    fn blocks_to_store(&self, node: &Node) -> Result<Vec<bool>> {
        let count = self.volume.blocks_within(node.status.size) as usize;
        let (mut is_stored, size) = (vec![!self.makes_holes; count], self.volume.shape.block_size);
        if self.makes_holes {
            node.pieces(|offset, data| -> Result<()> {
                for (index, block) in (offset as usize / size..).zip(data.chunks(size)) {
                    is_stored[index] = !is_zero(block);
                }
                Ok(())
            })?;
        }
        Ok(is_stored)
    }

    /// Fills these blocks with the data and then zeros, a run of neighbours at a time.
    fn write_blocks(&self, blocks: &[u32], mut data: &[u8]) -> Result<()> {
        let size = self.volume.shape.block_size;
        let runs = blocks.chunk_by(|&block, &next| block != 0 && next == block + 1);
        for run in runs.flat_map(|run| run.chunks(CHUNK / size)) {
            let (part, rest) = data.split_at(data.len().min(run.len() * size));
            if run[0] != 0 {
                let mut whole = part.to_vec();
                whole.resize(run.len() * size, 0);
                self.disk.write(self.volume.position(run[0]), &whole)?;
            }
            data = rest;
        }
        Ok(())
    }

    pub(super) fn set_contents(&mut self, number: u32, node: &Node) -> Result<()> {
        let (shape, size) = (self.volume.shape, node.status.size);
        let (title, largest) = (self.volume.format.title, shape.largest_file);
        ensure!(
            size <= largest,
            "a file in a {title} has at most {largest} bytes"
        );
        self.release_blocks(number)?;
        let (depths, mut addresses) = (self.volume.layout.depths(size), [0; 13]);
        let mut placement = Placement {
            shape,
            is_stored: &self.blocks_to_store(node)?,
            allocate: &mut || self.allocate(),
            data: Vec::new(),
            indirect: Vec::new(),
        };
        for (address, &depth) in addresses.iter_mut().zip(depths) {
            *address = placement.address(depth)?;
        }
        let (blocks, indirect) = (placement.data, placement.indirect);
        for (block, raw) in indirect {
            self.write_blocks(&[block], &raw)?;
        }
        let mut done = 0;
        node.pieces(|offset, data| {
            let first = offset as usize / shape.block_size;
            self.write_blocks(&blocks[done..first], &[])?;
            done = first + data.len().div_ceil(shape.block_size);
            self.write_blocks(&blocks[first..done], data)
        })?;
        self.write_blocks(&blocks[done..], &[])?;
        self.update(number, |inode| {
            (inode.size, inode.addresses, inode.depths) = (size, addresses, depths);
        })
    }

    /// `block`, or if that is a hole a new one of zeros.
    fn or_new(&mut self, block: u32) -> Result<u32> {
        if block != 0 {
            return Ok(block);
        }
        let block = self.allocate()?;
        self.write_blocks(&[block], &[]).map(|()| block)
    }

    /// The block at `index` in a file, allocated if need be after the indirect ones above it.
    fn reach_block(&mut self, number: u32, mut index: u64) -> Result<u32> {
        let (shape, inode) = (self.volume.shape, self.volume.inode(number));
        for (slot, &depth) in inode.depths.iter().enumerate() {
            if let Some(rest) = index.checked_sub(shape.span(depth)) {
                index = rest;
                continue;
            }
            let mut block = self.or_new(inode.addresses[slot])?;
            if inode.addresses[slot] == 0 {
                self.update(number, |inode| inode.addresses[slot] = block)?;
            }
            for span in (0..depth).rev().map(|depth| shape.span(depth)) {
                let width = shape.pointer.width();
                let at = self.volume.position(block) + index / span * width as u64;
                let mut raw = self.disk.bytes.read(at, width);
                (block, index) = (self.or_new(shape.pointer.get(&raw))?, index % span);
                shape.pointer.set(&mut raw, block);
                self.disk.write(at, &raw)?;
            }
            return Ok(block);
        }
        bail!("the directory is too large")
    }

    /// Writes one entry where it belongs, if slots are kept.
    pub(super) fn write_slot(
        &mut self,
        directory: u32,
        slot: usize,
        name: &[u8],
        inode: u32,
    ) -> Result<()> {
        let (shape, name) = (self.volume.shape, name.into());
        if !shape.keeps_slots {
            return Ok(());
        }
        let raw = shape.directories.encode([Entry { name, inode }].iter(), 0);
        let (offset, length) = ((slot * raw.len()) as u64, shape.block_size as u64);
        let block = self.reach_block(directory, offset / length)?;
        self.disk
            .write(self.volume.position(block) + offset % length, &raw)?;
        let end = offset + raw.len() as u64;
        self.update(directory, |inode| inode.size = inode.size.max(end))
    }
}
