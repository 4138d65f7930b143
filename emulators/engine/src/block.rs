//! A pre-decoded run of instructions with one way in and several ways out.

use crate::Isa;
use crate::dispatch::STEP;
use crate::meter::Meter;
use crate::native::Native;
use crate::translate::Modes;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32};

/// Handlers call one another in turn, so this also bounds the host's stack.
const LONGEST_BLOCK: usize = 48;

pub(crate) struct Block<I: Isa> {
    /// The region that starts here, once the translator has tried.
    pub native: OnceLock<Option<Native<I>>>,
    /// How often the interpreter has entered. Lost updates do no harm.
    pub heat: AtomicU32,
    /// Whether a call first led here.
    pub starts_routine: bool,
    pub ops: Box<[I::Op]>,
    /// Indexed by how many instructions were left unrun.
    pub tallies: Box<[Tally]>,
    /// The mode slots on first entry: the translator's guess at them.
    pub modes: Modes,
}

/// What it means to have left a block after a given instruction.
pub(crate) struct Tally {
    pub cost: Meter,
    pub address: u64,
    pub transfer: Transfer,
    pub recorded: AtomicBool,
}

/// What the profile should note about where an instruction leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Plain,
    Call,
    /// A jump to a computed address that is not a return.
    Computed,
}

/// How [`Isa::interpret`] left a block. `rest` is the ops not run, the closing one included.
pub struct BlockExit {
    pub(crate) unrun: usize,
    pub(crate) pc: u64,
}

impl BlockExit {
    #[inline(always)]
    pub fn to<Op>(pc: u64, rest: &[Op]) -> BlockExit {
        let unrun = rest.len().wrapping_sub(1);
        BlockExit { unrun, pc }
    }

    /// Leaves the instruction at `pc` to [`Isa::step`].
    #[inline(always)]
    pub fn step<Op>(pc: u64, rest: &[Op]) -> BlockExit {
        BlockExit::to(pc | STEP, rest)
    }
}

pub struct BlockBuilder<Op> {
    ops: Vec<Op>,
    tallies: Vec<Tally>,
    cost: Meter,
}

impl<Op> BlockBuilder<Op> {
    pub fn is_full(&self) -> bool {
        self.ops.len() >= LONGEST_BLOCK
    }

    pub fn push(&mut self, op: Op, address: u64, cycles: u64, transfer: Transfer) {
        self.ops.push(op);
        self.cost.add(Meter::new(1, cycles));
        self.tally(address, transfer);
    }

    fn tally(&mut self, address: u64, transfer: Transfer) {
        self.tallies.push(Tally {
            cost: self.cost,
            address,
            transfer,
            recorded: AtomicBool::new(false),
        });
    }
}

impl<I: Isa> Block<I> {
    pub fn decode(program: &I::Program, pc: u64, modes: Modes, starts_routine: bool) -> Self {
        let mut builder = BlockBuilder {
            ops: Vec::with_capacity(LONGEST_BLOCK + 1),
            tallies: Vec::with_capacity(LONGEST_BLOCK + 1),
            cost: Meter::default(),
        };
        builder.tally(pc, Transfer::Plain);
        let closing = I::decode(program, pc, &mut builder);
        builder.ops.push(closing);
        Block {
            native: OnceLock::new(),
            heat: AtomicU32::new(0),
            starts_routine,
            ops: builder.ops.drain(..).collect(),
            tallies: builder.tallies.drain(..).rev().collect(),
            modes,
        }
    }

    #[inline(always)]
    pub fn native(&self) -> Option<&Native<I>> {
        self.native.get()?.as_ref()
    }
}

/// Runs `$body` with the constant `$name` at each of 0 to 255: the way to fill a table of handlers.
#[macro_export]
macro_rules! for_each_byte {
    ($name:ident => $body:expr) => {
        $crate::for_each_byte!($name, $body, 0, 128 64 32 16 8 4 2 1)
    };
    ($name:ident, $body:expr, $value:expr, $bit:literal $($bits:literal)*) => {{
        $crate::for_each_byte!($name, $body, $value, $($bits)*);
        $crate::for_each_byte!($name, $body, $value + $bit, $($bits)*);
    }};
    ($name:ident, $body:expr, $value:expr,) => {{
        const $name: usize = $value;
        $body
    }};
}
