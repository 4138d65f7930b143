//! The chain of free blocks, the same from V4 to 2.11BSD but for its widths.
//!
//! The superblock holds a count and a stack of block numbers. The number at the bottom is that of a
//! free block which holds the next such stack, or 0 at the end.

use anyhow::{Result, bail};

use super::{Disk, FreeSpace, Number};
use crate::bytes::{Bytes, set_word, word};

#[derive(Clone, Copy, Debug)]
pub struct Widths {
    pub number: Number,
    pub capacity: usize,
    pub block_size: usize,
}

#[derive(Debug)]
pub struct FreeList {
    widths: Widths,
    /// `None` if its count is impossible.
    stack: Option<Vec<u32>>,
}

impl FreeList {
    pub fn decode(widths: Widths, raw: &[u8]) -> Self {
        let count = usize::from(word(raw, 0));
        let numbers = raw[2..].chunks_exact(widths.number.width()).take(count);
        let numbers = numbers.map(|raw| widths.number.get(raw));
        let stack = (count <= widths.capacity).then(|| numbers.collect());
        Self { widths, stack }
    }

    pub fn encode(&self, raw: &mut [u8]) {
        let (stack, number) = (
            self.stack.as_deref().unwrap_or_default(),
            self.widths.number,
        );
        set_word(raw, 0, stack.len() as u16);
        let slots = raw[2..].chunks_exact_mut(number.width());
        for (index, slot) in slots.take(self.widths.capacity).enumerate() {
            number.set(slot, stack.get(index).copied().unwrap_or(0));
        }
    }

    fn load(&self, bytes: &Bytes, block: u32) -> Self {
        let size = self.widths.block_size;
        Self::decode(
            self.widths,
            &bytes.read(u64::from(block) * size as u64, size),
        )
    }
}

impl FreeSpace for FreeList {
    fn name(&self) -> &'static str {
        "free list"
    }

    fn visit(&self, bytes: &Bytes, visit: &mut dyn FnMut(u32) -> bool) -> Result<()> {
        let mut stack = self.stack.clone();
        loop {
            let Some(numbers) = stack else {
                bail!("the free list has an impossible count");
            };
            let Some((&next, rest)) = numbers.split_first() else {
                return Ok(());
            };
            if !rest.iter().all(|&block| visit(block)) || next == 0 || !visit(next) {
                return Ok(());
            }
            stack = self.load(bytes, next).stack;
        }
    }

    fn clear(&mut self) {
        self.stack = Some(vec![0]);
    }

    fn allocate(&mut self, disk: &Disk) -> Option<u32> {
        let stack = self.stack.as_mut()?;
        let block = stack.pop_if(|block| *block != 0)?;
        if stack.is_empty() {
            *self = self.load(&disk.bytes, block);
        }
        Some(block)
    }

    fn release(&mut self, disk: &Disk, block: u32) -> Result<()> {
        match &mut self.stack {
            Some(stack) if stack.len() == self.widths.capacity => {
                let mut raw = vec![0; self.widths.block_size];
                self.encode(&mut raw);
                disk.write(u64::from(block) * raw.len() as u64, &raw)?;
                self.stack = Some(vec![block]);
            }
            Some(stack) if !stack.is_empty() => stack.push(block),
            _ => self.stack = Some(vec![0, block]),
        }
        Ok(())
    }
}
