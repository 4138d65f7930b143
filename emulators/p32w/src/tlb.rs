//! The two direct-mapped TLBs.

use crate::exception::{Cause, Exception};
use crate::memory::{Frame, PAGE};

const ENTRIES: usize = 64;
const USER_END: u32 = 0x8000_0000;
const PAGE_BITS: u32 = !(PAGE - 1);

// In TLBHI.
const INSTRUCTION_SIDE: u32 = 0x100;
const ASID: u32 = 0xFF;
// In TLBLO.
const VALID: u32 = 1;
const WRITABLE: u32 = 2;
const EXECUTABLE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Fetch,
    Read,
    Write,
}

impl Access {
    /// Its bit in TLBHI, the right that it needs, and the cause of a miss.
    fn row(self) -> (u32, u32, Cause) {
        match self {
            Access::Fetch => (INSTRUCTION_SIDE, EXECUTABLE, Cause::FetchMiss),
            Access::Read => (0, VALID, Cause::ReadMiss),
            Access::Write => (0, WRITABLE, Cause::WriteMiss),
        }
    }
}

/// TLBHI and TLBLO, as `tlbw` found them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub high: u32,
    pub low: u32,
}

impl Entry {
    pub fn address(self) -> u32 {
        self.high & PAGE_BITS
    }

    pub fn is_for_fetches(self) -> bool {
        self.high & INSTRUCTION_SIDE != 0
    }

    pub(crate) fn frame(self) -> Frame {
        Frame::of(self.low)
    }

    pub(crate) fn is_writable(self) -> bool {
        self.low & WRITABLE != 0
    }

    /// Whether user mode can reach memory through it.
    pub(crate) fn serves(self, asid: u32) -> bool {
        self.low & VALID != 0 && self.high & ASID == asid && self.high < USER_END
    }
}

pub(crate) struct Tlbs {
    /// For data, then for fetches.
    pub sides: [[Entry; ENTRIES]; 2],
}

/// The side and slot that a TLBHI selects.
fn place(high: u32) -> (usize, usize) {
    let side = usize::from(high & INSTRUCTION_SIDE != 0);
    (side, (high / PAGE) as usize % ENTRIES)
}

impl Tlbs {
    pub fn new() -> Tlbs {
        let sides = [[Entry::default(); ENTRIES]; 2];
        Tlbs { sides }
    }

    /// Returns the entry that it replaces.
    pub fn write(&mut self, entry: Entry) -> Entry {
        let (side, slot) = place(entry.high);
        std::mem::replace(&mut self.sides[side][slot], entry)
    }

    pub fn data_entries(&self, asid: u32) -> impl Iterator<Item = Entry> {
        (self.sides[0].iter().copied()).filter(move |entry| entry.serves(asid))
    }

    /// The physical address of a user's `address`.
    pub fn translate(&self, asid: u32, access: Access, address: u32) -> Result<u32, Exception> {
        if address >= USER_END {
            return Err(Cause::Privilege.at(address));
        }
        let (side_bit, right, miss) = access.row();
        let high = address & PAGE_BITS | side_bit | asid;
        let (side, slot) = place(high);
        let entry = self.sides[side][slot];
        let cause = if entry.high != high || entry.low & VALID == 0 {
            miss
        } else if entry.low & right == 0 {
            Cause::Protect
        } else {
            return Ok(entry.low & PAGE_BITS | address & !PAGE_BITS);
        };
        Err(Exception {
            tlb_high: Some(high),
            ..cause.at(address)
        })
    }
}
