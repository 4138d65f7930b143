//! ROM and RAM, and the shortcuts by which the fast tiers reach them.
//!
//! A shortcut is what to add to an address, and then to `BIAS`, to get the physical one. A page
//! without one has zero, which gives a sum past the end of memory. So one test of the sum's bits
//! finds both a missing shortcut and a misaligned address.

use crate::state::Mode;
use bytemuck::{Pod, Zeroable};
use oldiron_engine::Width;
use std::ops::Range;

pub const PAGE: u32 = 4096;
/// ROM lies below.
pub const RAM_START: u32 = 1 << 20;
const SIZE: u32 = 64 << 20;
pub const FRAMES: usize = (SIZE / PAGE) as usize;
pub const BIAS: u64 = SIZE as u64;
const BANK: u32 = 2 << 20;
const BANKS_TO_A_WINDOW: u32 = 8;
const VIRTUAL_PAGES: usize = 1 << 20;

/// Which of the 32 banks of 2 MiB are fitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Banks(u32);

impl Default for Banks {
    fn default() -> Self {
        Banks::of_windows([16, 0, 0, 0])
    }
}

impl Banks {
    /// The MiB on the card in each window, rounded down to a bank and to 16.
    pub fn of_windows(mebibytes: [u8; 4]) -> Banks {
        let card = |size: u8| ((1u32 << (u32::from(size) / 2).min(BANKS_TO_A_WINDOW)) - 1) as u8;
        Banks(u32::from_le_bytes(mebibytes.map(card)))
    }

    pub fn is_ram(self, address: u32) -> bool {
        (RAM_START..SIZE).contains(&address) && self.0 >> (address / BANK) & 1 != 0
    }

    pub fn is_memory(self, address: u32) -> bool {
        address < RAM_START || self.is_ram(address)
    }
}

/// A page of physical memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(pub u32);

impl Frame {
    pub fn of(address: u32) -> Frame {
        Frame(address / PAGE)
    }

    pub fn start(self) -> u32 {
        self.0 * PAGE
    }

    pub fn bytes(self) -> Range<usize> {
        self.start() as usize..(self.start() + PAGE) as usize
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Read,
    Write,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Memory {
    /// By mode, direction and page. Only the entries in use are ever touched.
    pub shortcuts: [[[u64; VIRTUAL_PAGES]; 2]; 2],
    pub bytes: [u8; SIZE as usize],
}

/// The bits that an aligned physical address may have.
#[inline(always)]
pub const fn physical_mask(width: Width) -> u64 {
    SIZE as u64 - width.bytes()
}

impl Memory {
    #[inline(always)]
    pub fn follow(
        &self,
        mode: Mode,
        direction: Direction,
        width: Width,
        address: u32,
    ) -> Option<u32> {
        let shortcut = self.shortcuts[mode as usize][direction as usize][(address / PAGE) as usize];
        let physical = shortcut.wrapping_add(u64::from(address) + BIAS);
        (physical & !physical_mask(width) == 0).then_some(physical as u32)
    }

    pub fn set_shortcut(
        &mut self,
        mode: Mode,
        direction: Direction,
        address: u32,
        to: Option<Frame>,
    ) {
        let page = address / PAGE;
        let shortcut =
            |to: Frame| u64::from(to.start()).wrapping_sub(u64::from(page * PAGE) + BIAS);
        self.shortcuts[mode as usize][direction as usize][page as usize] = to.map_or(0, shortcut);
    }

    #[inline(always)]
    fn span(width: Width, physical: u32) -> Range<usize> {
        let start = (u64::from(physical) & physical_mask(width)) as usize;
        start..start + width.bytes() as usize
    }

    #[inline(always)]
    pub fn read(&self, width: Width, physical: u32) -> u32 {
        let mut value = [0; 4];
        value[..width.bytes() as usize].copy_from_slice(&self.bytes[Memory::span(width, physical)]);
        u32::from_le_bytes(value)
    }

    #[inline(always)]
    pub fn write(&mut self, width: Width, physical: u32, value: u32) {
        let value = &value.to_le_bytes()[..width.bytes() as usize];
        self.bytes[Memory::span(width, physical)].copy_from_slice(value);
    }
}
