//! The calling convention.
//!
//! Four arguments go in r1 to r4 and the rest on the stack, unless the function is variadic or takes
//! anything but words: then all go on the stack. A result that is not a word goes to a buffer, whose
//! address is an extra first argument and is also returned.

use crate::{FLOATING_PRINTF, LAYOUT};
use oldiron_c_ir::*;
use oldiron_c_risc::{Home, Signature, Unit};

const IN_REGISTERS: usize = 4;
const WORD: Shape = Shape::Scalar(Type::I32);

fn is_word(shape: Shape) -> bool {
    matches!(shape, Shape::Scalar(ty) if ty.size() <= 4)
}

/// How many of the arguments, the buffer's address included, go in registers.
fn in_registers(is_variadic: bool, mut shapes: impl Iterator<Item = Shape>) -> usize {
    match !is_variadic && shapes.all(is_word) {
        true => IN_REGISTERS,
        false => 0,
    }
}

fn put(b: &mut Builder, to: Value, shape: Shape, value: Value) {
    match shape {
        Shape::Scalar(ty) => b.store(LAYOUT.held(ty), to, value, false),
        Shape::Aggregate(extent) => b.copy_bytes(to, value, extent),
    }
}

/// Places the arguments that go on the stack, and calls.
pub fn call(b: &mut Builder, signature: &mut Signature, mut call: Call) {
    let count = in_registers(call.named.is_some(), call.args.iter().map(|arg| arg.0));
    let (scratch, result) = (signature.scratch.address(), call.result);
    let buffer = match result {
        Returned::Aggregate(_, to) => Some(to),
        Returned::Scalar(ty, _) if ty.size() > 4 => Some(scratch),
        _ => None,
    };
    if let Some(buffer) = buffer {
        call.args.insert(0, (WORD, buffer));
        call.result = Returned::Nothing;
    }
    let mut offset = 0;
    for (shape, value) in call.args.split_off(count.min(call.args.len())) {
        let size = shape.size().next_multiple_of(4);
        put(b, signature.outgoing(offset, size), shape, value);
        offset += u64::from(size);
    }
    b.push(Inst::Call(Box::new(call)));
    match result {
        Returned::Scalar(ty, dst) if ty.size() > 4 => b.push(Inst::Load {
            ty,
            dst,
            from: scratch.into(),
            volatile: false,
        }),
        Returned::Scalar(to, dst) if to.size() < 4 => b.push(Inst::Convert {
            from: Type::I32,
            to,
            dst,
            a: Value::Reg(dst),
        }),
        _ => {}
    }
}

struct Lowering<'a> {
    unit: &'a mut Unit,
    signature: Signature,
    /// The first is the buffer's address, if there is one.
    parameters: Vec<(SlotId, Shape)>,
    in_registers: usize,
    has_buffer: bool,
    /// The bytes of named arguments on the stack.
    named: i32,
}

pub fn lower(function: &mut Function, unit: &mut Unit) -> Signature {
    let signature = Signature::new(function);
    let slots = std::mem::take(&mut function.parameters);
    let shape = |slot: SlotId| function.slots[slot.index()].shape;
    let mut pass = Lowering {
        unit,
        signature,
        parameters: slots.iter().map(|&slot| (slot, shape(slot))).collect(),
        in_registers: in_registers(function.is_variadic, slots.iter().copied().map(shape)),
        has_buffer: function.result.is_some_and(|shape| !is_word(shape)),
        named: 0,
    };
    function.rewrite(&LAYOUT, &mut pass);
    let on_stack = pass.parameters.iter().skip(pass.in_registers);
    function.parameters.extend(on_stack.map(|&(slot, _)| slot));
    pass.signature
}

impl Rewrite for Lowering<'_> {
    fn start(&mut self, b: &mut Builder) {
        if self.has_buffer {
            self.parameters.insert(0, (b.local(WORD), WORD));
        }
        for (index, &(slot, shape)) in self.parameters.iter().enumerate() {
            match shape {
                Shape::Scalar(ty) if index < self.in_registers => {
                    let value = self.signature.receive(b, ty, 1 + index as u8);
                    b.store(ty, slot.address(), value, false);
                }
                _ => {
                    (self.signature.homes).insert(slot, Home::Incoming(self.named));
                    self.named = (self.named).wrapping_add(shape.size().next_multiple_of(4) as i32);
                }
            }
        }
    }

    fn inst(&mut self, b: &mut Builder, inst: Inst) {
        match inst {
            Inst::Call(made) => {
                let is_double = |arg: &(Shape, Value)| arg.0 == Shape::Scalar(Type::F64);
                if made.named.is_some() && made.args.iter().any(is_double) {
                    self.unit.helper(FLOATING_PRINTF);
                }
                call(b, &mut self.signature, *made);
            }
            Inst::VarArgs { dst } => {
                let first = self.signature.incoming(b, self.named);
                b.assign(dst, first);
            }
            _ => b.push(inst),
        }
    }

    fn exit(&mut self, b: &mut Builder, exit: Exit) {
        match exit {
            Exit::Return(result) if self.has_buffer => {
                let buffer = b.load(Type::I32, self.parameters[0].0.address(), false);
                if let Some((shape, value)) = result {
                    put(b, buffer, shape, value);
                }
                b.ret(Some((WORD, buffer)));
            }
            _ => b.end(exit),
        }
    }
}
