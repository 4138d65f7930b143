//! Picks MMIX's instructions. In a form, `%d` is the destination and `%a` and `%b` are the operands.

use crate::extension::Extensions;
use oldiron_c_ir::{BinaryOp::*, Type::*, Value::Int, *};
use oldiron_c_risc::code::{Area, Condition, Form, Op, Operand, Place};
use oldiron_c_risc::{Addressing, Select, Selector};

const STACK_POINTER: Operand = Operand::Fixed(254);
const UNUSED: Operand = Operand::Int(0);

const ADD: Form = "ADDU %d,%a,%b";
const SUBTRACT: Form = "SUBU %d,%a,%b";
const MULTIPLY: Form = "MULU %d,%a,%b";
const AND: Form = "AND %d,%a,%b";
const AND_NOT: Form = "ANDN %d,%a,%b";
const XOR: Form = "XOR %d,%a,%b";
const LEFT: Form = "SLU %d,%a,%b";
const RIGHT: Form = "SR %d,%a,%b";
const RIGHT_UNSIGNED: Form = "SRU %d,%a,%b";
/// By the count of the shift, from 1.
const SHIFT_AND_ADD: [Form; 4] = [
    "2ADDU %d,%a,%b",
    "4ADDU %d,%a,%b",
    "8ADDU %d,%a,%b",
    "16ADDU %d,%a,%b",
];
/// By [`Cond`]: the branch on a register's sign, and what makes 1 or 0 of it.
const ON_SIGN: [(Form, Form); 6] = [
    ("BZ", "ZSZ %d,%a,1"),
    ("BNZ", "ZSNZ %d,%a,1"),
    ("BN", "ZSN %d,%a,1"),
    ("BNP", "ZSNP %d,%a,1"),
    ("BP", "ZSP %d,%a,1"),
    ("BNN", "ZSNN %d,%a,1"),
];

pub struct Choice {
    extensions: Extensions,
    /// The return address, in a function whose calls change rJ.
    link: Option<Operand>,
}

/// A register, or a number that fits in an instruction.
fn last(s: &mut Selector, value: Value) -> Operand {
    match value {
        Int(n @ 0..=255) => Operand::Int(n),
        _ => s.register(value),
    }
}

fn apply(s: &mut Selector, form: Form, a: Operand, b: Value) -> Operand {
    let b = last(s, b);
    s.compute(form, [a, b])
}

/// Fills the bits above those of `ty` with its sign, or with zeros.
fn extend(s: &mut Selector, ty: Type, a: Operand) -> Operand {
    let spare = Int((64 - ty.bits()).into());
    match ty {
        I64 | U64 => a,
        U8 => apply(s, AND, a, Int(255)),
        _ => {
            let high = apply(s, LEFT, a, spare);
            let down = if ty.is_unsigned() {
                RIGHT_UNSIGNED
            } else {
                RIGHT
            };
            apply(s, down, high, spare)
        }
    }
}

/// Only a store rounds to a `float`.
fn round(s: &mut Selector, ty: Type, a: Operand) -> Operand {
    if ty != F32 {
        return a;
    }
    let (dst, place) = (
        s.new_reg(),
        Place::Frame(Area::Slot(s.signature.scratch), 0),
    );
    s.push(Op::Store("STSF", a, place));
    s.push(Op::Load {
        form: "LDSF",
        dst,
        place,
        volatile: false,
    });
    Operand::Reg(dst)
}

/// `a` if `sign` is zero, and its negative if `sign` is all ones.
fn with_sign(s: &mut Selector, a: Operand, sign: Operand) -> Operand {
    let flipped = s.compute(XOR, [a, sign]);
    s.compute(SUBTRACT, [flipped, sign])
}

fn multiply(s: &mut Selector, a: Operand, b: Value) -> Operand {
    if let Int(n @ 3..) = b
        && let odd @ (3 | 5 | 9 | 17) = n >> n.trailing_zeros()
    {
        let product = s.compute(SHIFT_AND_ADD[odd.ilog2() as usize - 1], [a, a]);
        return match n.trailing_zeros() {
            0 => product,
            twos => apply(s, LEFT, product, Int(twos.into())),
        };
    }
    apply(s, MULTIPLY, a, b)
}

/// Of two magnitudes. A division takes 60 oops, and a multiplication 10.
fn divide(s: &mut Selector, op: BinaryOp, ty: Type, a: Operand, b: Value) -> Operand {
    match (op, b) {
        (Div, Int(n @ 1..)) if n.count_ones() == 1 => {
            apply(s, RIGHT_UNSIGNED, a, Int(n.ilog2().into()))
        }
        (_, Int(n @ 1..)) if n.count_ones() == 1 => apply(s, AND, a, Int(n - 1)),
        // Sixty-four bits of the reciprocal are enough for any dividend of thirty-two.
        (_, Int(n @ 2..)) if ty.size() == 4 => {
            let reciprocal = Int((u64::MAX / n as u64 + 1) as i64);
            let quotient = apply(s, "MULU $255,%a,%b\nGET %d,rH", a, reciprocal);
            if op == Div {
                return quotient;
            }
            let whole = multiply(s, quotient, b);
            s.compute(SUBTRACT, [a, whole])
        }
        (Div, _) => apply(s, "PUT rD,0\nDIVU %d,%a,%b", a, b),
        _ => apply(s, "PUT rD,0\nDIVU $255,%a,%b\nGET %d,rR", a, b),
    }
}

