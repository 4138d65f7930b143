//! Which addresses the fast tiers may read and write for themselves.
//!
//! They reach the flat windows, but for the stack segment, to which spills may be owed, and for
//! stores below the end of decoded code, which may change it. A program that makes many of those
//! has each store checked against a map of its code instead.

use crate::memory::{FLAT_ABOVE, FLAT_BELOW, flat_index};
use bytemuck::{Pod, Zeroable};
use oldiron_mmix_isa::{DATA_SEGMENT, POOL_SEGMENT, STACK_SEGMENT, TEXT_SEGMENT};
use std::ops::Range;

/// There is one stretch for each value of an address's leading hexadecimal digit.
pub const REACH_SHIFT: u64 = 60;

/// Instructions past this address are stepped.
pub const CODE_SPAN: u64 = 16 << 20;
/// So many stores below the end of code show that a program keeps variables there.
const MANY_STORES: u64 = 2000;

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
    /// How many stores there have been.
    stores_below_code: u64,
    /// Not zero for each octa that holds a decoded instruction.
    pub code_octas: [u8; CODE_SPAN as usize / 8],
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

    /// Notes that the instruction at `address` has been decoded.
    pub fn cover_code(&mut self, address: u64) {
        self.code_octas[address as usize / 8] = 1;
        self.writable
            .set(self.code_end().max((address | 7) + 1)..FLAT_ABOVE);
    }

    #[inline(always)]
    pub fn has_variables_among_code(&self) -> bool {
        self.stores_below_code > MANY_STORES
    }

    #[inline(always)]
    pub fn note_store(&mut self, address: u64, length: usize) {
        if address < self.code_end() {
            self.stores_below_code += 1;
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
