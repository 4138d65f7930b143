//! Floating point on the host's own, where that is sure to be what MMIX gives: when rounding to
//! nearest, with a normal result or an exact zero. The only event left is `Inexact`, and whether it
//! arises is worked out only until rA has it.

use super::{Fast, Tier, Value};
use crate::machine::{Abort, Attempt, Machine};
use crate::meaning::three_way;
use crate::state::State;
use crate::step::Operands;
use oldiron_engine::Width::{Bits32, Bits64};
use oldiron_engine::{Bits, Float, Val};
use oldiron_mmix_isa::Event;
use oldiron_mmix_isa::Operation::{self, *};
use std::mem::offset_of;

const SIGN: u64 = 1 << 63;
const FRACTION_BITS: u64 = 52;
const HIDDEN: u64 = 1 << FRACTION_BITS;
const INFINITY: u64 = f64::INFINITY.to_bits();
const SHORT_INFINITY: u64 = f32::INFINITY.to_bits() as u64;
/// What a Y field may say.
const CURRENT_MODE: u8 = 0;
const ROUND_OFF: u8 = 1;
const ROUND_NEAR: u8 = 4;

impl<T: Tier> Fast<T> {
    #[inline(always)]
    pub(super) fn floating(
        &mut self,
        operation: Operation,
        operands: Operands<Value<T>>,
    ) -> Attempt {
        let Operands { y, z, third } = operands;
        let result = match operation {
            Fadd | Fsub => {
                let (sum, z) = match operation {
                    Fadd => (y.float(Float::Add, z), z),
                    _ => (y.float(Float::Subtract, z), z ^ SIGN),
                };
                // Taking the larger term from a sum is exact.
                let lost =
                    (sum.float(Float::Subtract, y) ^ z) | (sum.float(Float::Subtract, z) ^ y);
                self.accept(CURRENT_MODE, sum, is_zero(sum), is_zero(lost).inverted())?
            }
            Fmul => {
                let product = y.float(Float::Multiply, z);
                let is_exact_zero = is_zero(product) & (is_zero(y) | is_zero(z));
                self.accept(CURRENT_MODE, product, is_exact_zero, is_long_product(y, z))?
            }
            Fdiv => {
                let quotient = y.float(Float::Divide, z);
                let is_exact_zero = is_zero(quotient) & is_zero(y);
                self.accept(
                    CURRENT_MODE,
                    quotient,
                    is_exact_zero,
                    may_miss(quotient, z, y),
                )?
            }
            Fsqrt => {
                let root = z.float(Float::SquareRoot, 0);
                self.accept(
                    self.instruction.y(),
                    root,
                    is_zero(z),
                    may_miss(root, root, z),
                )?
            }
            Flot | Flotu | Sflot | Sflotu => self.convert_integer(operation, z)?,
            Fix | Fixu if self.instruction.y() == ROUND_OFF => {
                self.modest(z)?.float(Float::ToSigned, 0)
            }
            Fix | Fixu => self.nearest_integer(z)?.float(Float::ToSigned, 0),
            Fint => self.nearest_integer(z)?,
            Fcmp => three_way(self.rank(y)?, self.rank(z)?),
            Feql => self.rank(y)?.equals(self.rank(z)?),
            Fun => is_nan(y) | is_nan(z),
            Ldsf => {
                let short = self.load(Bits32, y + z)?;
                self.tier
                    .give_up_if((short & SHORT_INFINITY).equals(SHORT_INFINITY))?;
                short.float(Float::FromSingle, 0)
            }
            Stsf => {
                let short = self.shorten(CURRENT_MODE, third)?;
                return self.store(Bits32, y + z, short);
            }
            _ => return Err(Abort),
        };
        self.set_result(result);
        Ok(())
    }

    #[inline(always)]
    fn require_nearest(&mut self, mode: u8) -> Attempt {
        match mode {
            CURRENT_MODE => {
                let rounding = self.field(offset_of!(State, rounding));
                self.tier.give_up_if(rounding)
            }
            ROUND_NEAR => Ok(()),
            _ => Err(Abort),
        }
    }

    #[inline(always)]
    fn allow_inexact(&mut self, mode: u8, may_be_inexact: Value<T>) -> Attempt {
        self.require_nearest(mode)?;
        let matters = self.matters(Event::Inexact);
        self.tier.give_up_if(matters & may_be_inexact)
    }

