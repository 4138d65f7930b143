//! Strings the blocks together, with only the jumps and labels that their order needs.

use crate::code::{Code, End, Form, Op, Operand};
use oldiron_c_ir::graph::Sets;
use oldiron_c_ir::{BlockId, Reg};

/// Block `n` has label `3n`. The next is for its jump table, and the last for what follows a far branch.
pub enum Line<'a> {
    Label(u32),
    Op(&'a Op),
    Jump(u32),
    Branch {
        form: Form,
        operands: [Operand; 2],
        to: u32,
        is_likely: bool,
    },
    /// A jump through a register, then the table under its label.
    Table(Reg, u32, Vec<u32>),
    Return {
        has_value: bool,
    },
}

impl Line<'_> {
    pub fn table_label(block: u32) -> u32 {
        3 * block + 1
    }
}

pub(crate) fn lines<'a>(code: &'a Code, order: &[BlockId], reach: usize) -> Vec<Line<'a>> {
    let count = code.blocks.len() as u32;
    // A block that has come to nothing but a jump is passed over.
    let mut destinations = Sets::new(count);
    let mut length = 0;
    for (id, block) in (0..).zip(&code.blocks) {
        length += block.ops.len() + 1;
        match block.end {
            End::Jump(to) if id > 0 && block.ops.is_empty() => destinations.join(id, to),
            End::Table(_, ref targets) => length += targets.len(),
            _ => {}
        }
    }
    let mut order: Vec<_> = order.iter().map(|block| block.0).collect();
    order.retain(|&id| destinations.leader(id) == id);
    let mut lines = Vec::with_capacity(length + order.len());
    for (at, &id) in order.iter().enumerate() {
        let (block, next) = (&code.blocks[id as usize], order.get(at + 1).copied());
        lines.push(Line::Label(3 * id));
        lines.extend(block.ops.iter().map(Line::Op));
        let onward = match block.end {
            End::Jump(to) => destinations.leader(to),
            End::Branch(condition, targets) => {
                let targets = targets.map(|to| destinations.leader(to));
                let odds = targets.map(|to| code.blocks[to as usize].frequency);
                let prefers_second = next != Some(targets[1]) && odds[1] > odds[0];
                let taken = usize::from(next == Some(targets[0]) || prefers_second);
                let branch = |side: usize, to| Line::Branch {
                    form: condition.forms[side],
                    operands: condition.operands,
                    to,
                    is_likely: odds[side] > odds[1 - side]
                        && odds[1 - side] < block.frequency / 2.0,
                };
                if length <= reach {
                    lines.push(branch(taken, 3 * targets[taken]));
                } else {
                    let (jump, past) = (Line::Jump(3 * targets[taken]), 3 * id + 2);
                    lines.extend([branch(1 - taken, past), jump, Line::Label(past)]);
                }
                targets[1 - taken]
            }
            End::Table(reg, ref targets) => {
                let labels = targets.iter().map(|&to| 3 * destinations.leader(to));
                lines.push(Line::Table(reg, Line::table_label(id), labels.collect()));
                continue;
            }
            End::Return(result) => {
                let has_value = result.is_some();
                lines.push(Line::Return { has_value });
                continue;
            }
            End::Unreachable => continue,
        };
        lines.extend((next != Some(onward)).then_some(Line::Jump(3 * onward)));
    }
    let mut is_named = vec![false; 3 * count as usize];
    for line in &lines {
        match line {
            Line::Jump(to) | Line::Branch { to, .. } => is_named[*to as usize] = true,
            Line::Table(.., labels) => labels.iter().for_each(|&to| is_named[to as usize] = true),
            _ => {}
        }
    }
    lines.retain(|line| !matches!(*line, Line::Label(label) if !is_named[label as usize]));
    lines
}
