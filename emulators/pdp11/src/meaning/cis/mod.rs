//! The commercial instruction set.
//!
//! The hardware suspends these instructions part-way, with its progress in the registers and on the
//! stack. Here each reads all that it needs, makes at most one store, and only then changes the
//! registers, so a fault finds nothing done and the instruction is simply run again.
//!
//! The register form of an instruction takes its arguments from r0 upward. The inline form takes
//! the same ones from the words that follow it, where a pointer stands for each pair of words.

mod character;
mod decimal;
mod encoding;

pub use encoding::Kind;

use super::Run;
use crate::machine::{Attempt, Machine, Side, Space};
use crate::stepper::Stepper;
use oldiron_engine::{Val, Width};
use oldiron_pdp11_isa::{Format, Register};
use std::ops::Range;

/// One instruction being run.
pub struct Cis<'m, 's> {
    run: Run<'m, Stepper<'s>>,
    /// The register that holds the next argument.
    next_argument: u16,
}

impl<M: Machine> Run<'_, M> {
    #[inline(always)]
    pub(super) fn commercial(&mut self, meaning: fn(&mut Cis) -> Attempt) -> Attempt {
        let (opcode, word) = (self.opcode, self.word);
        self.m.on_stepper(|m| {
            meaning(&mut Cis {
                run: Run { m, opcode, word },
                next_argument: 0,
            })
        })
    }
}

impl Cis<'_, '_> {
    pub fn load_descriptors(&mut self, count: u16) -> Attempt {
        let register = Register::of(self.run.word);
        let list = self.run.m.register(register).0 as u16;
        self.set_register(register as u16, list.wrapping_add(2 * count));
        for offset in (0..2 * count).step_by(2) {
            let pointer = self.read(
                Space::of(register),
                Width::Bits16,
                list.wrapping_add(offset),
            )?;
            let descriptor = self.pair_at(pointer)?;
            self.set_pair(offset, descriptor);
        }
        Ok(())
    }

    fn is_inline(&self) -> bool {
        matches!(self.run.opcode.row().format, Format::Inline(_))
    }

    fn argument(&mut self) -> Attempt<u16> {
        let argument = match self.is_inline() {
            true => self.run.m.fetch(Side::Source)?,
            false => self.run.m.register(Register::of(self.next_argument)),
        };
        self.next_argument += 1;
        Ok(argument.0 as u16)
    }

    fn pair(&mut self) -> Attempt<[u16; 2]> {
        let first = self.argument()?;
        match self.is_inline() {
            true => self.pair_at(first),
            false => Ok([first, self.argument()?]),
        }
    }

    fn pair_at(&mut self, address: u16) -> Attempt<[u16; 2]> {
        let pair = (self.run.m).read(Space::Data, Width::Bits32, Val(address.into()))?;
        Ok([(pair.0 >> 16) as u16, pair.0 as u16])
    }

    fn read(&mut self, space: Space, width: Width, address: u16) -> Attempt<u16> {
        Ok(self.run.m.read(space, width, Val(address.into()))?.0 as u16)
    }

    fn with_string<T>(
        &mut self,
        address: u16,
        length: u16,
        look: impl FnOnce(&[u8]) -> T,
    ) -> Attempt<T> {
        let bytes = self.run.m.readable(address, length.into());
        match bytes.len() as u16 {
            read if read < length => Err(self.run.m.unreadable(address.wrapping_add(read))),
            _ => Ok(look(&bytes)),
        }
    }

    fn read_string(&mut self, address: u16, length: u16) -> Attempt<Vec<u8>> {
        self.with_string(address, length, <[u8]>::to_vec)
    }

    fn set_register(&mut self, number: u16, value: u16) {
        (self.run.m).set_register(Register::of(number), Val(value.into()));
    }

    fn set_pair(&mut self, number: u16, [first, second]: [u16; 2]) {
        self.set_register(number, first);
        self.set_register(number + 1, second);
    }

    /// The register form clears the arguments that it has used up.
    fn clear_arguments(&mut self, registers: Range<u16>) {
        if !self.is_inline() {
            registers.for_each(|number| self.set_register(number, 0));
        }
    }

    /// N, Z, V and C.
    fn set_codes(&mut self, codes: [bool; 4]) -> Attempt {
        let bits = (codes.into_iter()).fold(0, |bits, set| bits << 1 | u64::from(set));
        self.run.load_codes(Val(bits))
    }
}
