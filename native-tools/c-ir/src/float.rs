//! Floating-point constants, as the bits of the target's `double`.
//!
//! DEC's double has three more bits of fraction than the host's, so it has arithmetic of its own here.

use crate::BinaryOp;
use std::cmp::Ordering;

const SIGN: u64 = 1 << 63;
const DEC_FRACTION: u32 = 55;
/// A DEC double is its 56-bit mantissa times two to the power of its exponent field less this.
const DEC_BIAS: i32 = 128 + 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    Ieee,
    /// The FP11's F and D formats. Overflow gives the largest number, and underflow zero.
    Dec,
}

/// `mantissa * 2^exponent`, with its sign.
#[derive(Clone, Copy)]
struct Unpacked {
    negative: bool,
    mantissa: u128,
    exponent: i32,
}

impl Unpacked {
    fn new(negative: bool, mantissa: u128, exponent: i32) -> Self {
        Unpacked {
            negative,
            mantissa,
            exponent,
        }
    }

    fn from_dec(bits: u64) -> Self {
        let field = (bits >> DEC_FRACTION) as i32 & 0xff;
        let hidden = 1 << DEC_FRACTION;
        let mantissa = if field == 0 {
            0
        } else {
            bits & (hidden - 1) | hidden
        };
        Self::new(bits & SIGN != 0, mantissa.into(), field - DEC_BIAS)
    }

    /// The same number, cut or padded to a mantissa of `width` bits.
    fn with_width(self, width: u32) -> Self {
        let excess = 128 - self.mantissa.leading_zeros() as i32 - width as i32;
        let mantissa = self.mantissa >> excess.max(0) << (-excess).max(0);
        Self::new(self.negative, mantissa, self.exponent + excess)
    }

    /// Rounds to `width` bits, halves away from zero as the FP11 does.
    fn to_dec(self, width: u32) -> u64 {
        let mut rounded = self.with_width(width + 1);
        rounded.mantissa = (rounded.mantissa + 1) & !1;
        let rounded = rounded.with_width(DEC_FRACTION + 1);
        let field = rounded.exponent + DEC_BIAS;
        let sign = if self.negative { SIGN } else { 0 };
        match field {
            _ if self.mantissa == 0 => 0,
            ..=0 => 0,
            256.. => sign | !SIGN & u64::MAX << (DEC_FRACTION + 1 - width),
            _ => {
                sign | (field as u64) << DEC_FRACTION
                    | rounded.mantissa as u64 & ((1 << DEC_FRACTION) - 1)
            }
        }
    }

    /// Rounds a positive number, halves to even.
    fn to_ieee(self) -> u64 {
        const LEAST_EXPONENT: i32 = -1074;
        let wide = self.with_width(120);
        let exponent = (wide.exponent + 120 - 53).max(LEAST_EXPONENT);
        let cut = (exponent - wide.exponent).min(127);
        let kept = (wide.mantissa + (1 << (cut - 1)) - 1 + (wide.mantissa >> cut & 1)) >> cut;
        let bits = (((exponent - LEAST_EXPONENT) as u128) << 52) + kept;
        match self.mantissa {
            0 => 0,
            _ => bits.min(f64::INFINITY.to_bits().into()) as u64,
        }
    }

    fn signed(self) -> i128 {
        self.mantissa as i128 * if self.negative { -1 } else { 1 }
    }

    fn plus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent) - 64;
        let aligned = |x: Self| (x.signed() << 64) >> (exponent + 64 - x.exponent).min(127);
        let sum = aligned(self) + aligned(other);
        Self::new(sum < 0, sum.unsigned_abs(), exponent)
    }
}

/// Converts decimal text through a 120-bit mantissa, which leaves 56 bits exact in practice.
fn parse_dec(text: &str) -> Option<u64> {
    let (digits, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let mut power = power.parse::<f64>().ok()?.clamp(-1e6, 1e6) as i64;
    power -= digits
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len() as i64);
    let mut number = Unpacked::new(false, 0, 0);
    for digit in digits.chars().filter(|&c| c != '.') {
        if number.mantissa >> 120 == 0 {
            number.mantissa = number.mantissa * 10 + u128::from(digit.to_digit(10)?);
        } else {
            power += 1;
        }
    }
    for _ in 0..power.abs().min(200) {
        number = number.with_width(120);
        number.mantissa = if power > 0 {
            number.mantissa * 10
        } else {
            number.mantissa / 10
        };
    }
    Some(number.to_dec(56))
}

