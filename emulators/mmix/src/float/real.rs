//! Finite numbers with digits to spare, and their rounding to the two formats.

use super::{Outcome, SIGN};
use oldiron_mmix_isa::{Event, Rounding};

pub const LONG: Layout = Layout {
    fraction_bits: 52,
    exponent_bits: 11,
};
pub const SHORT: Layout = Layout {
    fraction_bits: 23,
    exponent_bits: 8,
};

#[derive(Clone, Copy)]
pub struct Layout {
    pub fraction_bits: u32,
    exponent_bits: u32,
}

impl Layout {
    pub const fn sign(self) -> u64 {
        1 << (self.fraction_bits + self.exponent_bits)
    }

    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits)
    }

    /// The power of two of the smallest number.
    const fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1)) - self.fraction_bits as i32
    }

    /// `bits` must be finite.
    pub fn unpack(self, bits: u64) -> Real {
        let magnitude = bits & !self.sign();
        let steps = (magnitude >> self.fraction_bits).saturating_sub(1);
        Real {
            is_negative: bits & self.sign() != 0,
            digits: (magnitude - (steps << self.fraction_bits)).into(),
            exponent: self.least_exponent() + steps as i32,
        }
    }

    pub fn pack(self, real: Real, mode: Rounding) -> Outcome {
        let sign = self.sign() * u64::from(real.is_negative);
        if real.digits == 0 {
            return Outcome::exact(sign);
        }
        let exponent = (real.top() - self.fraction_bits as i32).max(self.least_exponent());
        let (digits, is_inexact) = real.in_units_of(exponent, mode);
        // The leading bit, and any carry out of the rounding, add to the exponent field.
        let steps = (exponent - self.least_exponent()) as u128;
        let magnitude = ((steps << self.fraction_bits) + digits).min(self.infinity().into()) as u64;
        let overflows = magnitude == self.infinity();
        Outcome::exact(sign | magnitude)
            .raising(Event::Inexact, is_inexact || overflows)
            .raising(Event::FloatOverflow, overflows)
            .raising(Event::Underflow, magnitude >> self.fraction_bits == 0)
    }
}

/// `digits` times two to the `exponent`. The digits stay below 2^126.
#[derive(Clone, Copy)]
pub struct Real {
    pub is_negative: bool,
    pub digits: u128,
    pub exponent: i32,
}

impl Real {
    pub fn integer(bits: u64, is_signed: bool) -> Self {
        let is_negative = is_signed && bits & SIGN != 0;
        let digits = if is_negative {
            bits.wrapping_neg()
        } else {
            bits
        };
        Real {
            is_negative,
            digits: digits.into(),
            exponent: 0,
        }
    }

    /// The power of two of the leading bit. The number must not be zero.
    pub fn top(self) -> i32 {
        self.exponent + self.digits.ilog2() as i32
    }

    /// The same number, with its leading bit moved up to `position`.
    pub fn leading_at(self, position: u32) -> Self {
        let shift = position - self.digits.ilog2();
        Real {
            digits: self.digits << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    /// The magnitude rounded to a multiple of two to the `exponent`, and whether that changed it.
    pub fn in_units_of(self, exponent: i32, mode: Rounding) -> (u128, bool) {
        if exponent <= self.exponent {
            return (self.digits << (self.exponent - exponent), false);
        }
        let shift = (exponent - self.exponent).min(127);
        let (kept, lost) = (self.digits >> shift, self.digits & ((1 << shift) - 1));
        let goes_away_from_zero = match mode {
            Rounding::Near => lost + (kept & 1) > 1 << (shift - 1),
            Rounding::Off => false,
            Rounding::Up => lost != 0 && !self.is_negative,
            Rounding::Down => lost != 0 && self.is_negative,
        };
        (kept + u128::from(goes_away_from_zero), lost != 0)
    }

    /// Both must be as `unpack` gives them.
    pub fn plus(self, other: Self) -> Self {
        /// Any further below, a term only decides which way the sum is rounded.
        const REACH: i32 = 66;
        let (large, small) = match self.exponent >= other.exponent {
            true => (self, other),
            false => (other, self),
        };
        let (gap, small_digits) = match large.exponent - small.exponent {
            gap @ ..=REACH => (gap, small.digits),
            _ => (REACH, small.digits.min(1)),
        };
        let signed =
            |real: Real, digits: u128| digits as i128 * (1 - 2 * i128::from(real.is_negative));
        let sum = signed(large, large.digits << gap) + signed(small, small_digits);
        Real {
            is_negative: sum < 0,
            digits: sum.unsigned_abs(),
            exponent: large.exponent - gap,
        }
    }

    /// Orders magnitudes.
    pub fn size(self) -> Option<(i32, u128)> {
        (self.digits != 0).then(|| (self.top(), self.leading_at(127).digits))
    }
}
