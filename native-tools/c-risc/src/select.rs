//! Picks instructions: the part that is the same on each machine.

use crate::code::{Area, Block, Code, Condition, End, Form, Op, Operand, Place, Port};
use crate::{Home, Machine, Signature, Unit};
use oldiron_c_ir::{
    Address, BinaryOp, Call, Counts, Exit, Function, Inst, Reg, Returned, STACK_ARRAY, SlotId,
    Test, Type, Value,
};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// The addresses that a load or store can form.
pub struct Addressing {
    pub offsets: RangeInclusive<i64>,
    /// How far it can shift an index.
    pub widest_shift: i64,
    /// Whether it can name a symbol, at less cost than loading the address first.
    pub has_symbols: bool,
    /// The register that always holds zero.
    pub zero: Option<u8>,
}

/// A machine's choice of instructions for one function.
pub trait Select {
    const ADDRESSING: &'static Addressing;

    fn new(function: &Function, selector: &mut Selector) -> Self;

    fn load_form(ty: Type) -> Form;

    fn store_form(ty: Type) -> Form;

    /// Does a `Unary`, `Binary`, `Convert` or `Compare`.
    fn compute(&mut self, selector: &mut Selector, inst: &Inst);

    fn condition(&mut self, selector: &mut Selector, test: Test) -> Condition;

    /// Gives the address to jump to, for an entry of the table at `table`.
    fn table_entry(&mut self, selector: &mut Selector, table: Reg, index: Reg) -> Reg;

    /// Makes room below `above`, or else below all that the stack has but the `reserved` bytes that
    /// stay at its end.
    fn grow_stack(
        &mut self,
        selector: &mut Selector,
        dst: Reg,
        size: Value,
        above: Option<Reg>,
        reserved: i64,
    );

    /// Comes before each return.
    fn leave(&mut self, _: &mut Selector) {}
}

pub struct Selector<'a> {
    pub signature: &'a Signature,
    addressing: &'static Addressing,
    code: Code,
    ops: Vec<Op>,
    counts: Counts,
    /// The last instruction to write each register, and its number among all instructions.
    writers: Vec<Option<(&'a Inst, u32)>>,
    block_start: u32,
    is_in_loop: bool,
    /// Those that a register has held since the block's start or its last call.
    constants: FxHashMap<Operand, Reg>,
    parameters: Vec<(Reg, u8)>,
    /// Where the first array on the stack ends, unless `alloca` forbids freeing any.
    frame_end: Option<Reg>,
}

/// A call of `alloca`, or the declaration of an array on the stack.
struct Growth {
    dst: Reg,
    size: Value,
    above: Option<Value>,
}

impl Growth {
    fn of(call: &Call, unit: &Unit) -> Option<Growth> {
        let (size, above) = match call.args[..] {
            [(_, size)] if unit.is_library(call.callee, "alloca") => (size, None),
            [(_, size), (_, above)] if unit.is_library(call.callee, STACK_ARRAY) => {
                (size, Some(above))
            }
            _ => return None,
        };
        let Returned::Scalar(_, dst) = call.result else {
            return None;
        };
        Some(Growth { dst, size, above })
    }
}

pub(crate) fn select<M: Machine>(
    function: &Function,
    signature: &Signature,
    frequencies: &[f32],
    unit: &Unit,
) -> Code {
    let mut selector = Selector {
        signature,
        addressing: M::Select::ADDRESSING,
        code: Code {
            blocks: Vec::with_capacity(function.blocks.len()),
            registers: function.regs.len() as u32,
            spills: 0,
            grows_stack: false,
        },
        ops: Vec::new(),
        counts: function.counts(),
        writers: vec![None; function.regs.len()],
        block_start: 0,
        is_in_loop: false,
        constants: FxHashMap::default(),
        parameters: Vec::new(),
        frame_end: None,
    };
    let mut machine = M::Select::new(function, &mut selector);
    let growths = function.insts().filter_map(|inst| match inst {
        Inst::Call(call) => Growth::of(call, unit),
        _ => None,
    });
    if growths.map(|growth| growth.above.is_some()).min() == Some(true) {
        let (dst, size, above) = (selector.new_reg(), Value::Int(0), None);
        selector.grow(&mut machine, Growth { dst, size, above });
        selector.frame_end = Some(dst);
    }
    let mut clock = 0;
    for (block, &frequency) in function.blocks.iter().zip(frequencies) {
        (selector.block_start, selector.is_in_loop) = (clock, frequency > 1.0);
        selector.constants.clear();
        for inst in &block.insts {
            selector.inst::<M>(&mut machine, inst, unit);
            if let Some(dst) = inst.dst() {
                selector.writers[dst.index()] = Some((inst, clock));
            }
            clock += 1;
        }
        let end = selector.exit(&mut machine, &block.exit);
        selector.code.blocks.push(Block {
            ops: std::mem::take(&mut selector.ops),
            end,
            frequency,
        });
    }
    (selector.code.blocks[0].ops).insert(0, Op::Enter(selector.parameters));
    selector.code
}

