//! The tree of indirect blocks between an inode and its data.

use anyhow::Result;

use super::{Inode, Shape, Volume};

impl Shape {
    fn pointers_per_block(&self) -> usize {
        self.block_size / self.pointer.width()
    }

    /// How many blocks of data lie below one address.
    pub(super) fn span(&self, depth: u8) -> u64 {
        (self.pointers_per_block() as u64).pow(depth.into())
    }
}

/// Called with a block's number and, if it holds data, its index in the file. An indirect block is
/// read only if the answer is yes.
pub type Visitor<'a> = dyn FnMut(u32, Option<u64>) -> bool + 'a;

impl Volume {
    /// Visits every block that an inode holds, even past its size, in the file's order.
    pub fn visit_blocks(&self, inode: &Inode, visit: &mut Visitor) {
        let mut index = 0;
        let depths = inode.depths.iter().filter(|_| inode.has_blocks());
        for (&address, &depth) in inode.addresses.iter().zip(depths) {
            self.visit_below(address, depth, index, visit);
            index += self.shape.span(depth);
        }
    }

    fn visit_below(&self, block: u32, depth: u8, first: u64, visit: &mut Visitor) {
        if block != 0 && visit(block, (depth == 0).then_some(first)) && depth > 0 {
            let indexes = (first..).step_by(self.shape.span(depth - 1) as usize);
            for (block, index) in self.pointers(block).into_iter().zip(indexes) {
                self.visit_below(block, depth - 1, index, visit);
            }
        }
    }
}

/// Finds places for a file's blocks, each indirect block just ahead of those below it.
pub struct Placement<'a> {
    pub shape: Shape,
    /// For each block of the file, whether it is more than a hole.
    pub is_stored: &'a [bool],
    pub allocate: &'a mut dyn FnMut() -> Result<u32>,
    /// In the file's order, with 0 for a hole.
    pub data: Vec<u32>,
    /// Each with its contents.
    pub indirect: Vec<(u32, Vec<u8>)>,
}

impl Placement<'_> {
    /// The next address of the inode, or of an indirect block.
    pub fn address(&mut self, depth: u8) -> Result<u32> {
        let rest = &self.is_stored[self.data.len()..];
        let below = &rest[..rest.len().min(self.shape.span(depth) as usize)];
        if !below.contains(&true) {
            self.data.resize(self.data.len() + below.len(), 0);
            return Ok(0);
        }
        let (block, pointer) = ((self.allocate)()?, self.shape.pointer);
        if depth == 0 {
            self.data.push(block);
        } else {
            let mut raw = vec![0; self.shape.block_size];
            for slot in raw.chunks_exact_mut(pointer.width()) {
                pointer.set(slot, self.address(depth - 1)?);
            }
            self.indirect.push((block, raw));
        }
        Ok(block)
    }
}
