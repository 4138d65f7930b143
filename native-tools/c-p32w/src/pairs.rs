//! Splits each `long long` and `double` into two words.
//!
//! Integer division and floating arithmetic go to the library. The rest is done in line, and
//! what is known of either word then simplifies it.

use crate::{LAYOUT, convention};
use oldiron_c_ir::{BinaryOp::*, Type::*, Value::Int, *};
use oldiron_c_risc::{Signature, Unit};

/// The low word and the high.
type Pair = [Value; 2];

struct Splitter<'a> {
    signature: &'a mut Signature,
    unit: &'a mut Unit,
    /// The high word of each wide register, which keeps its own number for the low.
    highs: Vec<Option<Reg>>,
}

pub fn split(function: &mut Function, signature: &mut Signature, unit: &mut Unit) {
    let highs = (0..function.regs.len())
        .map(|reg| (function.regs[reg].size() == 8).then(|| function.new_reg(I32)))
        .collect();
    function.regs.fill(I32);
    let mut splitter = Splitter {
        signature,
        unit,
        highs,
    };
    function.rewrite(&LAYOUT, &mut splitter);
}

fn compare(b: &mut Builder, cond: Cond, ty: Type, left: Value, right: Value) -> Value {
    b.compare(Test {
        cond,
        ty,
        a: left,
        b: right,
    })
}

fn add(b: &mut Builder, x: Pair, y: Pair) -> Pair {
    let low = b.binary(Add, I32, x[0], y[0]);
    let carry = compare(b, Cond::Lt, U32, low, y[0]);
    let high = b.binary(Add, I32, x[1], y[1]);
    [low, b.binary(Add, I32, high, carry)]
}

fn subtract(b: &mut Builder, x: Pair, y: Pair) -> Pair {
    let borrow = compare(b, Cond::Lt, U32, x[0], y[0]);
    let high = b.binary(Sub, I32, x[1], y[1]);
    [
        b.binary(Sub, I32, x[0], y[0]),
        b.binary(Sub, I32, high, borrow),
    ]
}

fn multiply(b: &mut Builder, x: Pair, y: Pair) -> Pair {
    let mut high = b.binary(MulHigh, U32, x[0], y[0]);
    for (left, right) in [(x[0], y[1]), (x[1], y[0])] {
        let cross = b.binary(Mul, I32, left, right);
        high = b.binary(Add, I32, high, cross);
    }
    [b.binary(Mul, I32, x[0], y[0]), high]
}

/// Bits leave the `near` word for the `far` one. The machine takes a count modulo 32.
fn shift(b: &mut Builder, op: BinaryOp, ty: Type, [low, high]: Pair, count: Value) -> Pair {
    let (near, far, back) = match op {
        Shl => (low, high, Shr),
        _ => (high, low, Shl),
    };
    let is_arithmetic = op == Shr && !ty.is_unsigned();
    let near_type = U32.with_sign(is_arithmetic);
    let fill = match is_arithmetic {
        true => b.binary(Shr, I32, near, Int(31)),
        false => Int(0),
    };
    let [near, far] = match count {
        Int(n) if n & 63 == 0 => [near, far],
        Int(n) if n & 32 != 0 => [fill, b.binary(op, near_type, near, Int(n & 31))],
        Int(n) => {
            let kept = b.binary(op, U32, far, Int(n & 31));
            let carried = b.binary(back, U32, near, Int(32 - (n & 31)));
            let moved = b.binary(op, near_type, near, Int(n & 31));
            [moved, b.binary(Or, I32, kept, carried)]
        }
        _ => {
            let moved = b.binary(op, near_type, near, count);
            let kept = b.binary(op, U32, far, count);
            let rest = b.unary(UnaryOp::Not, I32, count);
            let carried = b.binary(back, U32, near, Int(1));
            let carried = b.binary(back, U32, carried, rest);
            let joined = b.binary(Or, I32, kept, carried);
            let is_long = b.binary(Shl, I32, count, Int(26));
            let is_long = b.binary(Shr, I32, is_long, Int(31));
            [(moved, fill), (joined, moved)].map(|(short, long)| {
                let difference = b.binary(Xor, I32, short, long);
                let change = b.binary(And, I32, difference, is_long);
                b.binary(Xor, I32, short, change)
            })
        }
    };
    if op == Shl { [near, far] } else { [far, near] }
}

