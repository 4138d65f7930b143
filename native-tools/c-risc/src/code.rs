//! Machine instructions. Their registers are virtual until `moves` has settled them.

use oldiron_c_ir::graph::Lists;
use oldiron_c_ir::{Reg, SlotId, SymbolId};

/// The text of an instruction, which only its machine understands.
pub type Form = &'static str;

/// A part of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Slot(SlotId),
    Spill(u32),
    /// The arguments that the caller left in memory.
    Incoming,
    Outgoing,
}

/// An instruction takes a register or an `Int` that fits it. Only a move or a call takes the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Reg(Reg),
    /// A register that is never allocated.
    Fixed(u8),
    Int(i64),
    Symbol(SymbolId, i32),
    /// An address in the frame.
    Frame(Area, i32),
    /// The address of the jump table that ends this block.
    Table(u32),
    /// The word in a spill slot.
    Spilled(u32),
}

impl Operand {
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Reg(_) | Self::Fixed(_) | Self::Spilled(_))
    }

    fn visit(&mut self, visit: &mut impl FnMut(&mut Reg)) {
        if let Operand::Reg(reg) = self {
            visit(reg);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Offset(Operand, i32),
    /// A base, and an index that is shifted left.
    Indexed(Reg, Reg, u8),
    Frame(Area, i32),
    Symbol(SymbolId, i32),
    /// A base and an offset, and what is then added to the base.
    Stepping(Reg, i8, i8),
}

/// Where a call wants a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Port {
    Argument(u8),
    Fixed(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Move(Reg, Operand),
    /// It has no other effect, and reads its operands before it writes its result.
    Compute(Form, Reg, [Operand; 2]),
    Effect(Form, [Operand; 2]),
    Load {
        form: Form,
        dst: Reg,
        place: Place,
        volatile: bool,
    },
    Store(Form, Operand, Place),
    /// Takes each parameter from the register in which it arrives.
    Enter(Vec<(Reg, u8)>),
    Call {
        callee: Operand,
        arguments: Vec<(Port, Operand)>,
        result: Option<Reg>,
    },
    /// From `asm`. It may change what a call may.
    Text(Box<str>),
}

/// A test, with the branch that is taken if it holds and the one that is taken if not.
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub forms: [Form; 2],
    pub operands: [Operand; 2],
}

#[derive(Clone, Debug)]
pub enum End {
    Jump(u32),
    /// To the first block if the condition holds.
    Branch(Condition, [u32; 2]),
    /// To the address in a register, which is that of one of these blocks.
    Table(Reg, Vec<u32>),
    Return(Option<Operand>),
    Unreachable,
}

pub struct Block {
    pub ops: Vec<Op>,
    pub end: End,
    /// A guess at how often it runs in one call.
    pub frequency: f32,
}

impl Block {
    pub fn drop_ops(&mut self, is_gone: &[bool]) {
        let mut is_gone = is_gone.iter();
        self.ops.retain(|_| is_gone.next() == Some(&false));
    }
}

/// The blocks are numbered as those of the intermediate form.
pub struct Code {
    pub blocks: Vec<Block>,
    pub registers: u32,
    pub spills: u32,
    /// It calls `alloca`.
    pub grows_stack: bool,
}

impl Op {
    pub fn place_mut(&mut self) -> Option<&mut Place> {
        match self {
            Op::Load { place, .. } | Op::Store(.., place) => Some(place),
            _ => None,
        }
    }

