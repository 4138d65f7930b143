//! Lets the readers of a short-lived copy read the original.
//!
//! `*p++` arrives as a copy of `p`, the step, and an access through the copy. The step is then put
//! off until after the access.

use crate::code::{Block, Code, Op, Operand};
use oldiron_c_ir::Reg;

/// How many instructions after a copy its readers may be.
const WINDOW: usize = 12;

pub fn forward(code: &mut Code) {
    let mut reads = code.reads();
    for block in &mut code.blocks {
        let mut is_gone = vec![false; block.ops.len()];
        for (at, is_gone) in is_gone.iter_mut().enumerate() {
            if let Op::Move(copy, Operand::Reg(original)) = block.ops[at]
                && replace(block, at + 1, copy, original, reads[copy.index()]).is_some()
            {
                reads[original.index()] += reads[copy.index()];
                reads[original.index()] -= 1;
                *is_gone = true;
            }
        }
        block.drop_ops(&is_gone);
    }
}

/// Does nothing unless all the `reads` of the copy come soon after `start`.
fn replace(
    block: &mut Block,
    start: usize,
    copy: Reg,
    original: Reg,
    mut reads: u32,
) -> Option<()> {
    let (mut step, mut end) = (None, start);
    while reads > 0 {
        let op = block.ops.get_mut(end).filter(|_| end < start + WINDOW)?;
        let is_step = matches!(*op, Op::Compute(_, dst, [Operand::Reg(from), Operand::Int(_)])
            if dst == original && [copy, original].contains(&from));
        let (read, written) = op.mentions(copy);
        reads = reads.checked_sub(read)?;
        let is_in_the_way = match (op.mentions(original), step) {
            ((0, 0), _) | ((_, 0), None) => false,
            (_, None) if reads == 0 => false,
            (_, None) if is_step => step.replace(end).is_some(),
            _ => true,
        };
        if is_in_the_way || written > 0 {
            return None;
        }
        end += 1;
    }
    for op in &mut block.ops[start..end] {
        op.each_read(|reg| *reg = if *reg == copy { original } else { *reg });
    }
    if let Some(step) = step {
        block.ops[step..end].rotate_left(1);
    }
    Some(())
}
