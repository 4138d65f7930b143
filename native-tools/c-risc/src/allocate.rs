//! Gives the machine's registers to the values that use them most.
//!
//! No value is tied to a register: `moves` fetches arguments from wherever they are, and a value only
//! *prefers* the register in which it arrives or leaves. Values that outlive a call choose first, which
//! on a register stack settles where the arguments go.

use crate::Machine;
use crate::code::{Code, End, Form, Op, Operand, Port};
use crate::ranges::{Life, lives};
use crate::spill;
use oldiron_c_ir::graph::Graph;
use oldiron_c_ir::optimise::Habits;
use std::collections::{BTreeMap, BTreeSet};

/// The weight of a value that spilling would not shorten.
const UNSPILLABLE: f32 = 1e30;

pub struct Registers {
    /// All that can be allocated, in order of preference.
    pub all: &'static [u8],
    /// Those that can hold a value through a call.
    pub preserved: &'static [u8],
    /// Whether a call hides the registers below its result, and renumbers the rest from zero.
    pub is_stack: bool,
    /// The first parameter's register, which is also the result's.
    pub first: u8,
    /// Where a pointer to a function is called from.
    pub callee: u8,
    /// Where the address for an aggregate result goes, unless it is an argument.
    pub buffer: Option<u8>,
    /// A frame of this size needs this register to reach its far parts.
    pub far_frame: Option<(u64, u8)>,
    pub exclusive_or: Form,
}

pub struct Allocation {
    /// The machine's register for each virtual one.
    pub names: Vec<u8>,
    pub saved: Vec<u8>,
    pub hole: u8,
}

impl Registers {
    /// The caller's name for a register of a call.
    pub(crate) fn port(&self, port: Port, hole: u8) -> u8 {
        match port {
            Port::Argument(index) if self.is_stack => hole + 1 + index,
            Port::Argument(index) => self.first + index,
            Port::Fixed(register) => register,
        }
    }

    pub(crate) fn result(&self, hole: u8) -> u8 {
        if self.is_stack { hole } else { self.first }
    }
}

struct Round<'a> {
    registers: &'a Registers,
    lives: Vec<Life>,
    names: Vec<Option<u8>>,
    /// For each of the machine's registers, the end and the owner of the span at each start.
    tenants: Vec<BTreeMap<u32, (u32, usize)>>,
    spilled: Vec<usize>,
}

pub fn allocate<M: Machine>(
    code: &mut Code,
    graph: &Graph,
    habits: Habits,
    largest_frame: u64,
) -> Allocation {
    let registers = M::REGISTERS;
    let withheld = registers.far_frame.filter(|far| largest_frame >= far.0);
    let mut all = registers.all.to_vec();
    all.retain(|&register| withheld.is_none_or(|far| far.1 != register));
    // After a second return from `setjmp`, only memory can be trusted.
    let preserved = match habits.returns_twice {
        true => &[],
        false => registers.preserved,
    };
    let first_temporary = code.registers as usize;
    loop {
        let mut round = Round {
            registers,
            lives: lives(code, graph),
            names: vec![None; code.registers as usize],
            tenants: vec![BTreeMap::new(); 1 + usize::from(all.iter().fold(0, |a, &b| b.max(a)))],
            spilled: Vec::new(),
        };
        let constants = spill::constants(code);
        for (reg, life) in round.lives.iter_mut().enumerate() {
            let is_brief = matches!(life.spans[..], [(start, end)] if end - start <= 2);
            if reg >= first_temporary || is_brief && !life.crosses_call {
                life.weight = UNSPILLABLE;
            } else if constants[reg].is_some() {
                life.weight /= 2.0;
            }
        }
        let hole = round.run(code, &all, preserved);
        if round.spilled.is_empty() {
            let is_used = |register: &u8| !round.tenants[usize::from(*register)].is_empty();
            return Allocation {
                saved: (registers.preserved.iter().copied().filter(is_used)).collect(),
                names: round.names.iter().map(|name| name.unwrap_or(0)).collect(),
                hole,
            };
        }
        spill::rewrite::<M>(code, &round.spilled, &constants);
    }
}

