//! Builds a function one instruction at a time.

use crate::*;

/// Appends instructions to the current block, folding constants as it goes.
///
/// Arithmetic and comparisons are in `int` or wider types, and both operands have the operation's type.
/// After a jump, branch, switch or return, code is unreachable until the next [`place`](Self::place).
pub struct Builder<'a> {
    layout: &'a Layout,
    function: Function,
    current: Option<BlockId>,
    /// The blocks in the order in which they were placed.
    order: Vec<BlockId>,
}

/// `width` bits, `shift` bits above the least significant bit of an integer in memory.
#[derive(Clone, Copy, Debug)]
pub struct BitField {
    /// The integer's type, whose signedness is the field's.
    pub unit: Type,
    pub shift: u32,
    pub width: u32,
}

/// A pass that replaces instructions by others, perhaps in blocks of their own.
pub trait Rewrite {
    /// Adds code ahead of the function's.
    fn start(&mut self, _: &mut Builder) {}
    fn inst(&mut self, builder: &mut Builder, inst: Inst);
    fn exit(&mut self, builder: &mut Builder, exit: Exit);
}

impl Function {
    pub fn rewrite(&mut self, layout: &Layout, pass: &mut impl Rewrite) {
        let count = self.blocks.len() as u32;
        let mut builder = Builder {
            layout,
            function: std::mem::take(self),
            current: None,
            order: Vec::new(),
        };
        for id in (0..count).map(BlockId) {
            let block = std::mem::take(&mut builder.function.blocks[id.index()]);
            builder.place(id);
            if id.0 == 0 {
                pass.start(&mut builder);
            }
            (block.insts.into_iter()).for_each(|inst| pass.inst(&mut builder, inst));
            pass.exit(&mut builder, block.exit);
        }
        *self = builder.finish();
    }
}

impl<'a> Builder<'a> {
    pub fn new(layout: &'a Layout, symbol: SymbolId) -> Self {
        let function = Function {
            symbol,
            ..Function::default()
        };
        let mut builder = Builder {
            layout,
            function,
            current: None,
            order: Vec::new(),
        };
        let entry = builder.new_block();
        builder.place(entry);
        builder
    }

    /// Ends the function, with a plain `return` if control reaches the end.
    pub fn finish(mut self) -> Function {
        self.ret(None);
        self.function.reorder(&self.order);
        self.function
    }

    /// Declares the next parameter, with the type in which it is *passed*. For an old-style `char` or
    /// `float` parameter, declare an `int` or `double` and convert it into a local.
    pub fn parameter(&mut self, shape: Shape) -> SlotId {
        let slot = self.local(shape);
        self.function.parameters.push(slot);
        slot
    }

    /// Declares a variable. The optimiser moves it to a register if its address goes nowhere.
    pub fn local(&mut self, shape: Shape) -> SlotId {
        self.function.new_slot(shape)
    }

    /// Notes that a variable was declared `register`.
    pub fn mark_register(&mut self, slot: SlotId) {
        self.function.slots[slot.index()].register = true;
    }

    /// Changes a slot's shape, for an array whose initialiser gives its size.
    pub fn reshape(&mut self, slot: SlotId, shape: Shape) {
        self.function.slots[slot.index()].shape = shape;
    }

    /// A register to [`assign`](Self::assign) on several paths, as for `?:`.
    pub fn temporary(&mut self, ty: Type) -> Reg {
        self.function.new_reg(self.layout.held(ty))
    }

    pub fn assign(&mut self, dst: Reg, value: Value) {
        let src = self.operand(self.function.regs[dst.index()], value);
        self.push(Inst::Copy { dst, src });
    }

    pub fn unary(&mut self, op: UnaryOp, ty: Type, a: Value) -> Value {
        fold::unary(self.layout, op, ty, a)
            .unwrap_or_else(|| self.define(ty, |dst| Inst::Unary { op, ty, dst, a }))
    }

    pub fn binary(&mut self, op: BinaryOp, ty: Type, a: Value, b: Value) -> Value {
        let a = self.operand(ty, a);
        let b = self.operand(if op.is_shift() { self.layout.int } else { ty }, b);
        fold::binary(self.layout, op, ty, a, b)
            .unwrap_or_else(|| self.define(ty, |dst| Inst::Binary { op, ty, dst, a, b }))
    }