    pub fn each_read(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Op::Move(_, operand) | Op::Store(_, operand, _) => operand.visit(&mut visit),
            Op::Compute(.., operands) | Op::Effect(_, operands) => {
                operands.iter_mut().for_each(|each| each.visit(&mut visit));
            }
            Op::Call {
                callee, arguments, ..
            } => {
                callee.visit(&mut visit);
                (arguments.iter_mut()).for_each(|(_, each)| each.visit(&mut visit));
            }
            Op::Load { .. } | Op::Enter(_) | Op::Text(_) => {}
        }
        match self.place_mut() {
            Some(Place::Offset(base, _)) => base.visit(&mut visit),
            Some(Place::Indexed(base, index, _)) => [base, index].into_iter().for_each(visit),
            Some(Place::Stepping(base, ..)) => visit(base),
            Some(Place::Frame(..) | Place::Symbol(..)) | None => {}
        }
    }

    /// Leaves out a base that steps, which is renamed as a read.
    pub fn each_result(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            Op::Move(dst, _) | Op::Compute(_, dst, _) | Op::Load { dst, .. } => visit(dst),
            Op::Enter(parameters) => parameters.iter_mut().for_each(|(dst, _)| visit(dst)),
            Op::Call { result, .. } => result.iter_mut().for_each(visit),
            Op::Effect(..) | Op::Store(..) | Op::Text(_) => {}
        }
    }

    pub fn each_write(&mut self, mut visit: impl FnMut(Reg)) {
        self.each_result(|reg| visit(*reg));
        if let Some(Place::Stepping(base, ..)) = self.place_mut() {
            visit(*base);
        }
    }

    /// How often it reads a register, and how often it writes it.
    pub fn mentions(&mut self, reg: Reg) -> (u32, u32) {
        let (mut reads, mut writes) = (0, 0);
        self.each_read(|each| reads += u32::from(*each == reg));
        self.each_write(|each| writes += u32::from(each == reg));
        (reads, writes)
    }

    /// The result, if giving it is all that the instruction does.
    fn pure_result(&self) -> Option<Reg> {
        match *self {
            Op::Move(dst, _) | Op::Compute(_, dst, _) => Some(dst),
            Op::Load { dst, volatile, .. } if !volatile => Some(dst),
            _ => None,
        }
    }

    pub fn is_call(&self) -> bool {
        matches!(self, Op::Call { .. } | Op::Text(_))
    }
}

impl End {
    pub fn each_read(&mut self, mut visit: impl FnMut(&mut Reg)) {
        match self {
            End::Branch(Condition { operands, .. }, _) => {
                operands.iter_mut().for_each(|each| each.visit(&mut visit));
            }
            End::Table(reg, _) => visit(reg),
            End::Return(Some(operand)) => operand.visit(&mut visit),
            End::Jump(_) | End::Return(None) | End::Unreachable => {}
        }
    }
}

impl Code {
    pub fn new_reg(&mut self) -> Reg {
        self.registers += 1;
        Reg(self.registers - 1)
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.iter().flat_map(|block| &block.ops)
    }

    pub fn is_leaf(&self) -> bool {
        !self.ops().any(Op::is_call)
    }

    /// How often each register is read.
    pub fn reads(&mut self) -> Vec<u32> {
        let mut reads = vec![0; self.registers as usize];
        for block in &mut self.blocks {
            let mut count = |reg: &mut Reg| reads[reg.index()] += 1;
            (block.ops.iter_mut()).for_each(|op| op.each_read(&mut count));
            block.end.each_read(count);
        }
        reads
    }

    /// Renames every register, and drops the moves that then do nothing.
    pub fn rename(&mut self, mut name: impl FnMut(Reg) -> Reg) {
        let mut rename = |reg: &mut Reg| *reg = name(*reg);
        for block in &mut self.blocks {
            block.ops.retain_mut(|op| {
                op.each_read(&mut rename);
                op.each_result(&mut rename);
                !matches!(*op, Op::Move(dst, src) if src == Operand::Reg(dst))
            });
            block.end.each_read(&mut rename);
        }
    }

    /// Drops what selection folded into other instructions, and results that nothing reads.
    pub fn remove_dead(&mut self) {
        let (mut work, mut inputs) = (Vec::new(), Vec::new());
        for block in &mut self.blocks {
            for op in &mut block.ops {
                match op.pure_result() {
                    Some(dst) => op.each_read(|reg| inputs.push((dst.0, reg.0))),
                    None => op.each_read(|reg| work.push(reg.0)),
                }
            }
            block.end.each_read(|reg| work.push(reg.0));
        }
        let needed = Lists::new(self.registers as usize, inputs.iter().copied()).reach(work);
        for block in &mut self.blocks {
            block.ops.retain_mut(|op| {
                match op {
                    Op::Enter(parameters) => parameters.retain(|(reg, _)| needed[reg.index()]),
                    Op::Call { result, .. } => *result = result.filter(|reg| needed[reg.index()]),
                    _ => {}
                }
                op.pure_result().is_none_or(|dst| needed[dst.index()])
            });
        }
    }
}
