//! Value numbering: constant and copy propagation, common subexpressions, and jumps past known tests.
//!
//! Knowledge flows down each tree of blocks that have one predecessor, and is undone on the way back.
//! Nothing is remembered round a loop, so a flag that a signal handler sets is read afresh on each trip
//! even in a program too old for `volatile`.

use super::algebra::{Expr, Range};
use crate::*;
use rustc_hash::FxHashMap;

/// How many loads are remembered.
const MOST_LOADS: usize = 12;
/// How long a block may be for a jump to look through it.
const LONGEST_LOOKAHEAD: usize = 6;

/// Registers with the same number hold the same value. Zero is for a register not yet met.
type Number = u32;

struct Facts {
    /// A register that held the value, and may still.
    holder: Reg,
    /// The stretch between calls in which the holder got it. Keeping it longer would cost more than it saves.
    stretch: u32,
    constant: Option<Value>,
    range: Range,
}

/// How a temporary was computed, and the numbers that it and its operands had then.
#[derive(Clone, Copy)]
struct Definition {
    expr: Expr,
    numbered: Expr,
    number: Number,
}

/// What is known at a point, besides the registers' numbers.
#[derive(Clone, Default)]
struct Path {
    /// Each address has a number for its base.
    memory: Vec<(Address, Type, Number)>,
    stretch: u32,
}

pub struct Numbering<'a> {
    pub layout: &'a Layout,
    regs: Vec<Type>,
    /// Which registers are the program's variables. Their uses are left alone, to keep lives short.
    variables: Vec<bool>,
    counts: Counts,
    /// The values of registers whose only write is a constant.
    constants: Vec<Option<Value>>,
    numbers: Vec<Number>,
    undo: Vec<(Reg, Number)>,
    facts: Vec<Facts>,
    definitions: Vec<Option<Definition>>,
    known: FxHashMap<Expr, Number>,
    path: Path,
    stretches: u32,
    out: Vec<Inst>,
}

/// The blocks are in forward order.
pub fn simplify(function: &mut Function, layout: &Layout, variables: Vec<bool>) {
    let graph = function.graph();
    let count = function.regs.len();
    let mut pass = Numbering {
        layout,
        counts: function.counts(),
        regs: std::mem::take(&mut function.regs),
        variables,
        constants: vec![None; count],
        numbers: vec![0; count],
        undo: Vec::new(),
        facts: Vec::with_capacity(count),
        definitions: vec![None; count],
        known: FxHashMap::default(),
        path: Path::default(),
        stretches: 0,
        out: Vec::new(),
    };
    pass.fresh(Reg(0), Range::ANY);
    let passable: Vec<_> = function
        .blocks
        .iter()
        .map(|block| pass.is_passable(block))
        .collect();
    let mut is_root: Vec<_> = (0..graph.count)
        .map(|block| graph.predecessors.of(block).len() != 1)
        .collect();
    let mut work = Vec::new();
    for root in 0..graph.count {
        work.extend(is_root[root as usize].then(|| (root, 0, Path::default())));
        while let Some((id, mark, path)) = work.pop() {
            pass.rewind(mark);
            pass.path = path;
            let block = &mut function.blocks[id as usize];
            block.insts.drain(..).for_each(|inst| pass.inst(inst));
            let mut exit = pass.exit(std::mem::take(&mut block.exit));
            if let Exit::Jump(to) = &mut exit
                && passable[to.index()]
                && to.0 > id
                && is_root[to.index()]
                && let Some(beyond) = pass.look_through(&function.blocks[to.index()])
            {
                *to = beyond;
                is_root[beyond.index()] = true;
            }
            let block = &mut function.blocks[id as usize];
            block.exit = exit;
            std::mem::swap(&mut block.insts, &mut pass.out);
            for &next in graph
                .successors
                .of(id)
                .iter()
                .rev()
                .filter(|&&next| !is_root[next as usize])
            {
                work.push((next, pass.undo.len(), pass.path.clone()));
            }
        }
    }
    function.regs = pass.regs;
}

