//! What a CPU tells the engine about itself.

use crate::{BlockBuilder, BlockExit, Emitter, Flow, Symbol, Val};
use bytemuck::Pod;

pub trait Isa: Sized + 'static {
    /// Registers and memory. Translated code reads and writes these bytes and no others.
    type State: Pod;
    /// The instructions that a [`Code`](crate::Code) caches. They must never change.
    type Program: Send + Sync;
    /// One pre-decoded instruction.
    type Op: Send + Sync;
    type Stop;

    /// Instructions start at multiples of two to this power.
    const ALIGNMENT_SHIFT: u32;
    /// The parts of `State` that the translator tracks by name: at most 63.
    const SLOTS: &'static [Slot];
    /// Whether regions use [`Emitter::probe`], and so need `checkpoint` and `roll_back`.
    const PROBES: bool = false;
    /// The size of the aligned pages whose instructions can be fetched, or not, all together. A
    /// block stays within one, and what can be fetched changes only between runs.
    const FETCH_PAGE: Option<u64> = None;

    fn pc(state: &Self::State) -> u64;
    fn set_pc(state: &mut Self::State, pc: u64);

    /// Fetches, decodes and runs one instruction, and returns the next address. This is the
    /// reference that the faster paths fall back on, and the only one that raises a fault.
    fn step(
        state: &mut Self::State,
        program: &Self::Program,
        pc: u64,
    ) -> Result<u64, Halt<Self::Stop>>;

    #[inline(always)]
    fn can_fetch(_state: &Self::State, _pc: u64) -> bool {
        true
    }

    /// `can_fetch`, as translated code asks it on coming to another page.
    fn translate_can_fetch<'g>(
        _program: &Self::Program,
        emitter: &mut Emitter<'g>,
        _pc: u64,
    ) -> Val<Symbol<'g>> {
        emitter.constant(1)
    }

    /// Called before `decode`, for a program that learns its instructions from memory.
    fn prepare(_state: &mut Self::State, _program: &Self::Program, _pc: u64) {}

    /// Pre-decodes a run of instructions, and returns the op that ends it.
    fn decode(program: &Self::Program, pc: u64, block: &mut BlockBuilder<Self::Op>) -> Self::Op;

    fn interpret(state: &mut Self::State, ops: &[Self::Op]) -> BlockExit;

    fn translate<'g>(program: &Self::Program, emitter: &mut Emitter<'g>, pc: u64) -> Flow<'g>;

    /// Tells programs apart, for the cache on disk.
    fn identity(_program: &Self::Program) -> Vec<u8> {
        Vec::new()
    }

    /// Whatever else the translations made so far rely on.
    fn assumptions(_program: &Self::Program) -> Vec<u8> {
        Vec::new()
    }

    /// Takes on an earlier run's assumptions, unless they are already untrue.
    fn adopt(_state: &mut Self::State, _program: &Self::Program, _assumptions: &[u8]) -> bool {
        false
    }

    /// Appends to `saved` whatever `roll_back` needs.
    fn checkpoint(_state: &Self::State, _saved: &mut Vec<u8>) {}

    /// Undoes everything since `checkpoint`, stores that should have faulted included.
    fn roll_back(_state: &mut Self::State, _program: &Self::Program, _saved: &[u8]) {}
}

/// An instruction cannot go on in this tier. The stepper's own means that it has faulted.
pub struct Abort;

pub type Attempt<T = ()> = Result<T, Abort>;

/// What a jump is for, which decides how the translator follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jump {
    Plain,
    Call,
    Return,
}

impl Jump {
    /// `resume` is the address of the next instruction.
    pub fn flow<'g>(self, target: Val<Symbol<'g>>, resume: u64) -> Flow<'g> {
        match self {
            Jump::Plain => Flow::Jump(target),
            Jump::Call => Flow::Call { target, resume },
            Jump::Return => Flow::Return(target),
        }
    }
}

/// Why [`Isa::step`] cannot go on. The state's own PC says where it stands.
pub struct Halt<Stop> {
    pub stop: Stop,
    /// Whether the instruction counts as run; one that will be retried does not.
    pub retired: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    Bits8 = 1,
    Bits16 = 2,
    Bits32 = 4,
    Bits64 = 8,
}

impl Width {
    #[inline(always)]
    pub const fn bytes(self) -> u64 {
        self as u64
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.bytes() * 8
    }

    #[inline(always)]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    #[inline(always)]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    #[inline(always)]
    pub const fn signed(self, value: u64) -> i64 {
        let unused = 64 - self.bits();
        (value << unused) as i64 >> unused
    }
}

/// A field of the state.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub offset: usize,
    pub width: Width,
    /// The bits that can be set.
    pub mask: u64,
    pub class: SlotClass,
}

/// The constant array of `$slot(0)`, `$slot(1)` and so on.
#[macro_export]
macro_rules! slot_table {
    ($slot:ident) => {{
        let mut slots = [$slot(0); _];
        let mut number = 0;
        while number < slots.len() {
            slots[number] = $slot(number);
            number += 1;
        }
        slots
    }};
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotClass {
    /// Kept in a host register throughout a region.
    Register,
    /// A `Register` that most instructions change, so that it is written back only on leaving.
    Counter,
    /// Written back between traces, and only if something may read it.
    Memory,
    /// A `Memory` byte that seldom changes, so that code is specialised to its value.
    Mode,
    /// A `Register` whose offset counts from the window's base.
    Windowed,
    /// A `Register` that holds the window's base, counted in slots of its own width.
    WindowBase,
}
