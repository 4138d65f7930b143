//! The graph's algebra. Its main work is to drop masks that change nothing, and to turn the
//! flags that a branch combines back into the comparison that set them.

use super::graph::{Graph, Id, Node};
use crate::Width;
use crate::value::Op;

impl Graph {
    pub(super) fn simplify(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        let commutes = matches!(
            op,
            Op::Add | Op::Multiply | Op::And | Op::Or | Op::Xor | Op::Equal
        );
        if let Some(comparison) = self.compare_directly(op, a, b) {
            return Some(comparison);
        }
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(a), Some(b)) => Some(self.constant(op.evaluate(a, b))),
            (Some(_), None) if commutes => Some(self.binary(op, b, a)),
            (None, Some(b)) => self.simplify_immediate(op, a, b),
            _ => self.simplify_pair(op, a, b),
        }
    }

    fn simplify_immediate(&mut self, op: Op, a: Id, b: u64) -> Option<Id> {
        let bits = self.bits(a);
        let associates = matches!(op, Op::Add | Op::And | Op::Or | Op::Xor | Op::Larger);
        if associates && let Some((inner, c)) = self.with_constant(op, a) {
            return Some(self.immediate(op, inner, op.evaluate(b, c)));
        }
        Some(match (op, b) {
            (Op::Add | Op::Or | Op::Xor | Op::Larger, 0) | (Op::Multiply | Op::Divide, 1) => a,
            (Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightSigned, 0) => a,
            (Op::Subtract, _) => self.immediate(Op::Add, a, b.wrapping_neg()),
            (Op::And, _) if bits & !b == 0 => a,
            (Op::And, _) => {
                let bare = self.low_bits_of(a, u64::MAX.checked_shr(b.leading_zeros())?);
                (bare != a).then(|| self.immediate(Op::And, bare, b))?
            }
            (Op::Equal, 0) if bits == 1 => self.immediate(Op::Xor, a, 1),
            (Op::Equal, _) if b & !bits != 0 => self.constant(0),
            (Op::Below, 0) => self.constant(0),
            (Op::Below, _) if bits < b => self.constant(1),
            (Op::Less(width), 0) if bits & width.sign_bit() == 0 => self.constant(0),
            (Op::SignExtend(width), _) if bits < width.sign_bit() => a,
            (Op::SignExtend(width), _) => {
                let bare = self.low_bits_of(a, width.mask());
                (bare != a).then(|| self.immediate(op, bare, b))?
            }
            (Op::ReverseHalves(width @ (Width::Bits8 | Width::Bits16)), _)
            | (Op::ReverseBytes(width @ Width::Bits8), _) => {
                self.immediate(Op::And, a, width.mask())
            }
            (Op::ReverseHalves(width) | Op::ReverseBytes(width), _) => {
                let (original, _) = self.with_constant(op, a)?;
                self.immediate(Op::And, original, width.mask())
            }
            _ => return None,
        })
    }

    fn simplify_pair(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        match op {
            Op::And | Op::Or if a == b => Some(a),
            Op::Xor | Op::Subtract if a == b => Some(self.constant(0)),
            Op::Xor => self.cancel(a, b).or_else(|| self.cancel(b, a)),
            Op::Or => self.at_most(a, b).or_else(|| self.at_most(b, a)),
            _ => None,
        }
    }

    /// The sign of `(y < x) - (x < y)` is told by comparing `x` with `y`.
    fn compare_directly(&mut self, op: Op, a: Id, b: Id) -> Option<Id> {
        let is_zero = |id| self.as_constant(id) == Some(0);
        let three_way = match op {
            Op::Equal | Op::Less(Width::Bits64) if is_zero(b) => a,
            Op::Less(Width::Bits64) if is_zero(a) => b,
            _ => return None,
        };
        let Node::Binary(Op::Subtract, greater, less) = self[three_way] else {
            return None;
        };
        let Node::Binary(order @ (Op::Below | Op::Less(Width::Bits64)), x, y) = self[less] else {
            return None;
        };
        (self[greater] == Node::Binary(order, y, x)).then(|| match op {
            Op::Equal => self.binary(op, x, y),
            _ if three_way == a => less,
            _ => greater,
        })
    }

    /// `x ^ (x ^ y)` is `y`.
    fn cancel(&self, x: Id, pair: Id) -> Option<Id> {
        match self[pair] {
            Node::Binary(Op::Xor, a, y) | Node::Binary(Op::Xor, y, a) if a == x => Some(y),
            _ => None,
        }
    }

    /// `a == b | a < b` is `!(b < a)`.
    fn at_most(&mut self, equal: Id, less: Id) -> Option<Id> {
        let Node::Binary(Op::Equal, x, y) = self[equal] else {
            return None;
        };
        let Node::Binary(op, a, b) = self[less] else {
            return None;
        };
        let compared = match op {
            Op::Below => u64::MAX,
            Op::Less(width) => width.mask(),
            _ => return None,
        };
        let same_operands = (x, y) == (a, b) || (x, y) == (b, a);
        (same_operands && (self.bits(a) | self.bits(b)) & !compared == 0).then(|| {
            let greater = self.binary(op, b, a);
            self.immediate(Op::Xor, greater, 1)
        })
    }

    /// The plainest node that agrees with `id` in the bits of `low`, which has no gaps.
    pub(super) fn low_bits_of(&mut self, id: Id, low: u64) -> Id {
        let Node::Binary(op, a, b) = self[id] else {
            return id;
        };
        match (op, self.as_constant(b)) {
            (Op::And, Some(mask)) if low & !mask == 0 => self.low_bits_of(a, low),
            (Op::SignExtend(width), _) if low <= width.mask() => self.low_bits_of(a, low),
            // Only a chain of constant steps: other sums keep operands that are computed anyway.
            (Op::Add, Some(step)) => match self.with_constant(Op::And, a) {
                Some((sum, mask))
                    if low & !mask == 0 && self.with_constant(Op::Add, sum).is_some() =>
                {
                    self.immediate(Op::Add, sum, step)
                }
                _ => id,
            },
            _ => id,
        }
    }
}