    /// `pointer + bytes`, as for a member of a structure.
    pub fn offset(&mut self, pointer: Value, bytes: i64) -> Value {
        match bytes {
            0 => pointer,
            _ => self.binary(
                BinaryOp::Add,
                self.layout.pointer,
                pointer,
                Value::Int(bytes),
            ),
        }
    }

    /// Converts between any two scalar types. It costs nothing where no bit changes.
    pub fn convert(&mut self, from: Type, to: Type, a: Value) -> Value {
        fold::convert(self.layout, from, to, a)
            .unwrap_or_else(|| self.define(to, |dst| Inst::Convert { from, to, dst, a }))
    }

    /// The `int` 1 if the test holds, else 0.
    pub fn compare(&mut self, test: Test) -> Value {
        let test = self.test(test);
        match fold::test(self.layout, &test) {
            Some(holds) => Value::Int(holds.into()),
            None => self.define(self.layout.int, |dst| Inst::Compare { dst, test }),
        }
    }

    pub fn load(&mut self, ty: Type, pointer: Value, volatile: bool) -> Value {
        let from = self.operand(self.layout.pointer, pointer).into();
        self.define(ty, |dst| Inst::Load {
            ty,
            dst,
            from,
            volatile,
        })
    }

    /// Stores a value that has been converted to `ty`.
    pub fn store(&mut self, ty: Type, pointer: Value, value: Value, volatile: bool) {
        let to = self.operand(self.layout.pointer, pointer).into();
        let src = self.operand(ty, value);
        self.push(Inst::Store {
            ty,
            to,
            src,
            volatile,
        });
    }

    /// Gives a value of the field's unit type.
    pub fn load_bits(&mut self, field: BitField, pointer: Value, volatile: bool) -> Value {
        let unit = self.load(field.unit, pointer, volatile);
        self.extract(field, unit)
    }

    /// Stores a value of the field's unit type, and gives what the field then holds.
    pub fn store_bits(
        &mut self,
        field: BitField,
        pointer: Value,
        value: Value,
        volatile: bool,
    ) -> Value {
        let ty = self.layout.held(field.unit);
        let mask = (u64::MAX >> (64 - field.width) << field.shift) as i64;
        let moved = self.binary(BinaryOp::Shl, ty, value, Value::Int(field.shift.into()));
        let bits = self.binary(BinaryOp::And, ty, moved, Value::Int(mask));
        let old = self.load(field.unit, pointer, volatile);
        let rest = self.binary(BinaryOp::And, ty, old, Value::Int(!mask));
        let new = self.binary(BinaryOp::Or, ty, rest, bits);
        let new = self.convert(ty, field.unit, new);
        self.store(field.unit, pointer, new, volatile);
        self.extract(BitField { shift: 0, ..field }, value)
    }

    pub fn copy_bytes(&mut self, to: Value, from: Value, extent: Extent) {
        self.push(Inst::CopyBytes { to, from, extent });
    }

    pub fn clear_bytes(&mut self, to: Value, extent: Extent) {
        self.push(Inst::ClearBytes { to, extent });
    }

    /// Calls a function; see [`Call`] for `args` and `named`. Gives the result if there is one: for an
    /// aggregate, the address of a new slot that holds it.
    pub fn call(
        &mut self,
        callee: Value,
        mut args: Vec<(Shape, Value)>,
        named: Option<usize>,
        returns: Option<Shape>,
    ) -> Option<Value> {
        for arg in &mut args {
            *arg = self.shaped(*arg);
        }
        let (result, value) = match returns {
            None => (Returned::Nothing, None),
            Some(Shape::Scalar(ty)) => {
                let reg = self.temporary(ty);
                (Returned::Scalar(ty, reg), Some(Value::Reg(reg)))
            }
            Some(shape @ Shape::Aggregate(extent)) => {
                let address = self.local(shape).address();
                (Returned::Aggregate(extent, address), Some(address))
            }
        };
        self.push(Inst::Call(Box::new(Call {
            callee,
            args,
            named,
            result,
        })));
        value
    }

