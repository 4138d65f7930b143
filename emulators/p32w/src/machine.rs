//! The primitive operations that every instruction's meaning is built from.

use crate::state::{Control, ControlRow};
use oldiron_engine::{Bits, Val, Width};
use oldiron_p32w_isa::Mnemonic;

pub use oldiron_engine::{Abort, Attempt, Jump};

pub type Value<M> = Val<<M as Machine>::Bits>;

/// Values have 32 bits. The defaults leave an instruction to the stepper.
pub trait Machine {
    type Bits: Bits;

    fn constant(&self, value: u64) -> Value<Self>;
    fn pc(&self) -> u32;
    fn register(&mut self, number: u8) -> Value<Self>;
    /// Keeps the low 32 bits.
    fn set_register(&mut self, number: u8, value: Value<Self>);
    fn control(&mut self, control: Control) -> Value<Self>;
    fn store_control(&mut self, control: Control, value: Value<Self>);
    fn second_word(&mut self) -> Attempt<Value<Self>>;
    fn load(&mut self, width: Width, address: Value<Self>) -> Attempt<Value<Self>>;
    fn store(&mut self, width: Width, address: Value<Self>, value: Value<Self>) -> Attempt;
    fn check_target(&mut self, target: Value<Self>) -> Attempt;
    fn jump(&mut self, kind: Jump, target: Value<Self>);
    fn branch(&mut self, condition: Value<Self>, target: u32);
    fn charge(&mut self, cycles: u64);

    /// `mtcr`, which comes after the check of privilege.
    #[inline(always)]
    fn write_control(&mut self, row: &ControlRow, value: Value<Self>) -> Attempt {
        row.is_plain
            .then(|| self.store_control(row.control, value))
            .ok_or(Abort)
    }

    /// An instruction that acts on the CPU as a whole, or names a reserved control register.
    #[inline(always)]
    fn system(&mut self, _: Mnemonic) -> Attempt {
        Err(Abort)
    }
}

/// What a taken branch costs beyond its row.
pub const TAKEN_CYCLES: u64 = 1;

/// The accessors of a machine that works on the state itself, at the given path from `self`.
macro_rules! state_accessors {
    ($($state:ident).+) => {
        type Bits = u64;

        #[inline(always)]
        fn constant(&self, value: u64) -> Val<u64> {
            Val(value)
        }

        #[inline(always)]
        fn register(&mut self, number: u8) -> Val<u64> {
            Val(self.$($state).+.registers.general[usize::from(number)].into())
        }

        #[inline(always)]
        fn set_register(&mut self, number: u8, value: Val<u64>) {
            let general = &mut self.$($state).+.registers.general;
            general[usize::from(number)] = value.0 as u32;
            general[0] = 0;
        }

        #[inline(always)]
        fn control(&mut self, control: Control) -> Val<u64> {
            Val(self.$($state).+.registers[control].into())
        }

        #[inline(always)]
        fn store_control(&mut self, control: Control, value: Val<u64>) {
            self.$($state).+.registers[control] = value.0 as u32;
        }

        #[inline(always)]
        fn charge(&mut self, cycles: u64) {
            self.$($state).+.cycles += cycles;
        }

        #[inline(always)]
        fn branch(&mut self, condition: Val<u64>, target: u32) {
            if condition.0 != 0 {
                self.charge(crate::machine::TAKEN_CYCLES);
                self.jump(Jump::Plain, Val(target.into()));
            }
        }
    };
}
pub(crate) use state_accessors;