impl Splitter<'_> {
    fn pair(&self, value: Value) -> Pair {
        let halves = |bits: i64| [bits, bits >> 32].map(|half| Int(I32.wrap(half)));
        match value {
            Int(n) => halves(n),
            Value::Float(bits) => halves(bits as i64),
            Value::Reg(reg) => [value, self.highs[reg.index()].map_or(Int(0), Value::Reg)],
            _ => [value, Int(0)],
        }
    }

    fn assign(&self, b: &mut Builder, dst: Reg, [low, mut high]: Pair) {
        if high == Value::Reg(dst) {
            let copy = b.temporary(I32);
            b.assign(copy, high);
            high = Value::Reg(copy);
        }
        b.assign(dst, low);
        (self.highs[dst.index()].into_iter()).for_each(|dst| b.assign(dst, high));
    }

    /// The library's routines are ordinary functions, so those that take a pair take all on the stack.
    fn library(&mut self, b: &mut Builder, name: &'static str, words: &[Value], ty: Type) -> Pair {
        let (buffer, word) = (self.signature.scratch.address(), b.temporary(I32));
        let call = Call {
            callee: self.unit.helper(name).address(),
            args: (words.iter().map(|&word| (Shape::Scalar(I32), word))).collect(),
            named: (words.len() > 1).then_some(0),
            result: match ty.size() {
                8 => Returned::Aggregate(Extent { size: 8, align: 4 }, buffer),
                _ => Returned::Scalar(I32, word),
            },
        };
        convention::call(b, self.signature, call);
        match ty.size() {
            8 => {
                [0, 4].map(|offset| b.load(I32, Value::Slot(self.signature.scratch, offset), false))
            }
            _ => [Value::Reg(word), Int(0)],
        }
    }

    fn binary(&mut self, b: &mut Builder, op: BinaryOp, ty: Type, x: Pair, right: Value) -> Pair {
        if op.is_shift() {
            return shift(b, op, ty, x, right);
        }
        let y = self.pair(right);
        let name = match (op, ty) {
            (Add, F64) => "__dadd",
            (Sub, F64) => "__dsub",
            (Mul, F64) => "__dmul",
            (Div, F64) => "__ddiv",
            (Div, I64) => "__lldiv",
            (Div, _) => "__ulldiv",
            (Rem, I64) => "__llmod",
            (Rem, _) => "__ullmod",
            (Add, _) => return add(b, x, y),
            (Sub, _) => return subtract(b, x, y),
            (Mul, _) => return multiply(b, x, y),
            _ => return [0, 1].map(|half| b.binary(op, I32, x[half], y[half])),
        };
        self.library(b, name, &[x, y].concat(), ty)
    }

    fn convert(&mut self, b: &mut Builder, from: Type, to: Type, a: Value) -> Pair {
        let x = self.pair(a);
        let name = match (from, to) {
            (F64, F64) | (I64 | U64, I64 | U64) => return x,
            (F64, I64) => "__dtoll",
            (F64, U64) => "__dtoull",
            (F64, U32) => "__dtouint",
            (F64, _) => "__dtoint",
            (I64, F64) => "__dfromll",
            (U64, F64) => "__dfromull",
            (U32, F64) => "__dfromuint",
            (_, F64) => "__dfromint",
            (I64 | U64, _) => return [b.convert(I32, to, x[0]), Int(0)],
            _ if from.is_unsigned() => return [a, Int(0)],
            _ => return [a, b.binary(Shr, I32, a, Int(31))],
        };
        let result = self.library(b, name, &x[..1 + from.size() as usize / 8], to);
        match to.size() {
            8 => result,
            _ => [b.convert(I32, to, result[0]), Int(0)],
        }
    }

    /// A test of words that has the same outcome.
    fn test(&mut self, b: &mut Builder, test: Test) -> Test {
        let Test { cond, ty, .. } = test;
        if ty.size() < 8 {
            return test;
        }
        let (x, y) = (self.pair(test.a), self.pair(test.b));
        let of_words = |cond, ty, a, n| Test {
            cond,
            ty,
            a,
            b: Int(n),
        };
        let differences = match (cond, ty) {
            // Only the two zeros equal zero.
            (Cond::Eq | Cond::Ne, F64) if test.b == Value::Float(0) => {
                [x[0], b.binary(Shl, I32, x[1], Int(1))]
            }
            (_, F64) => {
                // It gives -1, 0 or 1, or 2 if either is a NaN.
                let [order, _] = self.library(b, "__dcmp", &[x, y].concat(), I32);
                return match cond {
                    Cond::Gt => of_words(Cond::Eq, I32, order, 1),
                    Cond::Ge => of_words(Cond::Lt, U32, order, 2),
                    _ => of_words(cond, I32, order, 0),
                };
            }
            (Cond::Eq | Cond::Ne, _) => [0, 1].map(|half| b.binary(Xor, I32, x[half], y[half])),
            _ => {
                let (x, y) = match cond {
                    Cond::Lt | Cond::Ge => (x, y),
                    _ => (y, x),
                };
                let is_below = compare(b, Cond::Lt, I32.with_sign(ty == I64), x[1], y[1]);
                let is_level = compare(b, Cond::Eq, I32, x[1], y[1]);
                let is_short = compare(b, Cond::Lt, U32, x[0], y[0]);
                let is_just_below = b.binary(And, I32, is_level, is_short);
                let is_less = b.binary(Or, I32, is_below, is_just_below);
                return match cond {
                    Cond::Lt | Cond::Gt => of_words(Cond::Ne, I32, is_less, 0),
                    _ => of_words(Cond::Eq, I32, is_less, 0),
                };
            }
        };
        let either = b.binary(Or, I32, differences[0], differences[1]);
        of_words(cond, I32, either, 0)
    }
}

