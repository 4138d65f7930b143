//! Functions, blocks and instructions.

use crate::value::*;

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub symbol: SymbolId,
    /// Block 0 is the entry, and nothing jumps to it. The order is the order of the code.
    pub blocks: Vec<Block>,
    /// The type that each register holds: see [`Layout::held`](crate::Layout::held).
    pub regs: Vec<Type>,
    pub slots: Vec<Slot>,
    /// The slots that hold the arguments on entry, from left to right.
    pub parameters: Vec<SlotId>,
    /// What it is declared to return, and whether its prototype ends in `...`.
    pub result: Option<Shape>,
    pub is_variadic: bool,
}

impl Function {
    pub fn new_reg(&mut self, held: Type) -> Reg {
        self.regs.push(held);
        Reg(self.regs.len() as u32 - 1)
    }

    pub fn new_slot(&mut self, shape: Shape) -> SlotId {
        let register = false;
        self.slots.push(Slot { shape, register });
        SlotId(self.slots.len() as u32 - 1)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub shape: Shape,
    /// Declared `register`.
    pub register: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub insts: Vec<Inst>,
    pub exit: Exit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Inst {
    Copy {
        dst: Reg,
        src: Value,
    },
    Unary {
        op: UnaryOp,
        ty: Type,
        dst: Reg,
        a: Value,
    },
    Binary {
        op: BinaryOp,
        ty: Type,
        dst: Reg,
        a: Value,
        b: Value,
    },
    /// C's conversion between any two scalar types.
    Convert {
        from: Type,
        to: Type,
        dst: Reg,
        a: Value,
    },
    /// Gives the `int` 1 or 0.
    Compare {
        dst: Reg,
        test: Test,
    },
    Load {
        ty: Type,
        dst: Reg,
        from: Address,
        volatile: bool,
    },
    /// A store narrower than `int` takes the low bits of `src`.
    Store {
        ty: Type,
        to: Address,
        src: Value,
        volatile: bool,
    },
    /// Copies between two addresses, which are equal or do not overlap.
    CopyBytes {
        to: Value,
        from: Value,
        extent: Extent,
    },
    ClearBytes {
        to: Value,
        extent: Extent,
    },
    Call(Box<Call>),
    /// Gives the address of the first argument after the named ones.
    VarArgs {
        dst: Reg,
    },
    /// Text for the assembler, from `asm("...")`.
    Asm(Box<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Value,
    /// From left to right.
    pub args: Vec<(Shape, Value)>,
    /// How many arguments come before the `...` of the callee's prototype, if it has one.
    pub named: Option<usize>,
    pub result: Returned,
}

/// Where a call's result goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Returned {
    Nothing,
    Scalar(Type, Reg),
    /// Copied to this address.
    Aggregate(Extent, Value),
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exit {
    Jump(BlockId),
    Branch {
        test: Test,
        yes: BlockId,
        no: BlockId,
    },
    Switch(Box<Switch>),
    Return(Option<(Shape, Value)>),
    /// Control never gets here.
    #[default]
    Unreachable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    pub ty: Type,
    pub value: Value,
    /// Distinct, and sorted as signed numbers of the type's size.
    pub cases: Vec<(i64, BlockId)>,
    pub default: BlockId,
}

impl Exit {
    /// Visits each block that may follow, as often as it is named.
    pub fn each_target_mut(&mut self, mut visit: impl FnMut(&mut BlockId)) {
        match self {
            Exit::Jump(to) => visit(to),
            Exit::Branch { yes, no, .. } => {
                visit(yes);
                visit(no);
            }
            Exit::Switch(switch) => {
                switch.cases.iter_mut().for_each(|(_, to)| visit(to));
                visit(&mut switch.default);
            }
            Exit::Return(_) | Exit::Unreachable => {}
        }
    }
}

impl Function {
    /// Keeps the blocks of `order`, renumbered in that order. A jump to any other leads nowhere.
    pub fn reorder(&mut self, order: &[BlockId]) {
        let nowhere = BlockId(order.len() as u32);
        let mut renamed = vec![nowhere; self.blocks.len()];
        let mut blocks = Vec::with_capacity(order.len() + 1);
        for old in order {
            renamed[old.index()] = BlockId(blocks.len() as u32);
            blocks.push(std::mem::take(&mut self.blocks[old.index()]));
        }
        let mut dangles = false;
        for block in &mut blocks {
            block.exit.each_target_mut(|to| {
                *to = renamed[to.index()];
                dangles |= *to == nowhere;
            });
        }
        blocks.extend(dangles.then(Block::default));
        self.blocks = blocks;
    }
}