fn value_of(operand: Operand) -> Value {
    match operand {
        Operand::Reg(reg) => Value::Reg(reg),
        _ => unreachable!("every result is in a register"),
    }
}

/// MMIX's own signed division rounds down, and C's towards zero.
fn divide_signed(s: &mut Selector, op: BinaryOp, ty: Type, a: Value, b: Value) -> Operand {
    let mut parts = |value| {
        let value = s.register(value);
        let sign = apply(s, RIGHT, value, Int(63));
        (with_sign(s, value, sign), sign)
    };
    let (a, mut sign) = parts(a);
    let mut b = b;
    if !matches!(b, Int(0..)) {
        let (magnitude, other) = parts(b);
        b = value_of(magnitude);
        if op == Div {
            sign = s.compute(XOR, [sign, other]);
        }
    }
    let magnitude = divide(s, op, ty, a, b);
    with_sign(s, magnitude, sign)
}

impl Choice {
    /// All 64 bits of an unsigned value.
    fn unsigned(&self, s: &mut Selector, ty: Type, value: Value) -> Value {
        match value {
            Int(n) => Int(ty.wrap(n)),
            _ if ty != U32 || self.extensions.is_natural(value) => value,
            _ => {
                let value = s.register(value);
                value_of(extend(s, U32, value))
            }
        }
    }

    fn binary(&self, s: &mut Selector, op: BinaryOp, ty: Type, a: Value, b: Value) -> Operand {
        let (a, b) = match a {
            Int(_) if op.commutes() => (b, a),
            _ => (a, b),
        };
        let (form, a, b) = match (op, b) {
            (Add, _) if ty.is_float() => ("FADD %d,%a,%b", a, b),
            (Sub, _) if ty.is_float() => ("FSUB %d,%a,%b", a, b),
            (Mul, _) if ty.is_float() => ("FMUL %d,%a,%b", a, b),
            (_, _) if ty.is_float() => ("FDIV %d,%a,%b", a, b),
            (Add, _) if let Some((index, count)) = s.shifted(a, 1..=4) => {
                (SHIFT_AND_ADD[count as usize - 1], Value::Reg(index), b)
            }
            (Add, _) if let Some((index, count)) = s.shifted(b, 1..=4) => {
                (SHIFT_AND_ADD[count as usize - 1], Value::Reg(index), a)
            }
            (Add, Int(n @ -255..0)) => (SUBTRACT, a, Int(-n)),
            (Add, _) => (ADD, a, b),
            (Sub, _) => (SUBTRACT, a, b),
            (Mul | MulHigh, _) => {
                let a = s.register(a);
                return multiply(s, a, b);
            }
            (Div | Rem, _) if !ty.is_unsigned() => return divide_signed(s, op, ty, a, b),
            (Div | Rem, _) => {
                let [a, b] = [a, b].map(|value| self.unsigned(s, ty, value));
                let a = s.register(a);
                return divide(s, op, ty, a, b);
            }
            (And, Int(n @ -256..0)) => (AND_NOT, a, Int(!n)),
            (And, _) => (AND, a, b),
            (Or, _) => ("OR %d,%a,%b", a, b),
            (Xor, _) => (XOR, a, b),
            (Shl, _) => (LEFT, a, b),
            (Shr, _) if !ty.is_unsigned() => (RIGHT, a, b),
            (Shr, Int(count @ 0..32)) if ty == U32 && !self.extensions.is_natural(a) => {
                let a = s.register(a);
                (
                    RIGHT_UNSIGNED,
                    value_of(apply(s, LEFT, a, Int(32))),
                    Int(32 + count),
                )
            }
            (Shr, _) => (RIGHT_UNSIGNED, self.unsigned(s, ty, a), b),
        };
        let a = s.register(a);
        let result = apply(s, form, a, b);
        round(s, ty, result)
    }

    fn convert(&self, s: &mut Selector, from: Type, to: Type, a: Value) -> Operand {
        let a = match to.size() == 8 || to.is_float() {
            true => self.unsigned(s, from, a),
            false => a,
        };
        let a = s.register(a);
        let form = match (from, to) {
            (F32 | F64, F32 | F64) => return round(s, to, a),
            (U64, F32) => "SFLOTU %d,%a",
            (U64, F64) => "FLOTU %d,%a",
            (_, F32) => "SFLOT %d,%a",
            (_, F64) => "FLOT %d,%a",
            _ => {
                let whole = match from.is_float() {
                    true => s.compute("FIXU %d,ROUND_OFF,%a", [a, UNUSED]),
                    false => a,
                };
                return if to.size() < 4 {
                    extend(s, to, whole)
                } else {
                    whole
                };
            }
        };
        s.compute(form, [a, UNUSED])
    }
}