fn halves(address: Address) -> [Address; 2] {
    let displacement = match address.displacement {
        Value::Symbol(symbol, n) => Value::Symbol(symbol, n.wrapping_add(4)),
        Value::Slot(slot, n) => Value::Slot(slot, n.wrapping_add(4)),
        Int(n) => Int(I32.wrap(n + 4)),
        other => other,
    };
    [
        address,
        Address {
            displacement,
            ..address
        },
    ]
}

impl Rewrite for Splitter<'_> {
    fn inst(&mut self, b: &mut Builder, inst: Inst) {
        let (dst, result) = match inst {
            Inst::Copy { dst, src } if self.highs[dst.index()].is_some() => (dst, self.pair(src)),
            Inst::Unary { op, ty, dst, a } if ty.size() == 8 => {
                let x = self.pair(a);
                let result = match (op, ty) {
                    (UnaryOp::Not, _) => x.map(|half| b.unary(op, I32, half)),
                    (UnaryOp::Neg, F64) => [x[0], b.binary(Xor, I32, x[1], Int(1 << 31))],
                    (UnaryOp::Neg, _) => subtract(b, [Int(0); 2], x),
                };
                (dst, result)
            }
            Inst::Binary {
                op,
                ty,
                dst,
                a,
                b: right,
            } if ty.size() == 8 => (dst, self.binary(b, op, ty, self.pair(a), right)),
            Inst::Convert { from, to, dst, a } if from.size() == 8 || to.size() == 8 => {
                (dst, self.convert(b, from, to, a))
            }
            Inst::Compare { dst, test } => {
                let test = self.test(b, test);
                return b.push(Inst::Compare { dst, test });
            }
            Inst::Load {
                ty,
                dst,
                from,
                volatile,
            } if ty.size() == 8 => {
                let load = |from| {
                    let dst = b.temporary(I32);
                    b.push(Inst::Load {
                        ty: I32,
                        dst,
                        from,
                        volatile,
                    });
                    Value::Reg(dst)
                };
                (dst, halves(from).map(load))
            }
            Inst::Store {
                ty,
                to,
                src,
                volatile,
            } if ty.size() == 8 => {
                for (to, src) in halves(to).into_iter().zip(self.pair(src)) {
                    b.push(Inst::Store {
                        ty: I32,
                        to,
                        src,
                        volatile,
                    });
                }
                return;
            }
            _ => return b.push(inst),
        };
        self.assign(b, dst, result);
    }

    fn exit(&mut self, b: &mut Builder, exit: Exit) {
        match exit {
            Exit::Branch { test, yes, no } if matches!(test.ty, I64 | U64) => {
                // Most often the high words differ, or are known, and settle it.
                let (x, y) = (self.pair(test.a), self.pair(test.b));
                let of_half = |half: usize, cond, ty| Test {
                    cond,
                    ty,
                    a: x[half],
                    b: y[half],
                };
                let [unequal, level] = [b.new_block(), b.new_block()];
                b.branch(of_half(1, Cond::Eq, I32), level, unequal);
                b.place(unequal);
                match test.cond {
                    Cond::Eq => b.jump(no),
                    Cond::Ne => b.jump(yes),
                    cond => b.branch(of_half(1, cond, I32.with_sign(test.ty == I64)), yes, no),
                }
                b.place(level);
                b.branch(of_half(0, test.cond, U32), yes, no);
            }
            Exit::Branch { test, yes, no } => {
                let test = self.test(b, test);
                b.branch(test, yes, no);
            }
            _ => b.end(exit),
        }
    }
}
