//! The bytes that the engine's tiers work on.

use crate::memory::{Memory, PAGE};
use bytemuck::{Pod, Zeroable};
use oldiron_engine::{Slot, SlotClass, Width};
use oldiron_p32w_isa::SP;
use std::mem::offset_of;
use std::ops::{Index, IndexMut};

/// The bits of STATUS.
pub mod status {
    pub const SUPERVISOR: u32 = 1;
    pub const INTERRUPTS_ENABLED: u32 = 2;
    /// The same two, as they were before the last exception.
    pub const PREVIOUS: u32 = 0b1100;
    pub const PREVIOUS_SHIFT: u32 = 2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    User,
    Supervisor,
}

/// A control register. The discriminant is its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Status,
    Epc,
    Cause,
    BadAddress,
    Vbr,
    /// USP. In user mode, which cannot see it, it holds the supervisor's stack pointer.
    OtherSp,
    Pending,
    Mask,
    Asid,
    TlbHigh,
    TlbLow,
}

pub(crate) struct ControlRow {
    pub control: Control,
    /// The bits that a write keeps.
    pub kept: u32,
    /// Whether a write does nothing but store them.
    pub is_plain: bool,
    pub extra_read_cycles: u64,
}

const fn row(control: Control, kept: u32, is_plain: bool, extra_read_cycles: u64) -> ControlRow {
    ControlRow {
        control,
        kept,
        is_plain,
        extra_read_cycles,
    }
}

pub(crate) const CONTROLS: [ControlRow; 11] = [
    row(Control::Status, 0xF, false, 0),
    row(Control::Epc, u32::MAX, true, 1),
    row(Control::Cause, u32::MAX, true, 1),
    row(Control::BadAddress, u32::MAX, true, 1),
    row(Control::Vbr, u32::MAX, true, 1),
    row(Control::OtherSp, u32::MAX, true, 1),
    row(Control::Pending, 0, false, 0),
    row(Control::Mask, 0xFF, false, 0),
    row(Control::Asid, 0xFF, false, 0),
    row(Control::TlbHigh, 0xFFFF_F1FF, true, 0),
    row(Control::TlbLow, 0xFFFF_F007, true, 0),
];

impl Control {
    pub fn of(number: u8) -> Option<Control> {
        CONTROLS.get(usize::from(number)).map(|row| row.control)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Registers {
    /// With the present mode's stack pointer.
    pub general: [u32; 16],
    pub control: [u32; CONTROLS.len()],
    pub pc: u32,
}

impl Index<Control> for Registers {
    type Output = u32;

    #[inline(always)]
    fn index(&self, control: Control) -> &u32 {
        &self.control[control as usize]
    }
}

impl IndexMut<Control> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, control: Control) -> &mut u32 {
        &mut self.control[control as usize]
    }
}

impl Registers {
    #[inline(always)]
    pub fn mode(&self) -> Mode {
        match self[Control::Status] & status::SUPERVISOR {
            0 => Mode::User,
            _ => Mode::Supervisor,
        }
    }

    pub(crate) fn set_status(&mut self, value: u32) {
        if (self[Control::Status] ^ value) & status::SUPERVISOR != 0 {
            let other = &mut self.control[Control::OtherSp as usize];
            std::mem::swap(&mut self.general[usize::from(SP)], other);
        }
        self[Control::Status] = value;
    }

    /// The lines that would interrupt.
    pub(crate) fn enabled_lines(&self) -> u32 {
        match self[Control::Status] & status::INTERRUPTS_ENABLED {
            0 => 0,
            _ => self[Control::Mask],
        }
    }
}

/// The aligned stretch of addresses that one program covers.
pub const PROGRAM_SPAN: u32 = 16 << 20;
const PROGRAM_PAGES: usize = (PROGRAM_SPAN / PAGE) as usize;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    pub registers: Registers,
    /// Those that the engine's meter does not count.
    pub cycles: u64,
    /// For each mode and page of its program: one more than the frame, if that is known to hold
    /// what the program expects, and otherwise zero.
    pub fetchable: [[u16; PROGRAM_PAGES]; 2],
    pub memory: Memory,
}

impl State {
    /// The word at an address of the mode's program, if its page is fetchable.
    pub fn fetch(&self, mode: Mode, address: u32) -> Option<u32> {
        let frame =
            u32::from(self.fetchable[mode as usize][program_page(address)]).checked_sub(1)?;
        Some(
            self.memory
                .read(Width::Bits32, frame * PAGE + address % PAGE),
        )
    }
}

/// Where `address` is in a row of `fetchable`.
#[inline(always)]
pub fn program_page(address: u32) -> usize {
    (address % PROGRAM_SPAN / PAGE) as usize
}

/// A slot for each general register. The one for r0 is never used.
pub const SLOTS: [Slot; 16] = oldiron_engine::slot_table!(slot);

const fn slot(number: usize) -> Slot {
    Slot {
        offset: offset_of!(State, registers.general) + number * size_of::<u32>(),
        width: Width::Bits32,
        mask: Width::Bits32.mask(),
        class: SlotClass::Register,
    }
}
