//! The primitive operations that every instruction's meaning is built from.

use crate::state::Flag;
use crate::stepper::Stepper;
use oldiron_engine::{Bits, Val, Width};
use oldiron_pdp11_isa::{Mode, Register};

pub use oldiron_engine::{Abort, Attempt, Jump};

pub type Value<M> = Val<<M as Machine>::Bits>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Instruction,
    Data,
}

impl Space {
    /// Where a register points.
    #[inline(always)]
    pub fn of(register: Register) -> Space {
        match register {
            Register::Pc => Space::Instruction,
            _ => Space::Data,
        }
    }
}

/// Which of an instruction's two specifiers. A lone one counts as the destination.
#[derive(Clone, Copy)]
pub enum Side {
    Source,
    Destination,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub mode: Mode,
    pub register: Register,
    /// Where the register points.
    pub space: Space,
}

impl Operand {
    #[inline(always)]
    pub fn of(word: u16, side: Side) -> Operand {
        let field = side.field(word);
        let register = Register::of(field);
        Operand {
            mode: Mode::of(field),
            register,
            space: Space::of(register),
        }
    }
}

impl Side {
    #[inline(always)]
    pub fn field(self, word: u16) -> u16 {
        match self {
            Side::Source => word >> 6 & 0o77,
            Side::Destination => word & 0o77,
        }
    }
}

pub trait Machine {
    type Bits: Bits;

    fn constant(&self, value: u64) -> Value<Self>;

    fn operand(&self, word: u16, side: Side) -> Operand;
    /// The operand's word from the instruction stream.
    fn fetch(&mut self, side: Side) -> Attempt<Value<Self>>;
    fn pc(&mut self) -> Value<Self>;

    /// The address that the operand's word gives, counted from the PC.
    #[inline(always)]
    fn fetch_relative(&mut self, side: Side) -> Attempt<Value<Self>> {
        Ok((self.fetch(side)? + self.pc()) & 0xffff)
    }

    fn register(&mut self, register: Register) -> Value<Self>;
    /// Keeps the low 16 bits.
    fn set_register(&mut self, register: Register, value: Value<Self>);

    /// Changes a register before the instruction's accesses are over: once for each side at most.
    #[inline(always)]
    fn step_register(&mut self, _side: Side, register: Register, value: Value<Self>) {
        self.set_register(register, value);
    }

    fn flag(&mut self, flag: Flag) -> Value<Self>;
    fn set_flag(&mut self, flag: Flag, value: Value<Self>);
    /// One of the flags that choose how the FP11 works.
    fn mode(&mut self, flag: Flag) -> u64;
    fn accumulator(&mut self, number: usize) -> Value<Self>;
    fn set_accumulator(&mut self, number: usize, value: Value<Self>);

    fn read(&mut self, space: Space, width: Width, address: Value<Self>) -> Attempt<Value<Self>>;
    /// Only `step_register` may have changed anything before this, and nothing may abort after it.
    fn write(
        &mut self,
        space: Space,
        width: Width,
        address: Value<Self>,
        value: Value<Self>,
    ) -> Attempt;

    fn jump(&mut self, kind: Jump, target: Value<Self>);
    fn branch(&mut self, condition: Value<Self>, target: Value<Self>, extra_cycles: i64);
    /// Adds cycles that depend on the data.
    fn charge(&mut self, cycles: Value<Self>);

    /// Tests a condition that ordinary programs seldom meet. Only the stepper answers yes: the
    /// others hand it the instruction.
    fn rarely(&mut self, condition: Value<Self>) -> Attempt<bool>;

    /// Runs plain Rust on the stepper, to which the others hand the instruction.
    #[inline(always)]
    fn on_stepper<T>(&mut self, _action: impl FnOnce(&mut Stepper) -> Attempt<T>) -> Attempt<T> {
        Err(Abort)
    }
}

/// The part of `Machine` that is the same for both interpreters, each of which has a `state`.
macro_rules! state_accessors {
    () => {
        type Bits = u64;

        #[inline(always)]
        fn constant(&self, value: u64) -> Val<u64> {
            Val(value)
        }

        #[inline(always)]
        fn register(&mut self, register: Register) -> Val<u64> {
            Val(self.state.registers.general[register as usize].into())
        }

        #[inline(always)]
        fn set_register(&mut self, register: Register, value: Val<u64>) {
            self.state.registers.general[register as usize] = value.0 as u16;
        }

        #[inline(always)]
        fn flag(&mut self, flag: Flag) -> Val<u64> {
            Val(self.mode(flag))
        }

        #[inline(always)]
        fn set_flag(&mut self, flag: Flag, value: Val<u64>) {
            self.state.registers.flags[flag as usize] = value.0 as u8;
        }

        #[inline(always)]
        fn mode(&mut self, flag: Flag) -> u64 {
            self.state.registers.flags[flag as usize].into()
        }

        #[inline(always)]
        fn accumulator(&mut self, number: usize) -> Val<u64> {
            Val(self.state.registers.accumulators[number])
        }

        #[inline(always)]
        fn set_accumulator(&mut self, number: usize, value: Val<u64>) {
            self.state.registers.accumulators[number] = value.0;
        }

        #[inline(always)]
        fn charge(&mut self, cycles: Val<u64>) {
            self.state.registers.cycles = self.state.registers.cycles.wrapping_add(cycles.0);
        }
    };
}

pub(crate) use state_accessors;