    /// The address of the first argument after the named ones, for `va_start`.
    pub fn var_args(&mut self) -> Value {
        self.define(self.layout.pointer, |dst| Inst::VarArgs { dst })
    }

    pub fn asm(&mut self, text: &str) {
        self.push(Inst::Asm(text.into()));
    }

    /// A label, to be placed at most once.
    pub fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    /// Continues in `block`. The current block, if it has not ended, falls into it.
    pub fn place(&mut self, block: BlockId) {
        self.jump(block);
        self.order.push(block);
        self.current = Some(block);
    }

    /// Leaves the current block open, to [`resume`](Self::resume) when its exit is known.
    pub fn suspend(&mut self) -> Option<BlockId> {
        self.current.take()
    }

    pub fn resume(&mut self, suspended: Option<BlockId>) {
        self.current = suspended;
    }

    pub fn jump(&mut self, to: BlockId) {
        self.end(Exit::Jump(to));
    }

    pub fn branch(&mut self, test: Test, yes: BlockId, no: BlockId) {
        let test = self.test(test);
        self.end(match fold::test(self.layout, &test) {
            Some(holds) => Exit::Jump(if holds { yes } else { no }),
            None => Exit::Branch { test, yes, no },
        });
    }

    /// `cases` are distinct, in any order. A front end that learns them from the body can
    /// [`suspend`](Self::suspend) before it.
    pub fn switch(
        &mut self,
        ty: Type,
        value: Value,
        mut cases: Vec<(i64, BlockId)>,
        default: BlockId,
    ) {
        for (case, _) in &mut cases {
            *case = self.layout.held(ty).wrap(*case);
        }
        cases.sort_unstable();
        let value = self.operand(ty, value);
        self.end(Exit::Switch(Box::new(Switch {
            ty,
            value,
            cases,
            default,
        })));
    }

    pub fn ret(&mut self, result: Option<(Shape, Value)>) {
        self.end(Exit::Return(result.map(|result| self.shaped(result))));
    }

    fn extract(&mut self, field: BitField, unit: Value) -> Value {
        let ty = self.layout.held(field.unit);
        let count = |bits: u32| Value::Int(bits.into());
        if field.unit.is_unsigned() {
            let low = self.binary(BinaryOp::Shr, ty, unit, count(field.shift));
            let mask = u64::MAX >> (64 - field.width);
            return self.binary(BinaryOp::And, ty, low, Value::Int(mask as i64));
        }
        let spare = ty.bits() - field.width;
        let high = self.binary(BinaryOp::Shl, ty, unit, count(spare - field.shift));
        self.binary(BinaryOp::Shr, ty, high, count(spare))
    }

    fn operand(&self, ty: Type, value: Value) -> Value {
        match value {
            Value::Int(n) if ty.is_float() => {
                Value::Float(self.layout.float_format.of_int(n.into()))
            }
            Value::Int(n) => fold::int(self.layout, ty, n),
            _ => value,
        }
    }

    fn shaped(&self, (shape, value): (Shape, Value)) -> (Shape, Value) {
        match shape {
            Shape::Scalar(ty) => (shape, self.operand(ty, value)),
            Shape::Aggregate(_) => (shape, value),
        }
    }

    fn test(&self, test: Test) -> Test {
        let (a, b) = (self.operand(test.ty, test.a), self.operand(test.ty, test.b));
        let narrow = !test.ty.is_float() && test.ty.size() < self.layout.int.size();
        let ty = if narrow { self.layout.int } else { test.ty };
        Test { a, b, ty, ..test }
    }

    fn define(&mut self, ty: Type, inst: impl FnOnce(Reg) -> Inst) -> Value {
        let dst = self.temporary(ty);
        self.push(inst(dst));
        Value::Reg(dst)
    }

    pub fn push(&mut self, inst: Inst) {
        if let Some(block) = self.current {
            self.function.blocks[block.index()].insts.push(inst);
        }
    }

    pub fn end(&mut self, exit: Exit) {
        if let Some(block) = self.current.take() {
            self.function.blocks[block.index()].exit = exit;
        }
    }
}
