//! Arithmetic on decimal strings, done in `i128`.

use super::Cis;
use super::encoding::{Field, Kind};
use crate::machine::{Attempt, Machine, Space};
use oldiron_engine::{Val, Width};

const CYCLES_PER_DIGIT: u64 = 6;
/// One more than any string has.
const TOO_MANY_DIGITS: u32 = 32;

impl Cis<'_, '_> {
    fn field(&mut self, kind: Kind) -> Attempt<Field> {
        Ok(Field::new(kind, self.pair()?))
    }

    fn load(&mut self, field: Field) -> Attempt<i128> {
        self.charge_digits(field.digits);
        self.with_string(field.address, field.length(), |bytes| field.decode(bytes))
    }

    /// Keeps the low digits of a value that is too long, and its sign even if they are all zero.
    fn store(&mut self, field: Field, value: i128) -> Attempt {
        let (magnitude, limit) = (value.unsigned_abs(), 10_u128.pow(field.digits.into()));
        let overflow = magnitude >= limit;
        let kept = if overflow {
            magnitude % limit
        } else {
            magnitude
        };
        let negative = value < 0 && field.is_signed();
        (self.run.m).write_string(field.address, &field.encode(negative, kept))?;
        self.charge_digits(field.digits);
        self.set_codes([negative && kept != 0, kept == 0, overflow, false])
    }

    fn charge_digits(&mut self, count: u16) {
        self.run.m.charge(Val(u64::from(count) * CYCLES_PER_DIGIT));
    }

    /// The operation takes the second source, then the first. Only division by zero has no result.
    fn arithmetic(&mut self, kind: Kind, operation: fn(i128, i128) -> Option<i128>) -> Attempt {
        let (first, second) = (self.field(kind)?, self.field(kind)?);
        let destination = self.field(kind)?;
        let (right, left) = (self.load(first)?, self.load(second)?);
        match operation(left, right) {
            Some(result) => self.store(destination, result)?,
            None => self.set_codes([false, false, true, true])?,
        }
        self.clear_arguments(0..4);
        Ok(())
    }

    pub fn add(&mut self, kind: Kind) -> Attempt {
        self.arithmetic(kind, i128::checked_add)
    }

    pub fn subtract(&mut self, kind: Kind) -> Attempt {
        self.arithmetic(kind, i128::checked_sub)
    }

    pub fn mulp(&mut self) -> Attempt {
        self.arithmetic(Kind::Packed, |left, right| Some(product(left, right)))
    }

    pub fn divp(&mut self) -> Attempt {
        self.arithmetic(Kind::Packed, i128::checked_div)
    }

    pub fn compare(&mut self, kind: Kind) -> Attempt {
        let (first, second) = (self.field(kind)?, self.field(kind)?);
        let order = self.load(first)?.cmp(&self.load(second)?);
        self.clear_arguments(0..4);
        self.set_codes([order.is_lt(), order.is_eq(), false, false])
    }

    /// The third argument has a signed count in its low byte, and above it a digit to add to the
    /// last one shifted out.
    pub fn shift(&mut self, kind: Kind) -> Attempt {
        let (source, destination) = (self.field(kind)?, self.field(kind)?);
        let [count, rounding] = self.argument()?.to_le_bytes();
        let (value, count) = (self.load(source)?, count as i8);
        let places = u32::from(count.unsigned_abs()).min(TOO_MANY_DIGITS);
        let shifted = match count {
            0.. => product(value, 10_i128.pow(places)),
            _ => {
                let with_one_more = value.abs() / 10_i128.pow(places - 1);
                (with_one_more + i128::from(rounding & 15)) / 10 * value.signum()
            }
        };
        self.store(destination, shifted)?;
        self.clear_arguments(0..2);
        self.clear_arguments(4..5);
        Ok(())
    }

    pub fn convert(&mut self, from: Kind, to: Kind) -> Attempt {
        let (source, destination) = (self.field(from)?, self.field(to)?);
        let value = self.load(source)?;
        self.store(destination, value)?;
        self.clear_arguments(0..2);
        Ok(())
    }

    /// A long has its high word first in registers, but its low word first in memory.
    pub fn decimal_to_long(&mut self, kind: Kind) -> Attempt {
        let (source, pointer) = (self.field(kind)?, self.argument()?);
        let value = self.load(source)?;
        let long = value as i32;
        if self.is_inline() {
            let words = Val((long as u32).rotate_left(16).into());
            (self.run.m).write(Space::Data, Width::Bits32, Val(pointer.into()), words)?;
        } else {
            self.set_pair(2, [(long >> 16) as u16, long as u16]);
        }
        self.clear_arguments(0..2);
        let overflow = value != long.into();
        self.set_codes([long < 0, long == 0, overflow, value < 0 && long != 0])
    }

    pub fn long_to_decimal(&mut self, kind: Kind) -> Attempt {
        let (destination, mut words) = (self.field(kind)?, self.pair()?);
        if self.is_inline() {
            words.reverse();
        }
        let long = i32::from(words[0]) << 16 | i32::from(words[1]);
        self.store(destination, long.into())?;
        self.clear_arguments(2..4);
        Ok(())
    }
}

/// The product, or if that overflows a number that has its sign and its low digits and is still too
/// long for any string.
fn product(a: i128, b: i128) -> i128 {
    const HALF: i128 = 10_i128.pow(TOO_MANY_DIGITS / 2);
    a.checked_mul(b).unwrap_or_else(|| {
        let (x, y) = (a.abs(), b.abs());
        let middle = (x / HALF * (y % HALF) + y / HALF * (x % HALF)) % HALF;
        let low_digits = x % HALF * (y % HALF) + middle * HALF;
        (low_digits + HALF * HALF) * a.signum() * b.signum()
    })
}
