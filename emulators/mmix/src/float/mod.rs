//! IEEE arithmetic in every rounding mode, with MMIX's events.
//!
//! Each operation forms its result in 128 bits, exactly or with a sticky low bit, and rounds once.
//! Where Knuth's simulator and the standard part, this follows the simulator: an overflow gives
//! infinity in every mode, and `Underflow` marks every result that is tiny once rounded, exact or
//! not. The stepper drops it when that does not count.

mod real;

use oldiron_mmix_isa::{Event, Rounding};
use real::{LONG, Real, SHORT};
use std::cmp::Ordering;

const SIGN: u64 = 1 << 63;
const INFINITY: u64 = LONG.infinity();
const QUIET: u64 = 1 << 51;
const NAN: u64 = INFINITY | QUIET;
const SHORTENED_BITS: u32 = LONG.fraction_bits - SHORT.fraction_bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub bits: u64,
    pub events: u8,
}

impl Outcome {
    pub fn exact(bits: u64) -> Self {
        Self { bits, events: 0 }
    }

    pub fn invalid(bits: u64) -> Self {
        Self::exact(bits).raising(Event::Invalid, true)
    }

    fn raising(mut self, event: Event, is_raised: bool) -> Self {
        self.events |= event as u8 * u8::from(is_raised);
        self
    }
}

fn is_nan(bits: u64) -> bool {
    bits & !SIGN > INFINITY
}

fn is_infinite(bits: u64) -> bool {
    bits & !SIGN == INFINITY
}

fn is_zero(bits: u64) -> bool {
    bits & !SIGN == 0
}

/// The result if either operand is a NaN: `z` for preference, made quiet.
fn propagated(y: u64, z: u64) -> Option<Outcome> {
    let signals = |bits| is_nan(bits) && bits & QUIET == 0;
    let nan = [z, y].into_iter().find(|&bits| is_nan(bits))?;
    Some(Outcome::exact(nan | QUIET).raising(Event::Invalid, signals(y) || signals(z)))
}

pub fn add(y: u64, z: u64, mode: Rounding) -> Outcome {
    match propagated(y, z) {
        Some(outcome) => outcome,
        None if y == z ^ SIGN && is_infinite(z) => Outcome::invalid(z | NAN),
        None if y == z ^ SIGN => Outcome::exact(SIGN * u64::from(mode == Rounding::Down)),
        None if is_infinite(y) || is_zero(y | z) => Outcome::exact(y),
        None if is_infinite(z) => Outcome::exact(z),
        None => LONG.pack(LONG.unpack(y).plus(LONG.unpack(z)), mode),
    }
}

pub fn subtract(y: u64, z: u64, mode: Rounding) -> Outcome {
    add(y, if is_nan(z) { z } else { z ^ SIGN }, mode)
}

pub fn multiply(y: u64, z: u64, mode: Rounding) -> Outcome {
    let sign = (y ^ z) & SIGN;
    let has_infinity = is_infinite(y) || is_infinite(z);
    match propagated(y, z) {
        Some(outcome) => outcome,
        None if has_infinity && (is_zero(y) || is_zero(z)) => Outcome::invalid(sign | NAN),
        None if has_infinity => Outcome::exact(sign | INFINITY),
        None => {
            let (y, z) = (LONG.unpack(y), LONG.unpack(z));
            let product = Real {
                is_negative: sign != 0,
                digits: y.digits * z.digits,
                exponent: y.exponent + z.exponent,
            };
            LONG.pack(product, mode)
        }
    }
}

pub fn divide(y: u64, z: u64, mode: Rounding) -> Outcome {
    let sign = (y ^ z) & SIGN;
    match propagated(y, z) {
        Some(outcome) => outcome,
        None if is_zero(y | z) || is_infinite(y) && is_infinite(z) => Outcome::invalid(sign | NAN),
        None if is_infinite(y) || is_zero(z) => {
            Outcome::exact(sign | INFINITY).raising(Event::FloatDivideByZero, !is_infinite(y))
        }
        None if is_zero(y) || is_infinite(z) => Outcome::exact(sign),
        None => {
            let (y, z) = (
                LONG.unpack(y).leading_at(112),
                LONG.unpack(z).leading_at(52),
            );
            let digits = y.digits / z.digits;
            let quotient = Real {
                is_negative: sign != 0,
                digits: digits | u128::from(digits * z.digits != y.digits),
                exponent: y.exponent - z.exponent,
            };
            LONG.pack(quotient, mode)
        }
    }
}

pub fn remainder(y: u64, z: u64) -> Outcome {
    match propagated(y, z) {
        Some(outcome) => outcome,
        None if is_infinite(y) || is_zero(z) => Outcome::invalid(y & SIGN | NAN),
        None if is_zero(y) || is_infinite(z) => Outcome::exact(y),
        None => LONG.pack(
            nearest_residue(LONG.unpack(y), LONG.unpack(z)),
            Rounding::Off,
        ),
    }
}

