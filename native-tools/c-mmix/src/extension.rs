//! Which 32-bit values need the high half of their register to be right.
//!
//! Sums, products and stores do not care what is there. A register that is compared, divided or
//! widened is *wanted* sign-extended, and every instruction that writes it sees to that.

use oldiron_c_ir::graph::Lists;
use oldiron_c_ir::{BinaryOp::*, Value::Int, *};

pub struct Extensions {
    is_wanted: Vec<bool>,
    /// What all the writes of each register leave unasked.
    known: Vec<High>,
}

/// What is in the high half, from the least known to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum High {
    Anything,
    Sign,
    /// The sign, which is that of a positive number.
    Zero,
}

fn of_type(ty: Type) -> High {
    match ty {
        Type::U8 | Type::U16 => High::Zero,
        _ => High::Sign,
    }
}

/// What an instruction leaves, whatever its operands hold.
fn left_by(inst: &Inst) -> High {
    match *inst {
        Inst::Compare { .. } | Inst::Copy { src: Int(0..), .. } => High::Zero,
        Inst::Copy { src: Int(_), .. } => High::Sign,
        Inst::Load { ty, .. } => of_type(ty),
        Inst::Convert { to, .. } if to.size() < 4 => of_type(to),
        Inst::Binary { op, ty, b, .. } => match (op, b, ty.is_unsigned()) {
            (And, Int(0..), _) | (Shr | Rem, Int(1..), true) | (Div, Int(2..), true) => High::Zero,
            (Shr | Div | Rem, _, false) => High::Sign,
            _ => High::Anything,
        },
        _ => High::Anything,
    }
}

impl Extensions {
    pub fn of(function: &Function) -> Extensions {
        let count = function.regs.len();
        let (mut known, mut wanted, mut copies) = (vec![High::Zero; count], Vec::new(), Vec::new());
        let mut want = |values: &[Value]| {
            let regs = values.iter().filter_map(|value| value.reg());
            let narrow = regs.filter(|reg| function.regs[reg.index()] == Type::I32);
            wanted.extend(narrow.map(|reg| reg.0));
        };
        for block in &function.blocks {
            for inst in &block.insts {
                if let Some(dst) = inst.dst() {
                    known[dst.index()] = known[dst.index()].min(left_by(inst));
                }
                match *inst {
                    Inst::Copy { dst, src } => copies.extend(src.reg().map(|src| (dst.0, src.0))),
                    Inst::Compare { test, .. } => want(&[test.a, test.b]),
                    Inst::Convert { from, to, a, .. }
                        if from != Type::U32 && (to.size() == 8 || to.is_float()) =>
                    {
                        want(&[a]);
                    }
                    Inst::Binary { op, ty, a, b, .. } => match op {
                        Shr | Div | Rem if !ty.is_unsigned() => want(&[a, b]),
                        Shl | Shr => want(&[b]),
                        _ => {}
                    },
                    _ => {}
                }
            }
            match &block.exit {
                Exit::Branch { test, .. } => want(&[test.a, test.b]),
                Exit::Switch(switch) => want(&[switch.value]),
                _ => {}
            }
        }
        let is_wanted = Lists::new(count, copies.iter().copied()).reach(wanted);
        Extensions { is_wanted, known }
    }

    fn high(&self, value: Value) -> High {
        match value {
            Value::Reg(reg) if self.is_wanted[reg.index()] => {
                High::Sign.max(self.known[reg.index()])
            }
            Value::Reg(reg) => self.known[reg.index()],
            Int(0..) => High::Zero,
            _ => High::Sign,
        }
    }

    /// Whether the high half is zero already.
    pub fn is_natural(&self, value: Value) -> bool {
        self.high(value) == High::Zero
    }

    /// Whether an instruction's result must be extended after it.
    pub fn is_due(&self, inst: &Inst, dst: Reg) -> bool {
        let high = match *inst {
            Inst::Unary {
                op: UnaryOp::Not,
                a,
                ..
            } => self.high(a),
            Inst::Binary {
                op: And | Or | Xor,
                a,
                b,
                ..
            } => self.high(a).min(self.high(b)),
            _ => High::Anything,
        };
        self.is_wanted[dst.index()] && high.max(left_by(inst)) == High::Anything
    }
}
