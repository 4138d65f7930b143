//! Arithmetic on constants, as the target would do it. The front end can use it for constant expressions.
//!
//! Each function gives `None` if the result is not a constant. Integer results are sign-extended from
//! the width of the register that would hold them; [`Type::wrap`] gives an unsigned one's value.

use crate::{BinaryOp, Layout, Test, Type, UnaryOp, Value};

/// The one spelling of the integer `n` of type `ty`.
#[inline]
pub fn int(layout: &Layout, ty: Type, n: i64) -> Value {
    Value::Int(layout.held(ty).wrap(ty.wrap(n)))
}

/// The mathematical value of an integer constant.
fn exact(ty: Type, n: i64) -> i128 {
    match ty {
        Type::U64 => (n as u64).into(),
        _ => ty.wrap(n).into(),
    }
}

fn float(layout: &Layout, ty: Type, bits: u64) -> Value {
    match ty {
        Type::F32 => Value::Float(layout.float_format.round_to_single(bits)),
        _ => Value::Float(bits),
    }
}

pub fn unary(layout: &Layout, op: UnaryOp, ty: Type, a: Value) -> Option<Value> {
    match (op, a) {
        (UnaryOp::Neg, Value::Int(n)) => Some(int(layout, ty, n.wrapping_neg())),
        (UnaryOp::Not, Value::Int(n)) => Some(int(layout, ty, !n)),
        (UnaryOp::Neg, Value::Float(bits)) => Some(Value::Float(layout.float_format.negate(bits))),
        _ => None,
    }
}

/// Also moves constant addresses and subtracts them. Division by zero and shifts by the width or more
/// are left to the machine.
pub fn binary(layout: &Layout, op: BinaryOp, ty: Type, a: Value, b: Value) -> Option<Value> {
    use {BinaryOp::*, Value::*};
    match (op, a, b) {
        (_, Reg(_), _) | (_, _, Reg(_)) => None,
        (_, Int(a), Int(b)) => {
            let (x, y) = (exact(ty, a), exact(ty, b));
            let result = match op {
                Add => x + y,
                Sub => x - y,
                Mul => x.wrapping_mul(y),
                MulHigh => {
                    let [x, y] = [a, b].map(|n| exact(ty.with_sign(false), n) as u128);
                    ((x * y) >> ty.bits()) as i128
                }
                Div => x.checked_div(y)?,
                Rem => x.checked_rem(y)?,
                And => x & y,
                Or => x | y,
                Xor => x ^ y,
                Shl | Shr if !(0..ty.bits().into()).contains(&b) => return None,
                Shl => x << b,
                Shr => x >> b,
            };
            Some(int(layout, ty, result as i64))
        }
        (_, Float(a), Float(b)) => Some(float(layout, ty, layout.float_format.binary(op, a, b)?)),
        (Add, address, Int(n)) | (Add, Int(n), address) => address.offset(layout.held(ty).wrap(n)),
        (Sub, address, Int(n)) => address.offset(layout.held(ty).wrap(n.wrapping_neg())),
        (Sub, Symbol(s, x), Symbol(t, y)) if s == t => {
            Some(int(layout, ty, i64::from(x) - i64::from(y)))
        }
        (Sub, Slot(s, x), Slot(t, y)) if s == t => {
            Some(int(layout, ty, i64::from(x) - i64::from(y)))
        }
        _ => None,
    }
}

/// Also gives back any operand whose conversion changes no bit of its register.
pub fn convert(layout: &Layout, from: Type, to: Type, a: Value) -> Option<Value> {
    let format = layout.float_format;
    match a {
        Value::Int(n) if to.is_float() => Some(float(layout, to, format.of_int(exact(from, n)))),
        Value::Int(n) => Some(int(layout, to, from.wrap(n))),
        Value::Float(bits) if to.is_float() => Some(float(layout, to, bits)),
        Value::Float(bits) => Some(int(layout, to, format.to_int(bits) as i64)),
        _ => {
            let held = layout.held(to);
            let widens = from.size() < to.size() && (from.is_unsigned() || !to.is_unsigned());
            let fits = from == to || to.size() == held.size() || widens;
            (layout.held(from) == held && fits).then_some(a)
        }
    }
}

pub fn test(layout: &Layout, test: &Test) -> Option<bool> {
    let order = match (test.a, test.b) {
        (Value::Int(a), Value::Int(b)) => exact(test.ty, a).cmp(&exact(test.ty, b)),
        (Value::Float(a), Value::Float(b)) => layout.float_format.compare(a, b)?,
        _ => return None,
    };
    Some(test.cond.holds(order))
}