impl Numbering<'_> {
    fn inst(&mut self, mut inst: Inst) {
        inst.each_operand_mut(|value| *value = self.resolve(*value));
        match inst {
            Inst::Copy { dst, src } => self.assign(dst, Expr::Value(src)),
            Inst::Unary { op, ty, dst, a } => self.assign(dst, Expr::Unary(op, ty, a)),
            Inst::Binary { op, ty, dst, a, b } => self.assign(dst, Expr::Binary(op, ty, a, b)),
            Inst::Convert { from, to, dst, a } => self.assign(dst, Expr::Convert(from, to, a)),
            Inst::Compare { dst, test } => self.assign(dst, Expr::Compare(test)),
            Inst::Load {
                ty,
                dst,
                from,
                volatile,
            } => self.load(ty, dst, from, volatile),
            Inst::Store {
                ty,
                to,
                src,
                volatile,
            } => self.store(ty, to, src, volatile),
            _ => {
                self.path.memory.clear();
                self.stretches += 1;
                self.path.stretch = self.stretches;
                if let Some(dst) = inst.dst() {
                    let number = self.fresh(dst, Range::ANY);
                    self.set(dst, number);
                }
                self.out.push(inst);
            }
        }
    }

    fn exit(&mut self, mut exit: Exit) -> Exit {
        exit.each_operand_mut(|value| *value = self.resolve(*value));
        match exit {
            Exit::Branch { test, yes, no } => match self.simplify_test(test) {
                Ok(holds) => Exit::Jump(if holds { yes } else { no }),
                Err(test) => Exit::Branch { test, yes, no },
            },
            Exit::Switch(switch) if let Value::Int(value) = switch.value => {
                let case = switch.cases.iter().find(|case| case.0 == value);
                Exit::Jump(case.map_or(switch.default, |case| case.1))
            }
            _ => exit,
        }
    }

    /// Whether a block is only a test, with copies into variables at most.
    fn is_passable(&self, block: &Block) -> bool {
        if !matches!(block.exit, Exit::Branch { .. }) || block.insts.len() > LONGEST_LOOKAHEAD {
            return false;
        }
        let is_private = |reg: Reg| {
            let mut reads = 0;
            let mut count = |read| reads += u32::from(read == reg);
            block
                .insts
                .iter()
                .for_each(|inst| inst.each_read(&mut count));
            block.exit.each_read(&mut count);
            self.counts.writes[reg.index()] == 1 && self.counts.reads[reg.index()] == reads
        };
        let is_copy =
            |inst: &Inst| matches!(inst, Inst::Copy { dst, .. } if self.variables[dst.index()]);
        block
            .insts
            .iter()
            .all(|inst| is_copy(inst) || inst.is_pure() && inst.dst().is_some_and(is_private))
    }

    /// Where a passable block leads from here, if that is known. What it computes is then done here.
    fn look_through(&mut self, block: &Block) -> Option<BlockId> {
        let (mark, length, memory) = (self.undo.len(), self.out.len(), self.path.memory.clone());
        let mut renamed = Vec::new();
        let rename = |value: &mut Value, renamed: &[(Value, Value)]| {
            *value = renamed
                .iter()
                .find(|pair| pair.0 == *value)
                .map_or(*value, |pair| pair.1);
        };
        for mut inst in block.insts.iter().cloned() {
            inst.each_operand_mut(|value| rename(value, &renamed));
            let is_copy = matches!(inst, Inst::Copy { .. });
            let dst = inst.dst_mut()?;
            if is_copy && self.variables[dst.index()] {
                self.counts.writes[dst.index()] += 1;
            } else {
                let own = self.new_temporary(self.regs[dst.index()]);
                renamed.push((Value::Reg(std::mem::replace(dst, own)), Value::Reg(own)));
            }
            self.inst(inst);
        }
        let mut exit = block.exit.clone();
        exit.each_operand_mut(|value| rename(value, &renamed));
        if let Exit::Jump(to) = self.exit(exit) {
            return Some(to);
        }
        self.rewind(mark);
        self.out.truncate(length);
        self.path.memory = memory;
        None
    }

    /// Computes an expression into a new temporary.
    pub fn compute(&mut self, ty: Type, expr: Expr) -> Value {
        let dst = self.new_temporary(self.layout.held(ty));
        self.assign(dst, expr);
        self.resolve(Value::Reg(dst))
    }

    fn assign(&mut self, dst: Reg, expr: Expr) {
        let mut expr = self.simplify(expr);
        let numbered = expr.map(|value| self.numbered(value));
        let number = match numbered {
            Expr::Value(Value::Reg(number)) => number.0,
            Expr::Value(constant) => {
                if self.counts.writes[dst.index()] == 1 {
                    self.constants[dst.index()] = Some(constant);
                }
                self.constant(dst, constant)
            }
            _ => match self.known.get(&numbered) {
                Some(&number) => number,
                None => {
                    let number = self.fresh(dst, self.range_of(expr));
                    self.known.insert(numbered, number);
                    number
                }
            },
        };
        let mut numbered = numbered;
        if let Some(holder) = self.holder(number).filter(|_| expr.is_worth_keeping()) {
            (expr, numbered) = (
                Expr::Value(Value::Reg(holder)),
                Expr::Value(Value::Reg(Reg(number))),
            );
        }
        self.set(dst, number);
        if !self.variables[dst.index()] {
            self.definitions[dst.index()] = Some(Definition {
                expr,
                numbered,
                number,
            });
        }
        // Once a variable has a temporary's value, the temporary can die.
        if let (true, Expr::Value(Value::Reg(source))) = (self.variables[dst.index()], expr)
            && !self.variables[source.index()]
        {
            let expr = Expr::Value(Value::Reg(dst));
            self.definitions[source.index()] = Some(Definition {
                expr,
                numbered,
                number,
            });
        }
        if expr != Expr::Value(Value::Reg(dst)) {
            self.out.push(expr.into_inst(dst));
        }
    }

    fn load(&mut self, ty: Type, dst: Reg, from: Address, volatile: bool) {
        let from = self.address(from);
        let key = self.numbered_address(from);
        let remembered = self
            .path
            .memory
            .iter()
            .find(|entry| !volatile && (entry.0, entry.1) == (key, ty));
        let number = match remembered {
            Some(&(.., number)) if let Some(constant) = self.facts[number as usize].constant => {
                return self.assign(dst, Expr::Value(constant));
            }
            Some(&(.., number))
                if !self.layout.has_memory_operands
                    && let Some(holder) = self.holder(number) =>
            {
                return self.assign(dst, Expr::Value(Value::Reg(holder)));
            }
            Some(&(.., number)) => number,
            None => {
                let number = self.fresh(dst, Range::of(ty));
                // A constant address is a device's.
                if !volatile && (from.base.is_some() || !matches!(from.displacement, Value::Int(_)))
                {
                    self.remember(key, ty, number);
                }
                number
            }
        };
        // A load that stays dies if its users are found again.
        self.set(dst, number);
        self.out.push(Inst::Load {
            ty,
            dst,
            from,
            volatile,
        });
    }

    fn store(&mut self, ty: Type, to: Address, src: Value, volatile: bool) {
        let to = self.address(to);
        let key = self.numbered_address(to);
        self.path
            .memory
            .retain(|entry| !entry.0.may_overlap(entry.1.size(), key, ty.size()));
        let is_variable = to.base.is_none() && !matches!(to.displacement, Value::Int(_));
        if is_variable && !volatile && ty.size() >= self.layout.int.size() {
            let number = match self.numbered(src) {
                Value::Reg(number) => number.0,
                constant => self.constant(Reg(0), constant),
            };
            self.remember(key, ty, number);
        }
        // A stored sum exists anyway, so its users gain nothing by taking it apart.
        if let Value::Reg(reg) = src {
            self.definitions[reg.index()] = None;
        }
        self.out.push(Inst::Store {
            ty,
            to,
            src,
            volatile,
        });
    }

    fn remember(&mut self, key: Address, ty: Type, number: Number) {
        if self.path.memory.len() == MOST_LOADS {
            self.path.memory.remove(0);
        }
        self.path.memory.push((key, ty, number));
    }

    /// Moves constants from the base to the displacement, and reuses a pointer that was loaded before.
    fn address(&mut self, address: Address) -> Address {
        let Some(mut base) = address.base else {
            return address;
        };
        let mut displacement = address.displacement;
        let add = |a, b| fold::binary(self.layout, BinaryOp::Add, self.layout.pointer, a, b);
        if let Some(displacement) = add(self.resolve(Value::Reg(base)), displacement) {
            return Address {
                base: None,
                displacement,
            };
        }
        if let Some(Expr::Binary(BinaryOp::Add, _, Value::Reg(inner), constant)) =
            self.definition(Value::Reg(base))
            && let Some(sum) = add(constant, displacement)
        {
            (base, displacement) = (inner, sum);
        }
        if !self.variables[base.index()] {
            base = self.holder(self.numbers[base.index()]).unwrap_or(base);
        }
        Address {
            base: Some(base),
            displacement,
        }
    }

    /// The constant that an operand is, or the register that a temporary is a copy of.
    fn resolve(&self, value: Value) -> Value {
        let Value::Reg(reg) = value else { return value };
        let constant = self.facts[self.numbers[reg.index()] as usize].constant;
        constant
            .or(self.constants[reg.index()])
            .unwrap_or_else(|| match self.definition(value) {
                Some(Expr::Value(source)) => source,
                _ => value,
            })
    }

    /// The expression that gave a temporary its value, if its operands still have theirs.
    pub fn definition(&self, value: Value) -> Option<Expr> {
        let reg = value.reg()?;
        let definition = self.definitions[reg.index()].as_ref()?;
        let current = |value: Value| {
            value
                .reg()
                .map_or(value, |reg| Value::Reg(Reg(self.numbers[reg.index()])))
        };
        let holds = definition.number == self.numbers[reg.index()]
            && definition.expr.map(current) == definition.numbered;
        holds.then_some(definition.expr)
    }

    /// Whether the program reads a temporary once, so that rewriting its reader makes it dead.
    pub fn is_read_once(&self, value: Value) -> bool {
        value
            .reg()
            .is_some_and(|reg| self.counts.reads[reg.index()] <= 1)
    }

    pub fn range(&self, value: Value) -> Range {
        match value {
            Value::Int(n) => Range(n, n),
            Value::Reg(reg) => {
                let known = self.facts[self.numbers[reg.index()] as usize].range;
                known.within(Range::of(self.regs[reg.index()]))
            }
            _ => Range::ANY,
        }
    }

    fn holder(&self, number: Number) -> Option<Reg> {
        let facts = &self.facts[number as usize];
        let holds = number != 0 && self.numbers[facts.holder.index()] == number;
        (holds && facts.stretch == self.path.stretch).then_some(facts.holder)
    }

    /// The operand with a register's number in place of the register.
    fn numbered(&mut self, value: Value) -> Value {
        let Value::Reg(reg) = value else { return value };
        if self.numbers[reg.index()] == 0 {
            let number = self.fresh(reg, Range::ANY);
            self.set(reg, number);
        }
        Value::Reg(Reg(self.numbers[reg.index()]))
    }

    fn numbered_address(&mut self, address: Address) -> Address {
        let base = address
            .base
            .and_then(|base| self.numbered(Value::Reg(base)).reg());
        Address { base, ..address }
    }

    fn fresh(&mut self, holder: Reg, range: Range) -> Number {
        self.facts.push(Facts {
            holder,
            stretch: self.path.stretch,
            constant: None,
            range,
        });
        self.facts.len() as Number - 1
    }

    fn constant(&mut self, holder: Reg, value: Value) -> Number {
        let number = self.fresh(holder, Range::ANY);
        self.facts[number as usize].constant = Some(value);
        number
    }

    fn set(&mut self, reg: Reg, number: Number) {
        if self.holder(number).is_none() {
            let facts = &mut self.facts[number as usize];
            (facts.holder, facts.stretch) = (reg, self.path.stretch);
        }
        self.undo.push((
            reg,
            std::mem::replace(&mut self.numbers[reg.index()], number),
        ));
    }

    fn rewind(&mut self, mark: usize) {
        for (reg, number) in self.undo.drain(mark..).rev() {
            self.numbers[reg.index()] = number;
        }
    }

    fn new_temporary(&mut self, held: Type) -> Reg {
        self.regs.push(held);
        self.variables.push(false);
        self.counts.reads.push(1);
        self.counts.writes.push(1);
        self.constants.push(None);
        self.numbers.push(0);
        self.definitions.push(None);
        Reg(self.regs.len() as u32 - 1)
    }
}
