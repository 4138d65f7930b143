//! The primitive operations that every common instruction's meaning is built from.
//!
//! A meaning calls whatever can fail before it changes anything, so that a fast tier can hand the
//! whole instruction to the stepper.

use crate::step::Operands;
use crate::stepper::Stepper;
use oldiron_engine::{Bits, Val, Width};
use oldiron_mmix_isa::{Event, Instruction, Operation, Special};

pub use oldiron_engine::{Abort, Attempt, Jump};

pub type Value<M> = Val<<M as Machine>::Bits>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    X,
    Y,
    Z,
}

impl Field {
    #[inline(always)]
    pub fn of(self, instruction: Instruction) -> u8 {
        match self {
            Field::X => instruction.x(),
            Field::Y => instruction.y(),
            Field::Z => instruction.z(),
        }
    }
}

pub trait Machine {
    type Bits: Bits;

    fn constant(&self, value: u64) -> Value<Self>;
    fn instruction(&self) -> Instruction;
    /// Where the instruction lies.
    fn address(&self) -> u64;

    /// The register that a field names.
    fn register(&mut self, field: Field) -> Value<Self>;
    /// Sets `$X`, which becomes local if it was marginal.
    fn set_result(&mut self, value: Value<Self>);
    /// Only for the registers that hold just what they are given.
    fn special(&mut self, special: Special) -> Value<Self>;
    fn set_special(&mut self, special: Special, value: Value<Self>);

    /// Lets the stepper note the operands, and replace them for `RESUME`.
    #[inline(always)]
    fn review(&mut self, operands: Operands<Value<Self>>) -> Operands<Value<Self>> {
        operands
    }

    /// Both ignore the address's low bits. A load extends with zeros.
    fn load(&mut self, width: Width, address: Value<Self>) -> Attempt<Value<Self>>;
    fn store(&mut self, width: Width, address: Value<Self>, value: Value<Self>) -> Attempt;

    /// Comes before a jump to a computed address changes anything.
    #[inline(always)]
    fn check_target(&mut self, _target: Value<Self>) -> Attempt {
        Ok(())
    }

    /// The PC keeps the target's low bits, though a fetch ignores them.
    fn jump(&mut self, kind: Jump, target: Value<Self>);
    /// Also counts the guess, and the cost of a bad one.
    fn branch(&mut self, condition: Value<Self>, target: Value<Self>, is_probable: bool);
    /// What a push or a pop with this X field does to the register stack.
    fn push(&mut self) -> Attempt;
    fn pop(&mut self) -> Attempt;

    /// Tests a condition that ordinary programs seldom meet. Only the stepper answers yes: the
    /// others hand it the instruction.
    fn rarely(&mut self, condition: Value<Self>) -> Attempt<bool>;

    /// Raises an event if the condition holds. That matters unless rA has the event already and
    /// its trip is disabled.
    #[inline(always)]
    fn event(&mut self, _event: Event, condition: Value<Self>) -> Attempt {
        self.rarely(condition).map(drop)
    }

    /// An operation with no common meaning.
    #[inline(always)]
    fn uncommon(&mut self, operation: Operation, _: Operands<Value<Self>>) -> Attempt {
        self.on_stepper(|stepper| stepper.execute_rare(operation))
    }

    /// Runs plain Rust on the stepper, to which the others hand the instruction.
    #[inline(always)]
    fn on_stepper(&mut self, _action: impl FnOnce(&mut Stepper) -> Attempt) -> Attempt {
        Err(Abort)
    }
}