impl Round<'_> {
    /// Gives the hole.
    fn run(&mut self, code: &Code, all: &[u8], preserved: &[u8]) -> u8 {
        let live = (0..self.lives.len()).filter(|&reg| !self.lives[reg].spans.is_empty());
        let mut order: Vec<_> = live.collect();
        order.sort_by(|&a, &b| self.lives[b].weight.total_cmp(&self.lives[a].weight));
        let (lasting, mut brief): (Vec<usize>, Vec<usize>) =
            (order.iter()).partition(|&&reg| self.lives[reg].crosses_call);
        let wishes = self.wishes(code, None);
        let mut by_wish = lasting.clone();
        if self.registers.is_stack && lasting.len() <= preserved.len() {
            by_wish.sort_by_key(|&reg| wishes[reg].is_none());
        }
        for reg in by_wish {
            let wish = wishes[reg].filter(|&wish| usize::from(wish) <= lasting.len());
            if !self.take_free(reg, wish, preserved) {
                self.spilled.push(reg);
            }
        }
        let names = lasting.iter().filter_map(|&reg| self.names[reg]);
        let hole = names.max().map_or(0, |last| last + 1);
        let wishes = self.wishes(code, Some(hole));
        // Wishes are met first, and need not wait for heavier values that could go anywhere.
        brief.retain(|&reg| {
            let wish = wishes[reg].filter(|wish| all.contains(wish));
            !self.take_free(reg, None, wish.as_slice())
        });
        for reg in brief {
            if !self.take_free(reg, None, all) {
                for evicted in self.evict_for(reg, all) {
                    if self.lives[evicted].crosses_call || !self.take_free(evicted, None, all) {
                        self.spilled.push(evicted);
                    }
                }
            }
        }
        hole
    }

    /// The register that would save each value most moves. Calls count once the hole is known.
    fn wishes(&self, code: &Code, hole: Option<u8>) -> Vec<Option<u8>> {
        let mut best = vec![(0.0, None); self.lives.len()];
        for block in &code.blocks {
            let mut wish = |operand: Operand, register: u8| {
                if let Operand::Reg(reg) = operand
                    && best[reg.index()].0 < block.frequency
                {
                    best[reg.index()] = (block.frequency, Some(register));
                }
            };
            for op in &block.ops {
                match (op, hole) {
                    (Op::Enter(parameters), _) => {
                        (parameters.iter()).for_each(|&(reg, from)| wish(Operand::Reg(reg), from));
                    }
                    (
                        Op::Call {
                            arguments, result, ..
                        },
                        Some(hole),
                    ) => {
                        for &(port, operand) in arguments {
                            wish(operand, self.registers.port(port, hole));
                        }
                        if let Some(result) = *result {
                            wish(Operand::Reg(result), self.registers.result(hole));
                        }
                    }
                    _ => {}
                }
            }
            if let (&End::Return(Some(operand)), Some(_)) = (&block.end, hole) {
                wish(operand, self.registers.first);
            }
        }
        best.into_iter().map(|(_, register)| register).collect()
    }

    /// The values in `register` whose lives overlap that of `reg`, some of them more than once.
    fn rivals(&self, reg: usize, register: u8) -> impl Iterator<Item = usize> {
        let tenants = &self.tenants[usize::from(register)];
        self.lives[reg].spans.iter().flat_map(|&(start, end)| {
            let before = tenants.range(..end).rev().map(|(_, &tenant)| tenant);
            (before.take_while(move |&(until, _)| until > start)).map(|(_, owner)| owner)
        })
    }

    fn take_free(&mut self, reg: usize, wish: Option<u8>, choices: &[u8]) -> bool {
        let wish = wish.filter(|wish| choices.contains(wish));
        let mut choices = wish.iter().chain(choices).copied();
        let Some(register) = choices.find(|&choice| self.rivals(reg, choice).next().is_none())
        else {
            return false;
        };
        // Saving a register and restoring it costs as much as two uses in memory.
        let needs_saving = !self.registers.is_stack
            && self.registers.preserved.contains(&register)
            && self.tenants[usize::from(register)].is_empty();
        if needs_saving && self.lives[reg].crosses_call && self.lives[reg].weight <= 2.0 {
            return false;
        }
        self.take(reg, register);
        true
    }

    fn take(&mut self, reg: usize, register: u8) {
        let spans = self.lives[reg].spans.iter();
        self.tenants[usize::from(register)].extend(spans.map(|&(start, end)| (start, (end, reg))));
        self.names[reg] = Some(register);
    }

    /// Takes the register whose tenants weigh least, and gives them. If all weigh more, spills `reg`.
    fn evict_for(&mut self, reg: usize, choices: &[u8]) -> BTreeSet<usize> {
        let (mut least, mut best) = (self.lives[reg].weight, None);
        for &register in choices {
            let (mut cost, mut rivals) = (0.0, BTreeSet::new());
            let is_cheaper = self.rivals(reg, register).all(|rival| {
                if rivals.insert(rival) {
                    cost += self.lives[rival].weight;
                }
                cost < least
            });
            if is_cheaper {
                (least, best) = (cost, Some((register, rivals)));
            }
        }
        let Some((register, rivals)) = best else {
            self.spilled.push(reg);
            return BTreeSet::new();
        };
        for &rival in &rivals {
            for (start, _) in &self.lives[rival].spans {
                self.tenants[usize::from(register)].remove(start);
            }
            self.names[rival] = None;
        }
        self.take(reg, register);
        rivals
    }
}