    #[inline(always)]
    fn accept(
        &mut self,
        mode: u8,
        result: Value<T>,
        is_exact_zero: Value<T>,
        may_be_inexact: Value<T>,
    ) -> Attempt<Value<T>> {
        self.tier
            .give_up_if(is_abnormal(result) & is_exact_zero.inverted())?;
        self.allow_inexact(mode, may_be_inexact).map(|()| result)
    }

    #[inline(always)]
    fn convert_integer(&mut self, operation: Operation, z: Value<T>) -> Attempt<Value<T>> {
        if matches!(operation, Flotu | Sflotu) {
            self.tier.give_up_if(z.is_negative(Bits64))?;
        }
        let (mode, long) = (self.instruction.y(), z.float(Float::FromSigned, 0));
        let is_inexact = long.float(Float::ToSigned, 0).differs(z) | z.equals(!SIGN);
        if matches!(operation, Flot | Flotu) {
            return self.allow_inexact(mode, is_inexact).map(|()| long);
        }
        // Rounding twice could go wrong.
        self.tier.give_up_if(is_inexact)?;
        Ok(self.shorten(mode, long)?.float(Float::FromSingle, 0))
    }

    #[inline(always)]
    fn shorten(&mut self, mode: u8, long: Value<T>) -> Attempt<Value<T>> {
        let short = long.float(Float::ToSingle, 0);
        let exponent = short & SHORT_INFINITY;
        let is_abnormal = exponent.equals(0) | exponent.equals(SHORT_INFINITY);
        self.tier
            .give_up_if(is_abnormal & is_zero(long).inverted())?;
        self.allow_inexact(mode, short.float(Float::FromSingle, 0).differs(long))?;
        Ok(short)
    }

    /// `z`, if its integer part fits in an octa.
    #[inline(always)]
    fn modest(&mut self, z: Value<T>) -> Attempt<Value<T>> {
        let is_large = (z << 1).below((SIGN as f64).to_bits() << 1).inverted();
        self.tier.give_up_if(is_large).map(|()| z)
    }

    #[inline(always)]
    fn nearest_integer(&mut self, z: Value<T>) -> Attempt<Value<T>> {
        self.require_nearest(self.instruction.y())?;
        Ok(self.modest(z)?.float(Float::Round, 0))
    }

    /// An integer that orders as the number does.
    #[inline(always)]
    fn rank(&mut self, number: Value<T>) -> Attempt<Value<T>> {
        self.tier.give_up_if(is_nan(number))?;
        let sign = number.shift_right_signed(63);
        Ok((number ^ (sign >> 1)) - sign)
    }
}

#[inline(always)]
fn is_zero<B: Bits>(number: Val<B>) -> Val<B> {
    (number << 1).equals(0)
}

#[inline(always)]
fn is_nan<B: Bits>(number: Val<B>) -> Val<B> {
    ((number << 1) >> 1).above(INFINITY)
}

/// Zero, subnormal, infinite or a NaN.
#[inline(always)]
fn is_abnormal<B: Bits>(number: Val<B>) -> Val<B> {
    (((number << 1) >> (FRACTION_BITS + 1)) - 1).above((INFINITY >> FRACTION_BITS) - 2)
}

/// Whether the product may have more than 53 significant bits. A subnormal factor is taken to have
/// its hidden bit, which can only lengthen the product.
#[inline(always)]
fn is_long_product<B: Bits>(y: Val<B>, z: Val<B>) -> Val<B> {
    let (y, z) = (y & (HIDDEN - 1) | HIDDEN, z & (HIDDEN - 1) | HIDDEN);
    let carry = y.multiply_high(z) >> (2 * FRACTION_BITS + 1 - 64);
    ((y * z) << (y.constant(64 - FRACTION_BITS) - carry)).differs(0)
}

/// Whether `y` times `z` may be other than exactly `product`.
#[inline(always)]
fn may_miss<B: Bits>(y: Val<B>, z: Val<B>, product: Val<B>) -> Val<B> {
    let is_subnormal = is_abnormal(product) & is_zero(product).inverted();
    is_long_product(y, z) | y.float(Float::Multiply, z).differs(product) | is_subnormal
}
