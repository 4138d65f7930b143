//! Which addresses the fast tiers may read and write for themselves.
//!
//! They reach the flat windows, but for the stack segment, to which spills may be owed, and for
//! stores below the end of decoded code, which may change it.

use crate::memory::{FLAT_ABOVE, FLAT_BELOW, flat_index};
use bytemuck::{Pod, Zeroable};
use oldiron_mmix_isa::{DATA_SEGMENT, POOL_SEGMENT, STACK_SEGMENT, TEXT_SEGMENT};
use std::ops::Range;

/// There is one stretch for each value of an address's leading hexadecimal digit.
pub const REACH_SHIFT: u64 = 60;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Reaches {
    pub start: [u64; 16],
    pub length: [u64; 16],
    /// Where each starts in the flat windows.
    pub index: [u64; 16],
}

impl Reaches {
    fn set(&mut self, addresses: Range<u64>) {
        let digit = (addresses.start >> REACH_SHIFT) as usize;
        self.start[digit] = addresses.start;
        self.length[digit] = addresses.end - addresses.start;
        self.index[digit] = flat_index(addresses.start).expect("a flat address") as u64;
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Guards {
    pub readable: Reaches,
    pub writable: Reaches,
    /// The start and end of what has lately been stored below the end of decoded code.
    changed: [u64; 2],
}

impl Guards {
    pub fn open(&mut self) {
        for base in [TEXT_SEGMENT, DATA_SEGMENT, POOL_SEGMENT] {
            self.readable.set(base..base + FLAT_ABOVE);
        }
        for base in [DATA_SEGMENT, POOL_SEGMENT, STACK_SEGMENT] {
            self.readable.set(base - FLAT_BELOW..base);
        }
        self.writable = self.readable;
    }

    #[inline(always)]
    fn code_end(&self) -> u64 {
        self.writable.start[0]
    }

    /// Notes that decoded code reaches to `end` at least.
    pub fn cover_code(&mut self, end: u64) {
        let end = end.next_multiple_of(8).max(self.code_end());
        self.writable.set(end..FLAT_ABOVE);
    }

    #[inline(always)]
    pub fn note_store(&mut self, address: u64, length: usize) {
        if address < self.code_end() {
            let (start, end) = (address & !3, address + length as u64);
            self.changed = match self.changed() {
                earlier if earlier.is_empty() => [start, end],
                earlier => [start.min(earlier.start), end.max(earlier.end)],
            };
        }
    }

    #[inline(always)]
    pub fn changed(&self) -> Range<u64> {
        self.changed[0]..self.changed[1]
    }

    pub fn forget_changes(&mut self) {
        self.changed = [0; 2];
    }
}