impl<'a> Selector<'a> {
    pub fn push(&mut self, op: Op) {
        self.ops.push(op);
    }

    pub fn new_reg(&mut self) -> Reg {
        self.code.new_reg()
    }

    /// Computes into a new register.
    pub fn compute(&mut self, form: Form, operands: [Operand; 2]) -> Operand {
        let dst = self.new_reg();
        self.push(Op::Compute(form, dst, operands));
        Operand::Reg(dst)
    }

    /// Gives `dst` a value, by redirecting the instruction that has just computed it if there is one.
    pub fn assign(&mut self, dst: Reg, value: Operand) {
        match self.ops.last_mut() {
            Some(Op::Compute(_, last, _) | Op::Load { dst: last, .. })
                if value == Operand::Reg(*last) && last.index() >= self.writers.len() =>
            {
                *last = dst;
            }
            _ => self.push(Op::Move(dst, value)),
        }
    }

    /// A value as the source of a move.
    pub fn source(&self, value: Value) -> Operand {
        match value {
            Value::Reg(reg) => Operand::Reg(reg),
            Value::Int(n) => Operand::Int(n),
            Value::Float(bits) => Operand::Int(bits as i64),
            Value::Symbol(symbol, offset) => Operand::Symbol(symbol, offset),
            Value::Slot(slot, offset) => {
                let (area, start) = self.area(slot);
                Operand::Frame(area, start.wrapping_add(offset))
            }
        }
    }

    fn area(&self, slot: SlotId) -> (Area, i32) {
        match self.signature.homes.get(&slot) {
            Some(&Home::Incoming(offset)) => (Area::Incoming, offset),
            Some(&Home::Within(outer, offset)) => (Area::Slot(outer), offset),
            Some(Home::Outgoing) => (Area::Outgoing, 0),
            Some(Home::Register(_)) | None => (Area::Slot(slot), 0),
        }
    }

    /// A value in a register that can be allocated.
    pub fn held(&mut self, value: Value) -> Reg {
        match self.source(value) {
            Operand::Reg(reg) => reg,
            constant => self.constant(constant),
        }
    }

    fn constant(&mut self, constant: Operand) -> Reg {
        *self.constants.entry(constant).or_insert_with(|| {
            let dst = self.code.new_reg();
            self.ops.push(Op::Move(dst, constant));
            dst
        })
    }

    /// A value in any register.
    pub fn register(&mut self, value: Value) -> Operand {
        match (value, self.addressing.zero) {
            (Value::Int(0), Some(zero)) => Operand::Fixed(zero),
            _ => Operand::Reg(self.held(value)),
        }
    }

