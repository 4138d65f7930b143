//! What the CPU reports: why it stopped, and what a single step did.

use oldiron_engine::Width;
use oldiron_mmix_isa::{Call, Instruction, Special};

/// The instruction is over and counted, and the PC is past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Call(Request),
    Refused(Refusal, Origin),
    /// A store was lost. The run cannot go on.
    OutOfMemory,
}

/// A `TRAP` for the operating system, which must finish it with [`Cpu::reply`](crate::Cpu::reply).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub call: Call,
    pub handle: u8,
    /// From `$255`.
    pub argument: u64,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Illegal,
    Privileged,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub address: u64,
    pub instruction: Instruction,
    /// How `RESUME` inserted it, if it came from rX.
    pub ropcode: Option<Ropcode>,
}

/// The high byte of rX.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ropcode {
    Again,
    /// With rY and rZ for operands.
    Continue,
    /// Set `$X` to rZ, and raise the events that rX names.
    Set,
}

impl Ropcode {
    pub(crate) fn of(execution: u64) -> Option<Self> {
        let all = [Self::Again, Self::Continue, Self::Set];
        all.get((execution >> 56) as usize).copied()
    }
}

/// An instruction's inputs, or zero where it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Operands<T> {
    /// In a wyde instruction that reads `$X`, that.
    pub y: T,
    /// In a wyde instruction, the shifted wyde; in a relative one, the address.
    pub z: T,
    /// `$X`, or the special register that the operation reads.
    pub third: T,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub origin: Origin,
    /// The instruction's own, but `ORI` for [`Ropcode::Set`].
    pub opcode: u8,
    pub operands: Operands<u64>,
    /// What went to `$X`. For a branch, whether it was taken.
    pub result: u64,
    pub is_bad_guess: bool,
    /// Every event that was raised, as in rA.
    pub raised: u8,
    /// Those that went to rA and not to a handler.
    pub recorded: u8,
    pub has_tripped: bool,
    /// rL beforehand.
    pub old_local_count: u8,
    /// The register that marks a push or a pop, by the caller's numbering.
    pub hole: u8,
    pub stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackItem {
    Local,
    Global(u8),
    Special(Special),
    /// rG and rA.
    Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub is_store: bool,
    pub address: u64,
    pub width: Width,
    /// What moved and its value, if the register stack made the access.
    pub stack: Option<(StackItem, u64)>,
}

/// Where a step lists its accesses to memory, if anyone wants them.
#[derive(Default)]
pub struct Journal<'a>(pub Option<&'a mut Vec<Access>>);

impl Journal<'_> {
    #[inline(always)]
    fn push(&mut self, access: Access) {
        if let Some(accesses) = &mut self.0 {
            accesses.push(access);
        }
    }

    #[inline(always)]
    pub fn note(&mut self, is_store: bool, width: Width, address: u64) {
        self.push(Access {
            is_store,
            address: address & !(width.bytes() - 1),
            width,
            stack: None,
        });
    }

    #[inline(always)]
    pub fn note_stack(&mut self, is_store: bool, item: StackItem, address: u64, value: u64) {
        self.push(Access {
            is_store,
            address,
            width: Width::Bits64,
            stack: Some((item, value)),
        });
    }
}