/// `y` less the nearest multiple of `z`, or the even multiple in a tie.
fn nearest_residue(y: Real, z: Real) -> Real {
    let (y, z) = (y.leading_at(52), z.leading_at(53));
    let Ok(mut gap) = u32::try_from(y.exponent - z.exponent) else {
        return y;
    };
    // Working modulo twice the divisor keeps the parity of the quotient.
    let mut residue = y.digits;
    while gap > 0 {
        residue = (residue << gap.min(64)) % (2 * z.digits);
        gap = gap.saturating_sub(64);
    }
    let (parity, residue) = (residue / z.digits, residue % z.digits);
    let is_past_half = 2 * residue + parity > z.digits;
    Real {
        is_negative: y.is_negative != is_past_half,
        digits: if is_past_half {
            z.digits - residue
        } else {
            residue
        },
        exponent: z.exponent,
    }
}

pub fn square_root(z: u64, mode: Rounding) -> Outcome {
    match propagated(z, z) {
        _ if z > SIGN => Outcome::invalid(SIGN | NAN),
        Some(outcome) => outcome,
        None if is_zero(z) || is_infinite(z) => Outcome::exact(z),
        None => {
            let square = LONG.unpack(z);
            let square = square.leading_at(120 + (square.top() & 1) as u32);
            let root = square.digits.isqrt();
            let digits = root | u128::from(root * root != square.digits);
            LONG.pack(
                Real {
                    digits,
                    exponent: square.exponent / 2,
                    ..square
                },
                mode,
            )
        }
    }
}

fn nearest_integer(z: u64, mode: Rounding) -> Real {
    let real = LONG.unpack(z);
    let exponent = real.exponent.max(0);
    Real {
        digits: real.in_units_of(exponent, mode).0,
        exponent,
        ..real
    }
}

pub fn integerize(z: u64, mode: Rounding) -> Outcome {
    match propagated(z, z) {
        Some(outcome) => outcome,
        None if is_infinite(z) => Outcome::exact(z),
        None => LONG.pack(nearest_integer(z, mode), mode),
    }
}

/// The result is taken modulo 2^64.
pub fn fix(z: u64, is_signed: bool, mode: Rounding) -> Outcome {
    if is_nan(z) || is_infinite(z) {
        return Outcome::invalid(z);
    }
    let integer = nearest_integer(z, mode);
    let magnitude = integer.digits << integer.exponent.min(64);
    let (bits, largest) = match integer.is_negative {
        true => ((magnitude as u64).wrapping_neg(), SIGN),
        false => (magnitude as u64, SIGN - 1),
    };
    Outcome::exact(bits).raising(Event::FixOverflow, is_signed && magnitude > largest.into())
}

pub fn float(z: u64, is_signed: bool, mode: Rounding) -> Outcome {
    LONG.pack(Real::integer(z, is_signed), mode)
}

pub fn short_float(z: u64, is_signed: bool, mode: Rounding) -> Outcome {
    let short = SHORT.pack(Real::integer(z, is_signed), mode);
    Outcome {
        bits: widen(short.bits),
        ..short
    }
}

/// A signalling NaN stays one.
pub fn widen(short: u64) -> u64 {
    match short & SHORT.infinity() == SHORT.infinity() {
        true => short << 32 & SIGN | INFINITY | short << SHORTENED_BITS,
        false => LONG.pack(SHORT.unpack(short), Rounding::Off).bits,
    }
}

pub fn shorten(long: u64, mode: Rounding) -> Outcome {
    if long & INFINITY != INFINITY {
        return SHORT.pack(LONG.unpack(long), mode);
    }
    let outcome = propagated(long, long).unwrap_or(Outcome::exact(long));
    let magnitude = outcome.bits >> SHORTENED_BITS & (SHORT.sign() - 1);
    Outcome {
        bits: (long & SIGN) >> 32 | magnitude,
        ..outcome
    }
}

pub fn order(y: u64, z: u64) -> Option<Ordering> {
    f64::from_bits(y).partial_cmp(&f64::from_bits(z))
}

pub fn compare(y: u64, z: u64) -> Outcome {
    order(y, z).map_or(Outcome::invalid(0), |order| {
        Outcome::exact(order as i64 as u64)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closeness {
    /// Either number lies in the other's neighbourhood.
    Similar,
    /// Each does.
    Equivalent,
}

/// A number's neighbourhood reaches `epsilon` times the next power of two to each side of it.
/// There is no answer if any argument is a NaN, or `epsilon` is negative.
pub fn is_close(y: u64, z: u64, epsilon: u64, closeness: Closeness) -> Option<bool> {
    if is_nan(y) || is_nan(z) || epsilon > INFINITY {
        return None;
    }
    let (tolerance, is_either) = (f64::from_bits(epsilon), closeness == Closeness::Similar);
    Some(match (is_infinite(y), is_infinite(z)) {
        (true, true) => y == z || tolerance >= 2.0,
        (true, false) | (false, true) => is_either && tolerance >= 1.0,
        _ if !is_either && is_zero(y) != is_zero(z) => false,
        _ if epsilon == INFINITY => true,
        _ => {
            let (y, z, mut reach) = (LONG.unpack(y), LONG.unpack(z ^ SIGN), LONG.unpack(epsilon));
            let scale = match is_either {
                true => y.exponent.max(z.exponent),
                false => y.exponent.min(z.exponent),
            };
            reach.exponent += scale + LONG.fraction_bits as i32 + 1;
            y.plus(z).size() <= reach.size()
        }
    })
}