/// A register, and the test of its sign that has the same outcome.
fn sign_test(s: &mut Selector, Test { cond, ty, a, b }: Test) -> (Cond, Operand) {
    let (a, is_equality) = (s.register(a), matches!(cond, Cond::Eq | Cond::Ne));
    if ty.is_float() {
        // Both give 0 if either is a NaN.
        let both = [a, s.register(b)];
        let [order, equality] =
            ["FCMP %d,%a,%b", "FEQL %d,%a,%b"].map(|form| s.compute(form, both));
        return match cond {
            Cond::Eq | Cond::Ne => (cond.negated(), equality),
            Cond::Lt | Cond::Gt => (cond, order),
            Cond::Le => (Cond::Lt, s.compute(SUBTRACT, [order, equality])),
            Cond::Ge => (Cond::Gt, s.compute(ADD, [order, equality])),
        };
    }
    // Extending the sign of two unsigned numbers keeps their order.
    let sign = match b {
        Int(0) if is_equality || !ty.is_unsigned() => a,
        Int(n @ -255..0) if is_equality => apply(s, ADD, a, Int(-n)),
        _ if ty.is_unsigned() => apply(s, "CMPU %d,%a,%b", a, b),
        _ => apply(s, "CMP %d,%a,%b", a, b),
    };
    (cond, sign)
}

impl Select for Choice {
    const ADDRESSING: &'static Addressing = &Addressing {
        offsets: 0..=255,
        widest_shift: 0,
        has_symbols: true,
        zero: None,
    };

    fn new(function: &Function, s: &mut Selector) -> Self {
        let calls = (function.insts()).any(|inst| matches!(inst, Inst::Call(_) | Inst::Asm(_)));
        Choice {
            extensions: Extensions::of(function),
            link: calls.then(|| s.compute("GET %d,rJ", [UNUSED; 2])),
        }
    }

    fn load_form(ty: Type) -> Form {
        match ty {
            I8 => "LDB",
            U8 => "LDBU",
            I16 => "LDW",
            U16 => "LDWU",
            I32 | U32 => "LDT",
            F32 => "LDSF",
            I64 | U64 | F64 => "LDO",
        }
    }

    fn store_form(ty: Type) -> Form {
        match ty {
            I8 | U8 => "STBU",
            I16 | U16 => "STWU",
            I32 | U32 => "STTU",
            F32 => "STSF",
            I64 | U64 | F64 => "STOU",
        }
    }

    fn compute(&mut self, s: &mut Selector, inst: &Inst) {
        let (dst, mut result) = match *inst {
            Inst::Unary { op, ty, dst, a } => {
                let a = s.register(a);
                let result = match op {
                    UnaryOp::Neg if ty.is_float() => apply(s, XOR, a, Int(i64::MIN)),
                    UnaryOp::Neg => s.compute("NEGU %d,0,%a", [a, UNUSED]),
                    UnaryOp::Not => s.compute("NOR %d,%a,0", [a, UNUSED]),
                };
                (dst, result)
            }
            Inst::Binary { op, ty, dst, a, b } => (dst, self.binary(s, op, ty, a, b)),
            Inst::Convert { from, to, dst, a } => (dst, self.convert(s, from, to, a)),
            Inst::Compare { dst, test } => {
                let (cond, sign) = sign_test(s, test);
                (dst, s.compute(ON_SIGN[cond as usize].1, [sign, UNUSED]))
            }
            _ => unreachable!("earlier passes replace the other instructions"),
        };
        if self.extensions.is_due(inst, dst) {
            result = extend(s, I32, result);
        }
        s.assign(dst, result);
    }

    fn condition(&mut self, s: &mut Selector, test: Test) -> Condition {
        let (cond, sign) = sign_test(s, test);
        Condition {
            forms: [cond, cond.negated()].map(|cond| ON_SIGN[cond as usize].0),
            operands: [sign, UNUSED],
        }
    }

    fn table_entry(&mut self, s: &mut Selector, table: Reg, index: Reg) -> Reg {
        let dst = s.new_reg();
        s.push(Op::Compute(
            SHIFT_AND_ADD[1],
            dst,
            [index, table].map(Operand::Reg),
        ));
        dst
    }

    fn grow_stack(
        &mut self,
        s: &mut Selector,
        dst: Reg,
        size: Value,
        above: Option<Reg>,
        reserved: i64,
    ) {
        let reserved = last(s, Int(reserved));
        let above = above.map_or_else(|| s.compute(ADD, [STACK_POINTER, reserved]), Operand::Reg);
        let start = apply(s, SUBTRACT, above, size);
        s.push(Op::Compute(AND_NOT, dst, [start, Operand::Int(7)]));
        s.push(Op::Effect("SUBU $254,%a,%b", [Operand::Reg(dst), reserved]));
    }

    fn leave(&mut self, s: &mut Selector) {
        if let Some(link) = self.link {
            s.push(Op::Effect("PUT rJ,%a", [link, UNUSED]));
        }
    }
}
