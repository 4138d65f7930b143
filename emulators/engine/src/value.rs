//! The values that an instruction's meaning computes with.
//!
//! A meaning is written once over `Val<B>`. With `B = u64` it runs; with `B = Symbol` the same
//! expressions build the translator's graph. Values are 64 bits, arithmetic wraps, shift counts
//! are taken modulo 64, and a condition is 0 or 1.

use crate::Width;
use std::ops;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    MultiplyHigh,
    /// Unsigned; a divisor of zero counts as one.
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
    Equal,
    Below,
    Less(Width),
    /// Unsigned.
    Larger,
    Float(Float),
    // These ignore their second operand.
    CountOnes,
    ReverseBytes(Width),
    SignExtend(Width),
    LeadingZeros,
    ReverseHalves(Width),
}

/// The host's arithmetic on the bits of IEEE doubles, rounded to nearest. Which NaN comes out
/// depends on the host, so a meaning must not use one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Float {
    Add,
    Subtract,
    Multiply,
    Divide,
    // These ignore their second operand.
    SquareRoot,
    FromSigned,
    /// Rounds to a whole number.
    Round,
    /// Truncates, and saturates.
    ToSigned,
    /// Gives the bits of a single.
    ToSingle,
    FromSingle,
}

impl Float {
    #[inline(always)]
    fn evaluate(self, a: u64, b: u64) -> u64 {
        let (x, y) = (f64::from_bits(a), f64::from_bits(b));
        f64::to_bits(match self {
            Float::Add => x + y,
            Float::Subtract => x - y,
            Float::Multiply => x * y,
            Float::Divide => x / y,
            Float::SquareRoot => x.sqrt(),
            Float::FromSigned => a as i64 as f64,
            Float::Round => x.round_ties_even(),
            Float::ToSigned => return x as i64 as u64,
            Float::ToSingle => return (x as f32).to_bits().into(),
            Float::FromSingle => f32::from_bits(a as u32).into(),
        })
    }
}

impl Op {
    #[inline(always)]
    pub(crate) fn evaluate(self, a: u64, b: u64) -> u64 {
        match self {
            Op::Add => a.wrapping_add(b),
            Op::Subtract => a.wrapping_sub(b),
            Op::Multiply => a.wrapping_mul(b),
            Op::MultiplyHigh => ((u128::from(a) * u128::from(b)) >> 64) as u64,
            Op::Divide => a / b.max(1),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::ShiftLeft => a.wrapping_shl(b as u32),
            Op::ShiftRight => a.wrapping_shr(b as u32),
            Op::ShiftRightSigned => (a as i64).wrapping_shr(b as u32) as u64,
            Op::Equal => u64::from(a == b),
            Op::Below => u64::from(a < b),
            Op::Less(width) => u64::from(width.signed(a) < width.signed(b)),
            Op::Larger => a.max(b),
            Op::Float(float) => float.evaluate(a, b),
            Op::CountOnes => u64::from(a.count_ones()),
            Op::ReverseBytes(width) => a.swap_bytes() >> (64 - width.bits()),
            Op::SignExtend(width) => width.signed(a) as u64,
            Op::LeadingZeros => u64::from(a.leading_zeros()),
            Op::ReverseHalves(Width::Bits64) => {
                let a = a.rotate_left(32);
                (a & EVEN_HALVES) << 16 | (a >> 16) & EVEN_HALVES
            }
            Op::ReverseHalves(Width::Bits32) => u64::from((a as u32).rotate_left(16)),
            Op::ReverseHalves(width) => a & width.mask(),
        }
    }
}

pub(crate) const EVEN_HALVES: u64 = 0x0000_ffff_0000_ffff;

/// What stands behind a [`Val`]: a number, or a node of the translator's graph.
pub trait Bits: Copy {
    /// A constant of the same kind as `self`.
    fn constant(self, value: u64) -> Self;
    fn apply(self, op: Op, other: Self) -> Self;
    fn select(self, if_true: Self, if_false: Self) -> Self;
}

impl Bits for u64 {
    #[inline(always)]
    fn constant(self, value: u64) -> u64 {
        value
    }

    #[inline(always)]
    fn apply(self, op: Op, other: u64) -> u64 {
        op.evaluate(self, other)
    }

