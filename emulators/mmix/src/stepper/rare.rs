//! The instructions that only the stepper runs.

use super::{FINISHED, Stepper};
use crate::float::{self, Closeness, Outcome};
use crate::machine::{Attempt, Machine};
use crate::step::{Operands, Refusal, Request, Ropcode, Stop};
use oldiron_engine::Val;
use oldiron_engine::Width::{Bits32, Bits64};
use oldiron_mmix_isa::Operation::{self, *};
use oldiron_mmix_isa::{Call, Instruction, Rounding, Special};

impl Stepper<'_> {
    #[inline(never)]
    pub fn execute_rare(&mut self, operation: Operation) -> Attempt {
        let (word, Operands { y, z, third }) = (self.instruction(), self.step.operands);
        let address = Val(y.wrapping_add(z));
        let result = match operation {
            Divu => {
                let (quotient, remainder) = divide_wide(third, y, z);
                self.state.set_special(Special::R, remainder);
                quotient
            }
            Ldsf => float::widen(self.load(Bits32, address)?.0),
            Stsf => {
                let short = self.accept(float::shorten(third, self.rounding()));
                return self.store(Bits32, address, Val(short));
            }
            Cswap => {
                let found = self.load(Bits64, address)?.0;
                let expected = self.state.special(Special::P);
                // `$X` can be seen in memory afterwards; the old rP cannot.
                self.step.operands.third = expected;
                self.state.set_special(Special::P, found);
                if found == expected {
                    self.store(Bits64, address, Val(third))?;
                }
                u64::from(found == expected)
            }
            Get => {
                let special = self.named_special(word.z())?;
                self.state.special(special)
            }
            Put => {
                let special = self.named_special(word.x())?;
                let outcome = self.state.put(special, z);
                return outcome.or_else(|refusal| self.refuse(refusal));
            }
            Save => {
                self.require(self.state.is_global(word.x()) && word.yz() == 0)?;
                self.state.save(&mut self.journal)
            }
            Unsave => {
                self.require(word.x() == 0 && word.y() == 0)?;
                self.state.unsave(z, &mut self.journal);
                return Ok(());
            }
            Sync => {
                return match word.xyz() {
                    0..4 => Ok(()),
                    4..8 => self.refuse(Refusal::Privileged),
                    _ => self.refuse(Refusal::Illegal),
                };
            }
            Ldvts => return self.refuse(Refusal::Privileged),
            Trip => {
                self.trip(0, y, z);
                return Ok(());
            }
            Trap => return self.trap(),
            Resume => return self.resume(),
            _ => {
                let outcome = self.floating(operation)?;
                self.accept(outcome)
            }
        };
        self.set_result(Val(result));
        Ok(())
    }

    fn require(&mut self, is_legal: bool) -> Attempt {
        match is_legal {
            true => Ok(()),
            false => self.refuse(Refusal::Illegal),
        }
    }

    fn named_special(&mut self, number: u8) -> Attempt<Special> {
        match Special::from_number(number) {
            Some(special) if self.instruction().y() == 0 => Ok(special),
            _ => self.refuse(Refusal::Illegal),
        }
    }

    fn rounding(&self) -> Rounding {
        Rounding::from_bits(self.state.rounding)
    }

    fn accept(&mut self, outcome: Outcome) -> u64 {
        self.step.raised |= outcome.events;
        outcome.bits
    }

    fn floating(&mut self, operation: Operation) -> Attempt<Outcome> {
        let Operands { y, z, third } = self.step.operands;
        let current = self.rounding();
        let mut chosen = || match y {
            0 => Ok(current),
            1..=4 => Ok(Rounding::from_bits(y)),
            _ => self.refuse(Refusal::Illegal),
        };
        let truth = |holds: bool| Outcome::exact(holds.into());
        let closeness = |closeness| float::is_close(y, z, third, closeness);
        Ok(match operation {
            Fadd => float::add(y, z, current),
            Fsub => float::subtract(y, z, current),
            Fmul => float::multiply(y, z, current),
            Fdiv => float::divide(y, z, current),
            Frem => float::remainder(y, z),
            Fsqrt => float::square_root(z, chosen()?),
            Fint => float::integerize(z, chosen()?),
            Fix | Fixu => float::fix(z, operation == Fix, chosen()?),
            Flot | Flotu => float::float(z, operation == Flot, chosen()?),
            Sflot | Sflotu => float::short_float(z, operation == Sflot, chosen()?),
            Fcmp => float::compare(y, z),
            Fun => truth(float::order(y, z).is_none()),
            Feql => truth(float::order(y, z).is_some_and(|order| order.is_eq())),
            Fune => truth(closeness(Closeness::Similar).is_none()),
            Feqle => closeness(Closeness::Equivalent).map_or(Outcome::invalid(0), truth),
            Fcmpe => match closeness(Closeness::Similar) {
                None => Outcome::invalid(0),
                Some(true) => Outcome::exact(0),
                Some(false) => float::compare(y, z),
            },
            _ => unreachable!("{operation:?} has a common meaning"),
        })
    }

    fn trap(&mut self) -> Attempt {
        let (word, Operands { y, z, .. }) = (self.instruction(), self.step.operands);
        let Some(call) = Call::from_number(word.y()).filter(|_| word.x() == 0) else {
            return self.refuse(Refusal::Privileged);
        };
        self.note_interruption([Special::WW, Special::XX, Special::YY, Special::ZZ], y, z);
        self.step.stop = Some(Stop::Call(Request {
            call,
            handle: word.z(),
            argument: self.state.register(u8::MAX),
            origin: self.step.origin,
        }));
        Ok(())
    }

    fn resume(&mut self) -> Attempt {
        self.require(self.instruction().xyz() == 0)?;
        self.state.pc = self.state.special(Special::W);
        let execution = self.state.special(Special::X);
        if execution & FINISHED != 0 {
            return Ok(());
        }
        let inserted = Instruction(execution as u32);
        let has_place = !self.state.is_marginal(inserted.x());
        let computes = matches!(inserted.opcode() >> 4, 0..=3 | 6 | 7 | 0xc..=0xe);
        let is_legal = match Ropcode::of(execution) {
            Some(Ropcode::Again) => true,
            Some(Ropcode::Continue) => has_place && computes,
            Some(Ropcode::Set) => has_place,
            None => false,
        };
        self.require(is_legal && inserted.row().operation != Resume)?;
        self.state.resuming = 1;
        Ok(())
    }
}

/// A quotient that would not fit leaves the dividend's halves as they are.
fn divide_wide(high: u64, low: u64, divisor: u64) -> (u64, u64) {
    if high >= divisor {
        return (high, low);
    }
    let (dividend, divisor) = (
        u128::from(high) << 64 | u128::from(low),
        u128::from(divisor),
    );
    ((dividend / divisor) as u64, (dividend % divisor) as u64)
}
