//! A bit for each block of the filesystem, the least significant first, set if the block is used.

use anyhow::{Result, ensure};

use super::{Disk, FreeSpace};
use crate::bytes::Bytes;

#[derive(Debug, Default)]
pub struct Bitmap {
    /// Whole blocks of them. Those past the end of the filesystem stay 0.
    pub bits: Vec<u8>,
    blocks: u32,
    /// No lower block is free.
    next: u32,
}

impl Bitmap {
    pub fn new(bits: Vec<u8>, blocks: u32) -> Self {
        let next = 0;
        Self { bits, blocks, next }
    }

    fn is_used(&self, block: u32) -> bool {
        self.bits[block as usize / 8] >> (block % 8) & 1 != 0
    }

    fn set_used(&mut self, block: u32) {
        self.bits[block as usize / 8] |= 1 << (block % 8);
    }
}

impl FreeSpace for Bitmap {
    fn name(&self) -> &'static str {
        "map of free blocks"
    }

    fn visit(&self, _: &Bytes, visit: &mut dyn FnMut(u32) -> bool) -> Result<()> {
        if (0..self.blocks).all(|block| self.is_used(block) || visit(block)) {
            let mut spare = self.blocks..8 * self.bits.len() as u32;
            let has_stray = spare.any(|block| self.is_used(block));
            ensure!(!has_stray, "the {} marks blocks past the end", self.name());
        }
        Ok(())
    }

    fn clear(&mut self) {
        let (whole, spare) = self.bits.split_at_mut(self.blocks as usize / 8);
        whole.fill(0xff);
        spare.fill(0);
        (self.blocks / 8 * 8..self.blocks).for_each(|block| self.set_used(block));
    }

    fn allocate(&mut self, _: &Disk) -> Option<u32> {
        self.next = (self.next..self.blocks).find(|&block| !self.is_used(block))?;
        self.set_used(self.next);
        Some(self.next)
    }

    fn release(&mut self, _: &Disk, block: u32) -> Result<()> {
        self.bits[block as usize / 8] &= !(1 << (block % 8));
        self.next = self.next.min(block);
        Ok(())
    }
}