    #[inline(always)]
    fn select(self, if_true: u64, if_false: u64) -> u64 {
        if self != 0 { if_true } else { if_false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Val<B>(pub B);

/// The right side of an operator: another value, or a constant.
pub trait Operand<B>: Copy {
    fn beside(self, left: B) -> B;
}

impl<B: Bits> Operand<B> for Val<B> {
    #[inline(always)]
    fn beside(self, _: B) -> B {
        self.0
    }
}

impl<B: Bits> Operand<B> for u64 {
    #[inline(always)]
    fn beside(self, left: B) -> B {
        left.constant(self)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident,)*) => {$(
        impl<B: Bits, R: Operand<B>> ops::$name<R> for Val<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                self.apply(Op::$op, other)
            }
        }
    )*};
}

operators! {
    Add add Add,
    Sub sub Subtract,
    Mul mul Multiply,
    Div div Divide,
    BitAnd bitand And,
    BitOr bitor Or,
    BitXor bitxor Xor,
    Shl shl ShiftLeft,
    Shr shr ShiftRight,
}

impl<B: Bits> Val<B> {
    #[inline(always)]
    fn apply(self, op: Op, other: impl Operand<B>) -> Self {
        Val(self.0.apply(op, other.beside(self.0)))
    }

    /// A constant of the same kind as `self`.
    #[inline(always)]
    pub fn constant(self, value: u64) -> Self {
        Val(self.0.constant(value))
    }

    #[inline(always)]
    pub fn negated(self) -> Self {
        self.constant(0) - self
    }

    /// The opposite of a condition.
    #[inline(always)]
    pub fn inverted(self) -> Self {
        self ^ 1
    }

    #[inline(always)]
    pub fn bit(self, position: u64) -> Self {
        (self >> position) & 1
    }

    #[inline(always)]
    pub fn equals(self, other: impl Operand<B>) -> Self {
        self.apply(Op::Equal, other)
    }

    #[inline(always)]
    pub fn differs(self, other: impl Operand<B>) -> Self {
        self.equals(other).inverted()
    }

    /// Unsigned comparison.
    #[inline(always)]
    pub fn below(self, other: impl Operand<B>) -> Self {
        self.apply(Op::Below, other)
    }

    #[inline(always)]
    pub fn above(self, other: impl Operand<B>) -> Self {
        Val(other.beside(self.0)).below(self)
    }

    /// Signed comparison of the low `width` bits.
    #[inline(always)]
    pub fn less(self, width: Width, other: impl Operand<B>) -> Self {
        self.apply(Op::Less(width), other)
    }

    #[inline(always)]
    pub fn is_negative(self, width: Width) -> Self {
        self.less(width, 0)
    }

    #[inline(always)]
    pub fn sign_extended(self, width: Width) -> Self {
        self.apply(Op::SignExtend(width), 0)
    }

    #[inline(always)]
    pub fn shift_right_signed(self, count: impl Operand<B>) -> Self {
        self.apply(Op::ShiftRightSigned, count)
    }

    /// The upper half of the unsigned 128-bit product.
    #[inline(always)]
    pub fn multiply_high(self, other: Self) -> Self {
        self.apply(Op::MultiplyHigh, other)
    }

    #[inline(always)]
    pub fn leading_zeros(self) -> Self {
        self.apply(Op::LeadingZeros, 0)
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        self.apply(Op::CountOnes, 0)
    }

    /// Unsigned.
    #[inline(always)]
    pub fn at_least(self, other: impl Operand<B>) -> Self {
        self.apply(Op::Larger, other)
    }

    #[inline(always)]
    pub fn float(self, operation: Float, other: impl Operand<B>) -> Self {
        self.apply(Op::Float(operation), other)
    }

    /// The low `width` bits with their bytes in the opposite order.
    #[inline(always)]
    pub fn reverse_bytes(self, width: Width) -> Self {
        self.apply(Op::ReverseBytes(width), 0)
    }

    /// The low `width` bits with their 16-bit parts in the opposite order.
    #[inline(always)]
    pub fn reverse_halves(self, width: Width) -> Self {
        self.apply(Op::ReverseHalves(width), 0)
    }

    #[inline(always)]
    pub fn select(self, if_true: impl Operand<B>, if_false: impl Operand<B>) -> Self {
        Val(self
            .0
            .select(if_true.beside(self.0), if_false.beside(self.0)))
    }

    #[inline(always)]
    pub fn negated_if(self, condition: Self) -> Self {
        condition.select(self.negated(), self)
    }
}
