//! Picks P32W's instructions. A form is a mnemonic.

use oldiron_c_ir::{BinaryOp::*, Value::Int, *};
use oldiron_c_risc::code::{Condition, Form, Op, Operand, Place};
use oldiron_c_risc::{Addressing, Select, Selector};
use std::ops::RangeInclusive;

pub const SIGNED: RangeInclusive<i64> = -0x8000..=0x7fff;
const UNSIGNED: RangeInclusive<i64> = 0..=0xffff;
const ZERO: Operand = Operand::Fixed(0);
const STACK_POINTER: Operand = Operand::Fixed(15);

/// An instruction without its destination.
type Step = (Form, [Operand; 2]);

pub struct Choice;

fn binary(s: &mut Selector, op: BinaryOp, ty: Type, a: Value, b: Value) -> Step {
    let by_sign = |signed, unsigned| if ty.is_unsigned() { unsigned } else { signed };
    let (a, b) = match a {
        Int(_) if op.commutes() => (b, a),
        _ => (a, b),
    };
    let immediate = match (op, b) {
        (Add, Int(n)) if SIGNED.contains(&n) => Some(("addi", n)),
        (Sub, Int(n)) if SIGNED.contains(&-n) => Some(("addi", -n)),
        (And, Int(n)) if UNSIGNED.contains(&n) => Some(("andi", n)),
        (Or, Int(n)) if UNSIGNED.contains(&n) => Some(("ori", n)),
        (Xor, Int(n)) if UNSIGNED.contains(&n) => Some(("xori", n)),
        (Shl, Int(n)) => Some(("slli", n & 31)),
        (Shr, Int(n)) => Some((by_sign("srai", "srli"), n & 31)),
        _ => None,
    };
    if let Some((form, n)) = immediate {
        return (form, [s.register(a), Operand::Int(n)]);
    }
    let form = match op {
        Add => "add",
        Sub => "sub",
        Mul => "mul",
        MulHigh => "mulhu",
        Div => by_sign("div", "divu"),
        Rem => by_sign("rem", "remu"),
        And => "and",
        Or => "or",
        Xor => "xor",
        Shl => "sll",
        Shr => by_sign("sra", "srl"),
    };
    (form, [s.register(a), s.register(b)])
}

fn narrow(s: &mut Selector, to: Type, a: Value) -> Step {
    let (a, spare) = (s.register(a), Operand::Int((32 - to.bits()).into()));
    match to {
        Type::U8 | Type::U16 => ("andi", [a, Operand::Int(to.wrap(-1))]),
        Type::I8 | Type::I16 => ("srai", [s.compute("slli", [a, spare]), spare]),
        _ => ("add", [a, ZERO]),
    }
}

fn less(s: &mut Selector, ty: Type, a: Value, b: Value) -> Step {
    let [register, immediate] = match ty.is_unsigned() {
        true => ["sltu", "sltiu"],
        false => ["slt", "slti"],
    };
    match b {
        Int(n) if SIGNED.contains(&n) => (immediate, [s.register(a), Operand::Int(n)]),
        _ => (register, [s.register(a), s.register(b)]),
    }
}

fn compare(s: &mut Selector, Test { cond, ty, a, b }: Test) -> Step {
    let (form, operands) = match (cond, b) {
        (Cond::Eq | Cond::Ne, _) => {
            let difference = match b {
                Int(0) => s.register(a),
                _ => {
                    let (form, operands) = binary(s, Sub, ty, a, b);
                    s.compute(form, operands)
                }
            };
            return match cond {
                Cond::Eq => ("sltiu", [difference, Operand::Int(1)]),
                _ => ("sltu", [ZERO, difference]),
            };
        }
        (Cond::Lt, _) => return less(s, ty, a, b),
        (Cond::Gt, _) => return less(s, ty, b, a),
        (Cond::Le, Int(n @ 0..0x7fff)) => return less(s, ty, a, Int(n + 1)),
        (Cond::Le, _) => less(s, ty, b, a),
        (Cond::Ge, _) => less(s, ty, a, b),
    };
    ("xori", [s.compute(form, operands), Operand::Int(1)])
}

impl Select for Choice {
    const ADDRESSING: &'static Addressing = &Addressing {
        offsets: SIGNED,
        widest_shift: 3,
        has_symbols: false,
        zero: Some(0),
    };

    fn new(_: &Function, _: &mut Selector) -> Self {
        Choice
    }

    fn load_form(ty: Type) -> Form {
        match ty {
            Type::I8 => "lb",
            Type::U8 => "lbu",
            Type::I16 => "lh",
            Type::U16 => "lhu",
            _ => "lw",
        }
    }

    fn store_form(ty: Type) -> Form {
        match ty.size() {
            1 => "sb",
            2 => "sh",
            _ => "sw",
        }
    }

    fn compute(&mut self, s: &mut Selector, inst: &Inst) {
        let (dst, (form, operands)) = match *inst {
            Inst::Unary { op, dst, a, .. } => {
                let form = if op == UnaryOp::Neg { "sub" } else { "nor" };
                (dst, (form, [ZERO, s.register(a)]))
            }
            Inst::Binary { op, ty, dst, a, b } => (dst, binary(s, op, ty, a, b)),
            Inst::Convert { to, dst, a, .. } => (dst, narrow(s, to, a)),
            Inst::Compare { dst, test } => (dst, compare(s, test)),
            _ => unreachable!("earlier passes replace the other instructions"),
        };
        s.push(Op::Compute(form, dst, operands));
    }

    fn condition(&mut self, s: &mut Selector, Test { cond, ty, a, b }: Test) -> Condition {
        let (cond, a, b) = match cond {
            Cond::Gt | Cond::Le => (cond.swapped(), b, a),
            _ => (cond, a, b),
        };
        let mut forms = match cond {
            Cond::Eq | Cond::Ne => ["beq", "bne"],
            _ if ty.is_unsigned() => ["bltu", "bgeu"],
            _ => ["blt", "bge"],
        };
        if matches!(cond, Cond::Ne | Cond::Ge) {
            forms.reverse();
        }
        let operands = [s.register(a), s.register(b)];
        Condition { forms, operands }
    }

    fn table_entry(&mut self, s: &mut Selector, table: Reg, index: Reg) -> Reg {
        let dst = s.new_reg();
        s.push(Op::Load {
            form: "lw",
            dst,
            place: Place::Indexed(table, index, 2),
            volatile: false,
        });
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
        let [size, mask, reserved] = [size, Int(-4), Int(reserved)].map(|value| s.register(value));
        let above = above.map_or_else(|| s.compute("add", [STACK_POINTER, reserved]), Operand::Reg);
        let start = s.compute("sub", [above, size]);
        s.push(Op::Compute("and", dst, [start, mask]));
        s.push(Op::Effect("sub sp,", [Operand::Reg(dst), reserved]));
    }
}
