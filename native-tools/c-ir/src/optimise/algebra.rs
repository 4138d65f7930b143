//! Rewrites expressions and tests into simpler equals.

use super::numbering::Numbering;
use crate::{BinaryOp::*, Value::Int, *};

/// What a pure instruction computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Value(Value),
    Unary(UnaryOp, Type, Value),
    Binary(BinaryOp, Type, Value, Value),
    Convert(Type, Type, Value),
    Compare(Test),
}

impl Expr {
    #[inline]
    pub fn map(self, mut change: impl FnMut(Value) -> Value) -> Expr {
        match self {
            Expr::Value(a) => Expr::Value(change(a)),
            Expr::Unary(op, ty, a) => Expr::Unary(op, ty, change(a)),
            Expr::Binary(op, ty, a, b) => Expr::Binary(op, ty, change(a), change(b)),
            Expr::Convert(from, to, a) => Expr::Convert(from, to, change(a)),
            Expr::Compare(test) => Expr::Compare(Test {
                a: change(test.a),
                b: change(test.b),
                ..test
            }),
        }
    }

    pub fn into_inst(self, dst: Reg) -> Inst {
        match self {
            Expr::Value(src) => Inst::Copy { dst, src },
            Expr::Unary(op, ty, a) => Inst::Unary { op, ty, dst, a },
            Expr::Binary(op, ty, a, b) => Inst::Binary { op, ty, dst, a, b },
            Expr::Convert(from, to, a) => Inst::Convert { from, to, dst, a },
            Expr::Compare(test) => Inst::Compare { dst, test },
        }
    }

    /// Whether holding the result in a register is likely to beat computing it again.
    pub fn is_worth_keeping(self) -> bool {
        match self {
            Expr::Binary(Add | And, _, _, b) => b.reg().is_some(),
            Expr::Binary(..) | Expr::Compare(_) => true,
            Expr::Convert(from, to, _) => from.is_float() != to.is_float(),
            Expr::Value(_) | Expr::Unary(..) => false,
        }
    }
}

/// The least and greatest that an integer register can hold, read as signed.
#[derive(Clone, Copy)]
pub struct Range(pub i64, pub i64);

impl Range {
    pub const ANY: Range = Range(i64::MIN, i64::MAX);

    pub fn of(ty: Type) -> Range {
        let highest = i64::MAX >> (64 - ty.bits());
        match ty {
            Type::U64 | Type::F32 | Type::F64 => Range::ANY,
            _ if ty.is_unsigned() => Range(0, 2 * highest + 1),
            _ => Range(!highest, highest),
        }
    }

    fn fits(self, outer: Range) -> bool {
        outer.0 <= self.0 && self.1 <= outer.1
    }

    /// This range, or all of `outer` if a value could have wrapped.
    pub fn within(self, outer: Range) -> Range {
        if self.fits(outer) { self } else { outer }
    }
}

