//! The calling convention, which is GCC's `-mabi=mmixware`.
//!
//! Each argument is one octabyte: sixteen on the register stack, and the rest in memory from $254 up.
//! An integer is extended, a `float` is its 32 bits, a small aggregate lies at the low end, and a
//! larger one is its address, from which the callee copies. An integer result is not extended.

use crate::{BUFFER, LAYOUT};
use oldiron_c_ir::{Type::*, *};
use oldiron_c_risc::{Home, Signature};

pub const IN_REGISTERS: usize = 16;
const OCTA: Extent = Extent { size: 8, align: 8 };

struct Lowering {
    signature: Signature,
    parameters: Vec<(SlotId, Shape)>,
    is_variadic: bool,
    /// Holds the address for an aggregate result.
    buffer: Option<SlotId>,
}

pub fn lower(function: &mut Function) -> Signature {
    let slots = std::mem::take(&mut function.parameters);
    let shaped = |slot: SlotId| (slot, function.slots[slot.index()].shape);
    let mut pass = Lowering {
        parameters: slots.into_iter().map(shaped).collect(),
        signature: Signature::new(function),
        is_variadic: function.is_variadic,
        buffer: None,
    };
    if let Some(Shape::Aggregate(_)) = function.result {
        pass.buffer = Some(function.new_slot(Shape::Scalar(U64)));
    }
    function.rewrite(&LAYOUT, &mut pass);
    pass.signature
}

impl Lowering {
    /// The place in memory of an argument, even of one that comes in a register.
    fn in_memory(&mut self, b: &mut Builder, index: usize) -> Value {
        (self.signature).incoming(b, 8 * (index as i32 - IN_REGISTERS as i32))
    }

    fn argument(&mut self, b: &mut Builder, ty: Type, index: usize) -> Value {
        if index < IN_REGISTERS {
            return self.signature.receive(b, ty, index as u8);
        }
        let address = self.in_memory(b, index);
        b.load(ty, address, false)
    }

    /// The same bits as another type.
    fn reinterpret(&self, b: &mut Builder, from: Type, to: Type, value: Value) -> Value {
        if let Value::Float(bits) = value {
            return Value::Int(I32.wrap(LAYOUT.float_format.single_bits(bits).into()));
        }
        b.store(from, self.signature.scratch.address(), value, false);
        b.load(to, self.signature.scratch.address(), false)
    }

    fn as_octa(&self, b: &mut Builder, shape: Shape, value: Value) -> (Type, Value) {
        let scratch = self.signature.scratch;
        match shape {
            Shape::Scalar(F64) => (F64, value),
            Shape::Scalar(F32) => {
                let bits = self.reinterpret(b, F32, I32, value);
                (I64, b.convert(I32, I64, bits))
            }
            Shape::Scalar(ty) => (I64, b.convert(ty, I64, value)),
            Shape::Aggregate(extent) if extent.size <= 8 => {
                b.copy_bytes(Value::Slot(scratch, 8 - extent.size as i32), value, extent);
                (I64, b.load(I64, scratch.address(), false))
            }
            Shape::Aggregate(_) => (I64, value),
        }
    }

    fn call(&mut self, b: &mut Builder, mut call: Call) {
        for (index, (shape, value)) in std::mem::take(&mut call.args).into_iter().enumerate() {
            let (ty, value) = self.as_octa(b, shape, value);
            match index.checked_sub(IN_REGISTERS) {
                Some(place) => b.store(
                    ty,
                    self.signature.outgoing(8 * place as u64, 8),
                    value,
                    false,
                ),
                None => call.args.push((Shape::Scalar(ty), value)),
            }
        }
        let result = match call.result {
            Returned::Scalar(ty, dst) if ty.size() < 8 => Some((ty, dst, b.temporary(I64))),
            _ => None,
        };
        if let Some((.., octa)) = result {
            call.result = Returned::Scalar(I64, octa);
        }
        b.push(Inst::Call(Box::new(call)));
        if let Some((ty, dst, octa)) = result {
            let value = self.narrowed(b, ty, Value::Reg(octa));
            b.assign(dst, value);
        }
    }

    fn narrowed(&self, b: &mut Builder, ty: Type, octa: Value) -> Value {
        if ty != F32 {
            return b.convert(I64, ty, octa);
        }
        let bits = b.convert(I64, I32, octa);
        self.reinterpret(b, I32, F32, bits)
    }
}

impl Rewrite for Lowering {
    fn start(&mut self, b: &mut Builder) {
        if let Some(slot) = self.buffer {
            let address = self.signature.receive(b, U64, BUFFER);
            b.store(U64, slot.address(), address, false);
        }
        for (index, (slot, shape)) in self.parameters.clone().into_iter().enumerate() {
            let octa = self.argument(
                b,
                if shape == Shape::Scalar(F64) {
                    F64
                } else {
                    I64
                },
                index,
            );
            match shape {
                Shape::Scalar(F64) => b.store(F64, slot.address(), octa, false),
                Shape::Scalar(ty) => {
                    let value = self.narrowed(b, ty, octa);
                    b.store(ty, slot.address(), value, false);
                }
                Shape::Aggregate(Extent { size, .. }) if size <= 8 => {
                    let whole = b.local(Shape::Aggregate(OCTA));
                    b.store(I64, whole.address(), octa, false);
                    (self.signature.homes).insert(slot, Home::Within(whole, 8 - size as i32));
                }
                Shape::Aggregate(extent) => b.copy_bytes(slot.address(), octa, extent),
            }
        }
        if self.is_variadic {
            for index in self.parameters.len()..IN_REGISTERS {
                let (place, octa) = (self.in_memory(b, index), self.argument(b, I64, index));
                b.store(I64, place, octa, false);
            }
        }
    }

    fn inst(&mut self, b: &mut Builder, inst: Inst) {
        match inst {
            Inst::Call(call) => self.call(b, *call),
            Inst::VarArgs { dst } => {
                let first = self.in_memory(b, self.parameters.len());
                b.assign(dst, first);
            }
            _ => b.push(inst),
        }
    }

    fn exit(&mut self, b: &mut Builder, exit: Exit) {
        match (exit, self.buffer) {
            (Exit::Return(Some((Shape::Aggregate(extent), value))), Some(slot)) => {
                let buffer = b.load(U64, slot.address(), false);
                b.copy_bytes(buffer, value, extent);
                b.ret(None);
            }
            (Exit::Return(Some((Shape::Scalar(F32), value))), _) => {
                let bits = self.reinterpret(b, F32, I32, value);
                b.ret(Some((Shape::Scalar(I32), bits)));
            }
            (exit, _) => b.end(exit),
        }
    }
}
