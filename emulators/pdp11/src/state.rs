//! A process's registers and memory, laid out for translated code to reach.

use crate::memory::Memory;
use bytemuck::{Pod, Zeroable};
use oldiron_engine::{Slot, SlotClass, Width};
use oldiron_pdp11_isa::Register;
use std::mem::offset_of;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    pub registers: Registers,
    pub memory: Memory,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Registers {
    pub general: [u16; 8],
    pub flags: [u8; FLAGS],
    pub exception_code: u16,
    pub exception_address: u16,
    pub accumulators: [u64; ACCUMULATORS],
    /// Cycles that the engine's meter has not seen. It wraps, since a taken `sob` gives one back.
    pub cycles: u64,
    /// The T bit.
    pub traced: u32,
    /// The rest of the status word, and which bits of it the program may change: none, for a user.
    pub system_status: u16,
    pub privileges: u16,
}

pub const ACCUMULATORS: usize = 6;
const FLAGS: usize = Flag::FloatOptions as usize + 1;

/// The parts of the two status words, a byte each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    C,
    V,
    Z,
    N,
    FloatC,
    FloatV,
    FloatZ,
    FloatN,
    /// The high byte of the FP11's status, less what is in `FloatOptions`.
    FloatControl,
    Double,
    Long,
    /// `TRUNCATE` and `TRAP_UNDEFINED`, which translated code checks as one.
    FloatOptions,
}

/// In the order of their bits.
pub const CONDITION_CODES: [Flag; 4] = [Flag::C, Flag::V, Flag::Z, Flag::N];
pub const FLOAT_CODES: [Flag; 4] = [Flag::FloatC, Flag::FloatV, Flag::FloatZ, Flag::FloatN];

pub const TRUNCATE: u64 = 1;
pub const TRAP_UNDEFINED: u64 = 1 << 6;

/// Each flag's part of the FP11's status: its bits, and how far up they lie.
pub const FLOAT_STATUS: [(Flag, u64, u64); 8] = [
    (Flag::FloatC, 1, 0),
    (Flag::FloatV, 1, 1),
    (Flag::FloatZ, 1, 2),
    (Flag::FloatN, 1, 3),
    (Flag::FloatOptions, TRUNCATE | TRAP_UNDEFINED, 5),
    (Flag::Long, 1, 6),
    (Flag::Double, 1, 7),
    (Flag::FloatControl, 0b1100_0111, 8),
];

const TRACE_BIT: u16 = 0o20;

impl Registers {
    /// T, N, Z, V and C.
    pub fn status(&self) -> u16 {
        let codes = CONDITION_CODES.iter().enumerate();
        let others = self.system_status | (self.traced as u16 * TRACE_BIT);
        codes.fold(others, |status, (bit, &flag)| {
            status | u16::from(self.flags[flag as usize]) << bit
        })
    }

    pub fn set_status(&mut self, status: u16) {
        for (bit, flag) in CONDITION_CODES.into_iter().enumerate() {
            self.flags[flag as usize] = (status >> bit & 1) as u8;
        }
        self.traced = (status & TRACE_BIT != 0).into();
        self.system_status = status & self.privileges;
    }
}

// The translator's slots: the general registers but the PC, then flags, then accumulators.
pub const FIRST_FLAG_SLOT: usize = Register::Pc as usize;
pub const FIRST_ACCUMULATOR_SLOT: usize = FIRST_FLAG_SLOT + FLAGS;
pub const SLOTS: [Slot; FIRST_ACCUMULATOR_SLOT + ACCUMULATORS] = oldiron_engine::slot_table!(slot);

const fn slot(number: usize) -> Slot {
    let (array, first, width) = match number {
        0..FIRST_FLAG_SLOT => (offset_of!(State, registers.general), 0, Width::Bits16),
        FIRST_FLAG_SLOT..FIRST_ACCUMULATOR_SLOT => (
            offset_of!(State, registers.flags),
            FIRST_FLAG_SLOT,
            Width::Bits8,
        ),
        _ => (
            offset_of!(State, registers.accumulators),
            FIRST_ACCUMULATOR_SLOT,
            Width::Bits64,
        ),
    };
    let index = number - first;
    let (class, mask) = match width {
        Width::Bits16 => (SlotClass::Register, width.mask()),
        Width::Bits8 if index < Flag::FloatControl as usize => (SlotClass::Memory, 1),
        Width::Bits8 if index > Flag::FloatControl as usize => (SlotClass::Mode, width.mask()),
        _ => (SlotClass::Memory, width.mask()),
    };
    let offset = array + index * width.bytes() as usize;
    Slot {
        offset,
        width,
        mask,
        class,
    }
}
