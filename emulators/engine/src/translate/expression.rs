//! Turns graph nodes into Cranelift values, each where it is first needed.

use super::graph::{Access, Id, Node};
use super::lower::Lowering;
use crate::Width;
use crate::value::{EVEN_HALVES, Float, Op};
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{
    Endianness, InstBuilder, InstructionData, MemFlagsData, Opcode, Type, Value, types,
};

/// Every access is proved to lie within the core.
pub(super) const IN_BOUNDS: MemFlagsData = MemFlagsData::new()
    .with_notrap()
    .with_endianness(Endianness::Little);

fn integer(width: Width) -> Type {
    Type::int_with_byte_size(width.bytes() as u16).expect("a width that Cranelift has")
}

impl Lowering<'_> {
    pub fn constant(&mut self, value: u64) -> Value {
        self.builder.ins().iconst(types::I64, value as i64)
    }

    pub fn value(&mut self, id: Id) -> Value {
        if let Some(value) = self.values[id.index()] {
            return value;
        }
        let value = match self.graph[id] {
            // Cheaper to make again than to keep in a register.
            Node::Constant(value) => return self.constant(value),
            Node::Input(slot) => self.input(slot),
            Node::Load(access) => self.load(access),
            Node::Checked(inner) => self.value(inner),
            Node::Binary(op, a, b) => match self.comparison(id) {
                Some(holds) => self.builder.ins().uextend(types::I64, holds),
                None => self.arithmetic(op, a, b),
            },
            Node::Select(condition, a, b) => {
                let (a, b) = (self.value(a), self.value(b));
                let condition = self.condition(condition);
                self.builder.ins().select(condition, a, b)
            }
        };
        self.values[id.index()] = Some(value);
        self.computed.push(id);
        value
    }

    /// The low bits of a node, as a value of that width.
    pub fn narrow(&mut self, id: Id, width: Width) -> Value {
        if let Some(value) = self.graph.as_constant(id) {
            let value = (value & width.mask()) as i64;
            return self.builder.ins().iconst(integer(width), value);
        }
        if self.values[id.index()].is_none() {
            if let Some((inner, mask)) = self.graph.with_constant(Op::And, id)
                && width.mask() & !mask == 0
            {
                return self.narrow(inner, width);
            }
            if width == Width::Bits8
                && let Some(holds) = self.comparison(id)
            {
                return holds;
            }
            if width == Width::Bits32
                && let Some(value) = self.narrow_arithmetic(id, width)
            {
                return value;
            }
        }
        let value = self.value(id);
        match width {
            Width::Bits64 => value,
            _ => self.builder.ins().ireduce(integer(width), value),
        }
    }

    /// Hosts clear the upper half of a register for nothing after 32-bit arithmetic.
    fn narrow_arithmetic(&mut self, id: Id, width: Width) -> Option<Value> {
        let Node::Binary(op @ (Op::Add | Op::Subtract | Op::Multiply), a, b) = self.graph[id]
        else {
            return None;
        };
        let [a, b] = [a, b].map(|operand| match self.graph.as_constant(operand) {
            Some(_) => self.narrow(operand, width),
            None => {
                let whole = self.value(operand);
                self.builder.ins().ireduce(integer(width), whole)
            }
        });
        let ins = self.builder.ins();
        Some(match op {
            Op::Add => ins.iadd(a, b),
            Op::Subtract => ins.isub(a, b),
            _ => ins.imul(a, b),
        })
    }

    /// A value for a branch or a select to test, made afresh so that the two fuse.
    pub fn condition(&mut self, id: Id) -> Value {
        self.comparison(id).unwrap_or_else(|| self.value(id))
    }

    fn comparison(&mut self, id: Id) -> Option<Value> {
        let (id, inverted) = match self.graph.with_constant(Op::Xor, id) {
            Some((inner, 1)) => (inner, true),
            _ => (id, false),
        };
        let Node::Binary(op, a, b) = self.graph[id] else {
            return None;
        };
        let (test, width) = match op {
            Op::Equal => (IntCC::Equal, Width::Bits64),
            Op::Below => (IntCC::UnsignedLessThan, Width::Bits64),
            Op::Less(width) => (IntCC::SignedLessThan, width),
            _ => return None,
        };
        let test = if inverted { test.complement() } else { test };
        let (test, a, b) = match self.graph.as_constant(a) {
            Some(_) => (test.swap_args(), b, a),
            None => (test, a, b),
        };
        let (a, b) = (self.narrow(a, width), self.narrow(b, width));
        Some(self.builder.ins().icmp(test, a, b))
    }

    fn arithmetic(&mut self, op: Op, a: Id, b: Id) -> Value {
        let masks_to = |width: &Width| self.graph.as_constant(b) == Some(width.mask());
        let zero_extended = [Width::Bits8, Width::Bits16, Width::Bits32]
            .into_iter()
            .find(masks_to);
        match (op, zero_extended) {
            (Op::And, Some(width)) => {
                let low = self.narrow(a, width);
                self.builder.ins().uextend(types::I64, low)
            }
            (Op::SignExtend(Width::Bits64), _) => self.value(a),
            (Op::SignExtend(width), _) => {
                let low = self.narrow(a, width);
                self.builder.ins().sextend(types::I64, low)
            }
            (Op::ReverseHalves(width), _) => self.reverse_halves(a, width),
            (Op::ReverseBytes(width), _) => {
                let low = self.narrow(a, width);
                let reversed = self.builder.ins().bswap(low);
                self.widen(reversed, width)
            }
            (Op::Divide, _) => self.divide(a, b),
            (Op::Float(operation), _) => self.float(operation, a, b),
            _ => {
                let (a, b) = (self.value(a), self.value(b));
                let ins = self.builder.ins();
                match op {
                    Op::Add => ins.iadd(a, b),
                    Op::Subtract => ins.isub(a, b),
                    Op::Multiply => ins.imul(a, b),
                    Op::MultiplyHigh => ins.umulhi(a, b),
                    Op::And => ins.band(a, b),
                    Op::Or => ins.bor(a, b),
                    Op::Xor => ins.bxor(a, b),
                    Op::ShiftLeft => ins.ishl(a, b),
                    Op::ShiftRight => ins.ushr(a, b),
                    Op::ShiftRightSigned => ins.sshr(a, b),
                    Op::LeadingZeros => ins.clz(a),
                    Op::CountOnes => ins.popcnt(a),
                    Op::Larger => ins.umax(a, b),
                    _ => unreachable!("{op:?} is lowered elsewhere"),
                }
            }
        }
    }

    fn widen(&mut self, value: Value, width: Width) -> Value {
        match width {
            Width::Bits64 => value,
            _ => self.builder.ins().uextend(types::I64, value),
        }
    }

    fn divide(&mut self, a: Id, b: Id) -> Value {
        let width = match (self.graph.bits(a) | self.graph.bits(b)) >> 32 {
            0 => Width::Bits32,
            _ => Width::Bits64,
        };
        let (a, b) = (self.narrow(a, width), self.narrow(b, width));
        let one = self.builder.ins().iconst(integer(width), 1);
        let divisor = self.builder.ins().umax(b, one);
        let quotient = self.builder.ins().udiv(a, divisor);
        self.widen(quotient, width)
    }

    fn cast(&mut self, to: Type, value: Value) -> Value {
        self.builder.ins().bitcast(to, MemFlagsData::new(), value)
    }

    /// A node as a double. A chain of operations stays in the host's floating registers.
    fn double(&mut self, id: Id) -> Value {
        let bits = self.value(id);
        let flow = &self.builder.func.dfg;
        match flow.value_def(bits).inst().map(|inst| flow.insts[inst]) {
            Some(InstructionData::LoadNoOffset {
                opcode: Opcode::Bitcast,
                arg,
                ..
            }) => arg,
            _ => self.cast(types::F64, bits),
        }
    }

    fn float(&mut self, operation: Float, a: Id, b: Id) -> Value {
        let result = match operation {
            Float::FromSigned => {
                let integer = self.value(a);
                self.builder.ins().fcvt_from_sint(types::F64, integer)
            }
            Float::FromSingle => {
                let bits = self.narrow(a, Width::Bits32);
                let single = self.cast(types::F32, bits);
                self.builder.ins().fpromote(types::F64, single)
            }
            _ => {
                let (x, y) = (self.double(a), self.double(b));
                let ins = self.builder.ins();
                match operation {
                    Float::Add => ins.fadd(x, y),
                    Float::Subtract => ins.fsub(x, y),
                    Float::Multiply => ins.fmul(x, y),
                    Float::Divide => ins.fdiv(x, y),
                    Float::SquareRoot => ins.sqrt(x),
                    Float::Round => ins.nearest(x),
                    Float::ToSigned => return ins.fcvt_to_sint_sat(types::I64, x),
                    _ => {
                        let single = ins.fdemote(types::F32, x);
                        let bits = self.cast(types::I32, single);
                        return self.widen(bits, Width::Bits32);
                    }
                }
            }
        };
        self.cast(types::I64, result)
    }

    fn reverse_halves(&mut self, id: Id, width: Width) -> Value {
        let value = self.narrow(id, width);
        let half = self.constant(width.bits() / 2);
        let rotated = self.builder.ins().rotl(value, half);
        if width == Width::Bits32 {
            return self.builder.ins().uextend(types::I64, rotated);
        }
        let (mask, sixteen) = (self.constant(EVEN_HALVES), self.constant(16));
        let even = self.builder.ins().band(rotated, mask);
        let raised = self.builder.ins().ishl(even, sixteen);
        let lowered = self.builder.ins().ushr(rotated, sixteen);
        let odd = self.builder.ins().band(lowered, mask);
        self.builder.ins().bor(raised, odd)
    }

    pub fn load_from(&mut self, width: Width, base: Value, offset: i32) -> Value {
        let ins = self.builder.ins();
        match width {
            Width::Bits8 => ins.uload8(types::I64, IN_BOUNDS, base, offset),
            Width::Bits16 => ins.uload16(types::I64, IN_BOUNDS, base, offset),
            Width::Bits32 => ins.uload32(IN_BOUNDS, base, offset),
            Width::Bits64 => ins.load(types::I64, IN_BOUNDS, base, offset),
        }
    }

    fn load(&mut self, access: Access) -> Value {
        let (base, offset) = self.address(access);
        self.load_from(access.width, base, offset)
    }

    pub fn store(&mut self, access: Access, value: Id) {
        let value = self.narrow(value, access.width);
        let (base, offset) = self.address(access);
        self.builder.ins().store(IN_BOUNDS, value, base, offset);
    }

    fn address(&mut self, access: Access) -> (Value, i32) {
        self.span(access, access.width.bytes())
    }

    /// Where `length` bytes start.
    pub fn span(&mut self, access: Access, length: u64) -> (Value, i32) {
        let greatest_index = self.graph.bits(access.index);
        let offset = self.layout.place(access.offset, greatest_index, length);
        if greatest_index == 0 {
            return (self.core, offset);
        }
        let index = self.value(access.index);
        (self.builder.ins().iadd(self.core, index), offset)
    }
}