impl Numbering<'_> {
    pub fn range_of(&self, expr: Expr) -> Range {
        match expr {
            Expr::Compare(_) => Range(0, 1),
            Expr::Binary(And, _, _, Int(mask @ 0..)) => Range(0, mask),
            Expr::Binary(Shr, ty, a, Int(count @ 1..)) if count < ty.bits().into() => {
                match self.range(a) {
                    Range(..0, _) if ty.is_unsigned() => {
                        Range(0, i64::MAX >> (63 - ty.bits() as i64 + count))
                    }
                    Range(low, high) => Range(low >> count, high >> count),
                }
            }
            Expr::Binary(Rem, ty, a, Int(divisor @ 1..))
                if ty.is_unsigned() || self.range(a).0 >= 0 =>
            {
                Range(0, divisor - 1)
            }
            Expr::Convert(from, to, a) if !from.is_float() => {
                self.range(a).within(Range::of(from)).within(Range::of(to))
            }
            _ => Range::ANY,
        }
    }

    pub fn simplify(&mut self, expr: Expr) -> Expr {
        match expr {
            Expr::Value(_) => expr,
            Expr::Unary(op, ty, a) => match self.definition(a) {
                Some(Expr::Unary(inner, _, x)) if inner == op => Expr::Value(x),
                _ => fold::unary(self.layout, op, ty, a).map_or(expr, Expr::Value),
            },
            Expr::Binary(op, ty, a, b) => match fold::binary(self.layout, op, ty, a, b) {
                Some(value) => Expr::Value(value),
                None if ty.is_float() => expr,
                None => self.binary(op, ty, a, b),
            },
            Expr::Convert(from, to, a) => match fold::convert(self.layout, from, to, a) {
                Some(value) => Expr::Value(value),
                None if from.is_float() || to.is_float() => expr,
                None => self.convert(from, to, a),
            },
            Expr::Compare(test) => self
                .simplify_test(test)
                .map_or_else(Expr::Compare, |holds| Expr::Value(Int(holds.into()))),
        }
    }

    fn binary(&mut self, op: BinaryOp, ty: Type, a: Value, b: Value) -> Expr {
        let swap = op.commutes() && (matches!(a, Int(_)) || a.reg().is_none() && b.reg().is_some());
        let (a, b) = if swap { (b, a) } else { (a, b) };
        // Where signedness changes nothing, one spelling lets equal expressions meet.
        let ty = if matches!(op, Div | Rem | Shr) {
            ty
        } else {
            ty.with_sign(true)
        };
        match (op, a, b) {
            (.., Int(n)) => self.with_constant(op, ty, a, n),
            (Sub | Xor, ..) if a == b => Expr::Value(Int(0)),
            (Sub, Int(0), _) => Expr::Unary(UnaryOp::Neg, ty, b),
            (Add | Sub, ..) => self.sum(op, ty, a, b),
            _ => Expr::Binary(op, ty, a, b),
        }
    }

    /// Moves constants to the outside of a sum, where an address can absorb them.
    fn sum(&mut self, op: BinaryOp, ty: Type, a: Value, b: Value) -> Expr {
        let (x, y, constant) = match (self.split_sum(a), self.split_sum(b)) {
            (Some((x, constant)), _) if b.reg().is_none() => {
                let folded = fold::binary(self.layout, op, ty, constant, b);
                return folded.map_or(Expr::Binary(op, ty, a, b), |sum| {
                    self.binary(Add, ty, x, sum)
                });
            }
            (Some((x, constant @ Int(_))), _) => (x, b, constant),
            (Some((x, constant)), _) if op == Add => (x, b, constant),
            (_, Some((y, constant))) if op == Add => (a, y, constant),
            _ => return Expr::Binary(op, ty, a, b),
        };
        let inner = self.compute(ty, Expr::Binary(op, ty, x, y));
        self.simplify(Expr::Binary(Add, ty, inner, constant))
    }

    /// A temporary that is a register plus a constant, and has no other use.
    fn split_sum(&self, value: Value) -> Option<(Value, Value)> {
        match self.definition(value)? {
            Expr::Binary(Add, ty, x @ Value::Reg(_), constant)
                if constant.reg().is_none()
                    && self.is_read_once(value)
                    && ty.size() == self.layout.pointer.size() =>
            {
                Some((x, constant))
            }
            _ => None,
        }
    }

    fn with_constant(&mut self, op: BinaryOp, ty: Type, a: Value, n: i64) -> Expr {
        let layout = self.layout;
        let range = self.range(a);
        let is_natural = ty.is_unsigned() || range.0 >= 0;
        let power = (n > 0 && n.count_ones() == 1).then(|| Int(n.trailing_zeros().into()));
        let low_mask = n >= 0 && n & n.wrapping_add(1) == 0;
        match (op, n) {
            (Add | Sub | Or | Xor | Shl | Shr, 0) | (Mul | Div, 1) | (And, -1) => {
                return Expr::Value(a);
            }
            (Mul | MulHigh | And, 0) | (Rem, 1) => return Expr::Value(Int(0)),
            (Or, -1) => return Expr::Value(Int(-1)),
            (Xor, -1) => return Expr::Unary(UnaryOp::Not, ty, a),
            (Mul, -1) => return Expr::Unary(UnaryOp::Neg, ty, a),
            (And, _) if low_mask && range.fits(Range(0, n)) => return Expr::Value(a),
            (Sub, _) => return self.binary(Add, ty, a, fold::int(layout, ty, n.wrapping_neg())),
            (Mul, _) if let Some(count) = power => return self.binary(Shl, ty, a, count),
            (Div, _) if let Some(count) = power.filter(|_| is_natural) => {
                return self.binary(Shr, ty, a, count);
            }
            (Rem, _) if power.is_some() && is_natural => {
                return self.binary(And, ty, a, Int(n - 1));
            }
            (Shr, _) if ty.is_unsigned() && range.0 >= 0 => {
                return self.binary(Shr, ty.with_sign(true), a, Int(n));
            }
            _ => {}
        }
        let width = 0..i64::from(ty.bits());
        match (op, self.definition(a).filter(|_| self.is_read_once(a))) {
            (Add | Mul | And | Or | Xor, Some(Expr::Binary(inner, _, x, constant)))
                if inner == op
                    && let Some(both) = fold::binary(layout, op, ty, constant, Int(n)) =>
            {
                self.binary(op, ty, x, both)
            }
            (Shl | Shr, Some(Expr::Binary(inner, inner_ty, x, Int(m))))
                if (inner, inner_ty) == (op, ty)
                    && [m, n, m + n].iter().all(|count| width.contains(count)) =>
            {
                self.binary(op, ty, x, Int(m + n))
            }
            (Shl | Mul, _)
                if let Some((x, constant @ Int(_))) = self.split_sum(a)
                    && let Some(scaled) = fold::binary(layout, op, ty, constant, Int(n)) =>
            {
                let product = self.compute(ty, Expr::Binary(op, ty, x, Int(n)));
                self.simplify(Expr::Binary(Add, ty, product, scaled))
            }
            (And, Some(Expr::Convert(from, to, x)))
                if !from.is_float()
                    && layout.held(from) == ty
                    && n >= 0
                    && n >> to.bits().min(63) == 0 =>
            {
                self.binary(And, ty, x, Int(n))
            }
            _ => Expr::Binary(op, ty, a, Int(n)),
        }
    }

    fn convert(&mut self, from: Type, to: Type, a: Value) -> Expr {
        let layout = self.layout;
        if layout.held(from) == layout.held(to) && self.range(a).fits(Range::of(to)) {
            return Expr::Value(a);
        }
        match self.definition(a) {
            Some(Expr::Convert(first, middle, x))
                if !first.is_float() && to.size() <= middle.size() =>
            {
                self.simplify(Expr::Convert(first, to, x))
            }
            // Filling with zeros is never dearer than spreading a sign.
            _ if to.size() > from.size() && self.range(a).0 >= 0 => {
                Expr::Convert(from.with_sign(false), to, a)
            }
            _ => Expr::Convert(from, to, a),
        }
    }

    /// The outcome if it is known, else the test with any constant on the right.
    pub fn simplify_test(&mut self, test: Test) -> Result<bool, Test> {
        if let Some(holds) = fold::test(self.layout, &test) {
            return Ok(holds);
        }
        let Test {
            mut cond,
            ty,
            mut a,
            mut b,
        } = test;
        if matches!(a, Int(_) | Value::Float(_)) || a.reg().is_none() && b.reg().is_some() {
            (cond, a, b) = (cond.swapped(), b, a);
        }
        if ty.is_float() {
            return Err(Test { cond, ty, a, b });
        }
        if let Some(narrow) = self.narrowed(Test { cond, ty, a, b }) {
            return self.simplify_test(narrow);
        }
        let Int(n) = b else {
            return Err(Test { cond, ty, a, b });
        };
        let Range(low, high) = self.range(a);
        if !ty.is_unsigned() || low >= 0 && n >= 0 {
            let [at_low, at_high] = [low, high].map(|end| cond.holds(end.cmp(&n)));
            if at_low == at_high && !(matches!(cond, Cond::Eq | Cond::Ne) && low < n && n < high) {
                return Ok(at_low);
            }
        }
        let (cond, n) = match (cond, n, ty.is_unsigned()) {
            (Cond::Lt | Cond::Ge, 0, true) => return Ok(cond == Cond::Ge),
            (Cond::Lt, 1, true) | (Cond::Le, 0, true) => (Cond::Eq, 0),
            (Cond::Ge, 1, true) | (Cond::Gt, 0, true) => (Cond::Ne, 0),
            (Cond::Lt, 1, false) => (Cond::Le, 0),
            (Cond::Ge, 1, false) => (Cond::Gt, 0),
            (Cond::Le, -1, false) => (Cond::Lt, 0),
            (Cond::Gt, -1, false) => (Cond::Ge, 0),
            _ => (cond, n),
        };
        let defined = self
            .definition(a)
            .filter(|_| matches!(cond, Cond::Eq | Cond::Ne) && self.is_read_once(a));
        match defined {
            Some(Expr::Compare(inner)) if n == 0 && cond == Cond::Ne => Err(inner),
            Some(Expr::Compare(inner)) if n == 0 && !inner.ty.is_float() => Err(Test {
                cond: inner.cond.negated(),
                ..inner
            }),
            Some(Expr::Binary(Sub | Xor, _, a, b)) if n == 0 => {
                self.simplify_test(Test { cond, ty, a, b })
            }
            Some(Expr::Binary(Add, _, a, Int(m))) => self.simplify_test(Test {
                cond,
                ty,
                a,
                b: fold::int(self.layout, ty, n.wrapping_sub(m)),
            }),
            Some(Expr::Binary(And, _, _, Int(mask)))
                if mask == n && n > 0 && n.count_ones() == 1 =>
            {
                Err(Test {
                    cond: cond.negated(),
                    ty,
                    a,
                    b: Int(0),
                })
            }
            _ => Err(Test {
                cond,
                ty,
                a,
                b: Int(n),
            }),
        }
    }

    /// A comparison of two widened `int`s, made before they were widened.
    fn narrowed(&self, test: Test) -> Option<Test> {
        let int = self.layout.int;
        let source = |value| match self.definition(value)? {
            Expr::Convert(from, to, x)
                if self.layout.held(from) == int && to.size() > int.size() && !to.is_float() =>
            {
                Some((int.with_sign(!from.is_unsigned()), x))
            }
            _ => None,
        };
        let (narrow, a) = source(test.a)?;
        let b = match test.b {
            Int(n) if narrow.wrap(n) == n => fold::int(self.layout, narrow, n),
            wide => source(wide).filter(|other| other.0 == narrow)?.1,
        };
        let ty = int.with_sign(!narrow.is_unsigned() && !test.ty.is_unsigned());
        Some(Test {
            cond: test.cond,
            ty,
            a,
            b,
        })
    }
}
