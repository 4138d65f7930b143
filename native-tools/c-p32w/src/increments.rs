//! Joins a load or store with the step of its pointer, whether that comes before or after.

use oldiron_c_ir::Reg;
use oldiron_c_risc::code::{Code, Op, Operand, Place};

/// How many instructions apart the two may be.
const WINDOW: usize = 8;

pub fn combine(code: &mut Code) {
    for block in &mut code.blocks {
        let ops = &mut block.ops;
        let mut is_gone = vec![false; ops.len()];
        for at in 0..ops.len() {
            if let Op::Compute("addi", pointer, [from, Operand::Int(step)]) = ops[at]
                && from == Operand::Reg(pointer)
                && let Ok(step) = i8::try_from(step)
            {
                let (before, after) = ops.split_at_mut(at);
                is_gone[at] = join(before.iter_mut().rev(), pointer, 0, step)
                    || join(after.iter_mut().skip(1), pointer, step, step);
            }
        }
        block.drop_ops(&is_gone);
    }
}

/// Makes the nearest instruction that mentions `pointer` take the step, if it is an access through
/// it. That now sees the pointer `ahead` of where it will be.
fn join<'a>(ops: impl Iterator<Item = &'a mut Op>, pointer: Reg, ahead: i8, step: i8) -> bool {
    let mut mentions = ops.take(WINDOW).map(|op| (op.mentions(pointer), op));
    if let Some(((1, 0), op)) = mentions.find(|(counts, _)| *counts != (0, 0))
        && let Some(place) = op.place_mut()
        && let Place::Offset(through, offset) = *place
        && through == Operand::Reg(pointer)
        && let Ok(offset) = i8::try_from(offset + i32::from(ahead))
    {
        *place = Place::Stepping(pointer, offset, step);
        return true;
    }
    false
}