    /// The instruction in this block that gave a value, if nothing else reads the value and the
    /// operands are still the same. Its reader may then do its work.
    pub fn definition(&self, value: Value) -> Option<&'a Inst> {
        let reg = value.reg()?;
        let (inst, when) = (*self.writers.get(reg.index())?)?;
        let mut holds = when >= self.block_start && self.counts.reads[reg.index()] == 1;
        inst.each_read(|read| holds &= self.writers[read.index()].is_none_or(|last| last.1 < when));
        holds.then_some(inst)
    }

    /// A value as a register that is shifted left by one of `counts`.
    pub fn shifted(&self, value: Value, counts: RangeInclusive<i64>) -> Option<(Reg, u8)> {
        match *self.definition(value)? {
            Inst::Binary {
                op: BinaryOp::Shl,
                a: Value::Reg(a),
                b: Value::Int(count),
                ..
            } if counts.contains(&count) => Some((a, count as u8)),
            _ => None,
        }
    }

    fn indexed(&mut self, base: Value, index: Value) -> Place {
        let counts = || 1..=self.addressing.widest_shift;
        let (base, (index, shift)) =
            match (self.shifted(base, counts()), self.shifted(index, counts())) {
                (_, Some(scaled)) => (base, scaled),
                (Some(scaled), None) => (index, scaled),
                (None, None) => (base, (self.held(index), 0)),
            };
        Place::Indexed(self.held(base), index, shift)
    }

    fn place(&mut self, Address { base, displacement }: Address) -> Place {
        let fits = |offset: i64| self.addressing.offsets.contains(&offset);
        match (base.map(Value::Reg), displacement) {
            (None, Value::Slot(slot, offset)) => {
                let (area, start) = self.area(slot);
                Place::Frame(area, start.wrapping_add(offset))
            }
            (None, Value::Symbol(symbol, offset))
                if self.addressing.has_symbols && !self.is_in_loop =>
            {
                Place::Symbol(symbol, offset)
            }
            (None, Value::Symbol(symbol, offset)) if fits(offset.into()) => {
                Place::Offset(self.register(symbol.address()), offset)
            }
            (None, Value::Int(n)) if fits(n) => {
                Place::Offset(self.register(Value::Int(0)), n as i32)
            }
            (None, _) => Place::Offset(self.register(displacement), 0),
            (Some(base), Value::Int(0))
                if let Some(&Inst::Binary {
                    op: BinaryOp::Add,
                    a,
                    b: b @ Value::Reg(_),
                    ..
                }) = self.definition(base) =>
            {
                self.indexed(a, b)
            }
            (Some(base), Value::Int(n)) if fits(n) => Place::Offset(self.register(base), n as i32),
            (Some(base), _) => self.indexed(displacement, base),
        }
    }

    fn inst<M: Machine>(&mut self, machine: &mut M::Select, inst: &Inst, unit: &Unit) {
        let op = match *inst {
            Inst::Copy { dst, src } => Op::Move(dst, self.source(src)),
            Inst::Load { dst, from, .. }
                if let Value::Slot(slot, _) = from.displacement
                    && let Some(&Home::Register(register)) = self.signature.homes.get(&slot) =>
            {
                let known = self.parameters.iter().find(|known| known.1 == register);
                let reg = known.map(|known| known.0).unwrap_or_else(|| {
                    let reg = self.new_reg();
                    self.parameters.push((reg, register));
                    reg
                });
                Op::Move(dst, Operand::Reg(reg))
            }
            Inst::Load {
                ty,
                dst,
                from,
                volatile,
            } => Op::Load {
                form: M::Select::load_form(ty),
                dst,
                place: self.place(from),
                volatile,
            },
            Inst::Store { ty, to, src, .. } => {
                let src = self.register(src);
                Op::Store(M::Select::store_form(ty), src, self.place(to))
            }
            Inst::Call(ref call) if let Some(growth) = Growth::of(call, unit) => {
                return self.grow(machine, growth);
            }
            Inst::Call(ref call) => self.call::<M>(call),
            Inst::Asm(ref text) => Op::Text(text.clone()),
            _ => return machine.compute(self, inst),
        };
        if op.is_call() {
            self.constants.clear();
        }
        self.push(op);
    }

    fn grow(&mut self, machine: &mut impl Select, Growth { dst, size, above }: Growth) {
        self.code.grows_stack = true;
        let above = above.zip(self.frame_end);
        let above = above.map(|(above, end)| above.reg().unwrap_or(end));
        let reserved = self.signature.outgoing_size.next_multiple_of(8);
        machine.grow_stack(self, dst, size, above, reserved as i64);
    }

    fn call<M: Machine>(&mut self, call: &Call) -> Op {
        let values = call.args.iter().map(|&(_, value)| self.source(value));
        let mut arguments: Vec<_> = (0..).map(Port::Argument).zip(values).collect();
        let callee = match self.source(call.callee) {
            direct @ Operand::Symbol(_, 0) => direct,
            pointer => {
                arguments.push((Port::Fixed(M::REGISTERS.callee), pointer));
                Operand::Fixed(M::REGISTERS.callee)
            }
        };
        let mut result = None;
        match (call.result, M::REGISTERS.buffer) {
            (Returned::Scalar(_, dst), _) => result = Some(dst),
            (Returned::Aggregate(_, to), Some(buffer)) => {
                arguments.push((Port::Fixed(buffer), self.source(to)));
            }
            _ => {}
        }
        Op::Call {
            callee,
            arguments,
            result,
        }
    }

    fn exit(&mut self, machine: &mut impl Select, exit: &Exit) -> End {
        match *exit {
            Exit::Jump(to) => End::Jump(to.0),
            Exit::Branch { test, yes, no } => {
                End::Branch(machine.condition(self, test), [yes.0, no.0])
            }
            Exit::Switch(ref switch) => {
                let table = self.constant(Operand::Table(self.code.blocks.len() as u32));
                let index = self.held(switch.value);
                let targets = switch.cases.iter().map(|(_, to)| to.0).collect();
                End::Table(machine.table_entry(self, table, index), targets)
            }
            Exit::Return(result) => {
                machine.leave(self);
                End::Return(result.map(|(_, value)| self.source(value)))
            }
            Exit::Unreachable => End::Unreachable,
        }
    }
}
