//! Moving, searching and comparing character strings.

use super::Cis;
use crate::machine::{Attempt, Machine, Space};
use crate::meaning::alu;
use oldiron_engine::{Val, Width};

const CYCLES_PER_BYTE: u64 = 6;
/// Up to this many bytes, an instruction counts as one against the budget.
const SHORT: u16 = 256;

#[derive(Clone, Copy)]
struct Characters {
    length: u16,
    address: u16,
}

impl Characters {
    /// What is left after the first `count`.
    fn after(self, count: u16) -> Characters {
        let count = count.min(self.length);
        Characters {
            length: self.length - count,
            address: self.address.wrapping_add(count),
        }
    }
}

impl Cis<'_, '_> {
    fn characters(&mut self) -> Attempt<Characters> {
        let [length, address] = self.pair()?;
        Ok(Characters { length, address })
    }

    fn byte(&mut self, table: u16, index: u16) -> Attempt<u8> {
        Ok(self.read(Space::Data, Width::Bits8, table.wrapping_add(index))? as u8)
    }

    fn set_characters(&mut self, register: u16, string: Characters) {
        self.set_pair(register, [string.length, string.address]);
    }

    fn charge_bytes(&mut self, count: u16) {
        self.run.m.charge(Val(u64::from(count) * CYCLES_PER_BYTE));
        if count > SHORT {
            self.run.m.weigh(count);
        }
    }

    /// The source, the destination and the fill character.
    fn two_strings(&mut self) -> Attempt<(Characters, Characters, u8)> {
        Ok((
            self.characters()?,
            self.characters()?,
            self.argument()? as u8,
        ))
    }

    pub fn movc(&mut self) -> Attempt {
        let (source, destination, fill) = self.two_strings()?;
        let mut bytes = vec![fill; destination.length.into()];
        let length = source.length.min(destination.length);
        self.with_string(source.address, length, |moved| {
            bytes[..moved.len()].copy_from_slice(moved)
        })?;
        self.finish_move(source, destination, &bytes)
    }

    /// Aligns the strings at their ends.
    pub fn movrc(&mut self) -> Attempt {
        let (source, destination, fill) = self.two_strings()?;
        let tail = source.after(source.length.saturating_sub(destination.length));
        let mut bytes = vec![fill; (destination.length - tail.length).into()];
        bytes.extend(self.read_string(tail.address, tail.length)?);
        self.finish_move(source, destination, &bytes)
    }

    pub fn movtc(&mut self) -> Attempt {
        let (source, destination, fill) = self.two_strings()?;
        let table = self.argument()?;
        let mut bytes = self.read_string(source.address, source.length.min(destination.length))?;
        for byte in &mut bytes {
            *byte = self.byte(table, (*byte).into())?;
        }
        bytes.resize(destination.length.into(), fill);
        self.finish_move(source, destination, &bytes)
    }

    fn finish_move(&mut self, from: Characters, to: Characters, bytes: &[u8]) -> Attempt {
        self.run.m.write_string(to.address, bytes)?;
        self.charge_bytes(to.length);
        if !self.is_inline() {
            self.set_register(0, from.after(to.length).length);
        }
        self.clear_arguments(1..4);
        self.compare_codes(Width::Bits16, from.length, to.length)
    }

    fn compare_codes(&mut self, width: Width, first: u16, second: u16) -> Attempt {
        let outcome = alu::compare(width, Val(first.into()), Val(second.into()));
        self.run.set_codes(outcome)
    }

    /// The source of a search. Its register form passes over r2 and r3.
    fn searched(&mut self) -> Attempt<Characters> {
        let source = self.characters();
        self.next_argument = 4;
        source
    }

    /// `locc` and `skpc`.
    pub fn find_character(&mut self, equal: bool) -> Attempt {
        let (source, wanted) = (self.searched()?, self.argument()? as u8);
        self.find(source, |_, byte| Ok((byte == wanted) == equal))
    }

    /// `scanc` and `spanc`. A set is a mask and a table.
    pub fn find_member(&mut self, member: bool) -> Attempt {
        let (source, [mask, table]) = (self.searched()?, self.pair()?);
        self.find(source, |cis, byte| {
            Ok((cis.byte(table, byte.into())? & mask as u8 != 0) == member)
        })
    }

    fn find(
        &mut self,
        source: Characters,
        is_wanted: impl Fn(&mut Self, u8) -> Attempt<bool>,
    ) -> Attempt {
        let mut passed = 0;
        while passed < source.length {
            let byte = self.byte(source.address, passed)?;
            if is_wanted(self, byte)? {
                break;
            }
            passed += 1;
        }
        self.charge_bytes(passed);
        self.finish_search(source.after(passed))
    }

    pub fn matc(&mut self) -> Attempt {
        let (source, object) = (self.characters()?, self.characters()?);
        if object.length > source.length {
            return self.finish_search(source.after(source.length));
        }
        let object = self.read_string(object.address, object.length)?;
        let readable = self.run.m.readable(source.address, source.length.into());
        let passed = match memchr::memmem::find(&readable, &object) {
            Some(position) => position as u16,
            None if readable.len() == source.length.into() => source.length,
            None => {
                let hole = source.after(readable.len() as u16).address;
                return Err(self.run.m.unreadable(hole));
            }
        };
        self.charge_bytes(passed.saturating_add(object.len() as u16));
        self.finish_search(source.after(passed))
    }

    /// Both forms leave the rest of the source in r0 and r1.
    fn finish_search(&mut self, rest: Characters) -> Attempt {
        self.set_characters(0, rest);
        self.compare_codes(Width::Bits16, rest.length, 0)
    }

    /// How many characters can be read, and are the same, at the start of both strings.
    fn equal_start(&self, first: Characters, second: Characters) -> u16 {
        let length = first.length.min(second.length).into();
        let [first, second] =
            [first, second].map(|string| self.run.m.readable(string.address, length));
        let pairs = first.iter().zip(second.iter());
        pairs.take_while(|(one, other)| one == other).count() as u16
    }

    pub fn cmpc(&mut self) -> Attempt {
        let (first, second, fill) = self.two_strings()?;
        let mut passed = self.equal_start(first, second);
        let mut padded = |string: Characters, index| match index < string.length {
            true => self.byte(string.address, index),
            false => Ok(fill),
        };
        let mut last = (0, 0);
        while passed < first.length.max(second.length) {
            last = (padded(first, passed)?, padded(second, passed)?);
            if last.0 != last.1 {
                break;
            }
            passed += 1;
        }
        self.charge_bytes(passed);
        if !self.is_inline() {
            self.set_characters(0, first.after(passed));
            self.set_characters(2, second.after(passed));
        }
        self.compare_codes(Width::Bits8, last.0.into(), last.1.into())
    }
}