impl FloatFormat {
    /// Reads an unsigned constant without its suffix, such as `1.5e-3`.
    pub fn parse(self, text: &str) -> Option<u64> {
        if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            return self.parse_hexadecimal(digits);
        }
        let host = text.parse::<f64>().ok()?;
        match self {
            Self::Ieee => Some(host.to_bits()),
            Self::Dec => parse_dec(text),
        }
    }

    /// Such as `1.8p3`.
    fn parse_hexadecimal(self, text: &str) -> Option<u64> {
        let (digits, power) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut exponent =
            power.parse::<i32>().ok()?.clamp(-1 << 29, 1 << 29) - 4 * fraction.len() as i32;
        let mut mantissa = None;
        for digit in whole.chars().chain(fraction.chars()) {
            let (digit, so_far) = (u128::from(digit.to_digit(16)?), mantissa.unwrap_or(0));
            mantissa = Some(if so_far >> 100 == 0 {
                so_far << 4 | digit
            } else {
                exponent += 4;
                so_far | digit.min(1)
            });
        }
        let number = Unpacked::new(false, mantissa?, exponent);
        Some(match self {
            Self::Ieee => number.to_ieee(),
            Self::Dec => number.to_dec(56),
        })
    }

    pub fn of_int(self, value: i128) -> u64 {
        match self {
            Self::Ieee => (value as f64).to_bits(),
            Self::Dec => Unpacked::new(value < 0, value.unsigned_abs(), 0).to_dec(56),
        }
    }

    /// Truncates towards zero.
    pub fn to_int(self, bits: u64) -> i128 {
        match self {
            Self::Ieee => f64::from_bits(bits) as i128,
            Self::Dec => {
                let mut x = Unpacked::from_dec(bits);
                x.mantissa = x.mantissa << x.exponent.max(0) >> (-x.exponent).clamp(0, 127);
                x.signed()
            }
        }
    }

    /// The nearest `double` that a `float` can hold.
    pub fn round_to_single(self, bits: u64) -> u64 {
        match self {
            Self::Ieee => f64::from(f64::from_bits(bits) as f32).to_bits(),
            Self::Dec => Unpacked::from_dec(bits).to_dec(24),
        }
    }

    /// The bits of the nearest `float`.
    pub fn single_bits(self, bits: u64) -> u32 {
        match self {
            Self::Ieee => (f64::from_bits(bits) as f32).to_bits(),
            Self::Dec => (self.round_to_single(bits) >> 32) as u32,
        }
    }

    pub fn negate(self, bits: u64) -> u64 {
        // DEC's minus zero is a trap, not a number.
        if self == Self::Dec && bits == 0 {
            0
        } else {
            bits ^ SIGN
        }
    }

    /// `None` if either is a NaN.
    pub fn compare(self, a: u64, b: u64) -> Option<Ordering> {
        let rank = |bits: u64| (bits & !SIGN) as i64 * if bits & SIGN == 0 { 1 } else { -1 };
        match self {
            Self::Ieee => f64::from_bits(a).partial_cmp(&f64::from_bits(b)),
            Self::Dec => Some(rank(a).cmp(&rank(b))),
        }
    }

    /// `None` for an operator that floats lack, or for DEC's division by zero.
    pub fn binary(self, op: BinaryOp, a: u64, b: u64) -> Option<u64> {
        if self == Self::Ieee {
            let (a, b) = (f64::from_bits(a), f64::from_bits(b));
            let result = match op {
                BinaryOp::Add => a + b,
                BinaryOp::Sub => a - b,
                BinaryOp::Mul => a * b,
                BinaryOp::Div => a / b,
                _ => return None,
            };
            // Hosts disagree on the sign of a new NaN.
            return Some(if result.is_nan() { f64::NAN } else { result }.to_bits());
        }
        let (x, y) = (Unpacked::from_dec(a), Unpacked::from_dec(b));
        let negative = x.negative != y.negative;
        let result = match op {
            BinaryOp::Add => x.plus(y),
            BinaryOp::Sub => x.plus(Unpacked::from_dec(self.negate(b))),
            BinaryOp::Mul => {
                Unpacked::new(negative, x.mantissa * y.mantissa, x.exponent + y.exponent)
            }
            BinaryOp::Div => {
                let quotient = (x.mantissa << 64).checked_div(y.mantissa)?;
                Unpacked::new(negative, quotient, x.exponent - 64 - y.exponent)
            }
            _ => return None,
        };
        Some(result.to_dec(56))
    }
}
