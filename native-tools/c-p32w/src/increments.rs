//! Joins a load or store with the step of its pointer, whether that comes before or after.

use oldiron_c_ir::Reg;
use oldiron_c_risc::code::{Code, Op, Operand, Place};

/// How many instructions away the two may be.
const WINDOW: usize = 8;

pub fn combine(code: &mut Code) {
    let reads = code.reads();
    for block in &mut code.blocks {
        let ops = &mut block.ops;
        let mut is_gone = vec![false; ops.len()];
        for at in 0..ops.len() {
            let Op::Compute("addi", pointer, [from, Operand::Int(step)]) = ops[at] else {
                continue;
            };
            let Ok(step) = i8::try_from(step) else {
                continue;
            };
            let (before, after) = (
                (at.saturating_sub(WINDOW)..at).rev(),
                at + 1..ops.len().min(at + WINDOW),
            );
            let previous = next_mention(ops, before, pointer);
            let next = next_mention(ops, after.clone(), pointer);
            // `*p++` arrives as a copy of `p`, the step, and an access through the copy.
            if let Some(copy) = previous
                && let Op::Move(old, source) = ops[copy]
                && source == Operand::Reg(pointer)
                && [source, Operand::Reg(old)].contains(&from)
                && reads[old.index()] == 1 + u32::from(from != source)
                && next_mention(ops, copy + 1..at, old).is_none()
                && let Some(access) = next_mention(ops, after, old)
                && next.is_none_or(|next| next > access)
                && join(&mut ops[access], old, pointer, 0, step)
            {
                (is_gone[copy], is_gone[at]) = (true, true);
            } else if from == Operand::Reg(pointer) {
                let mut candidates = [(previous, 0), (next, step)].into_iter();
                is_gone[at] = candidates.any(|(access, ahead)| {
                    access.is_some_and(|at| join(&mut ops[at], pointer, pointer, ahead, step))
                });
            }
        }
        let mut is_gone = is_gone.into_iter();
        ops.retain(|_| is_gone.next() == Some(false));
    }
}

fn next_mention(ops: &mut [Op], mut among: impl Iterator<Item = usize>, reg: Reg) -> Option<usize> {
    among.find(|&at| mentions(&mut ops[at], reg) > 0)
}

fn mentions(op: &mut Op, reg: Reg) -> usize {
    let mut count = 0;
    op.each_read(|each| count += usize::from(*each == reg));
    op.each_write(|each| count += usize::from(each == reg));
    count
}

/// Makes an access through `base`, which is `ahead` of `pointer`, go through `pointer` and step it.
fn join(op: &mut Op, base: Reg, pointer: Reg, ahead: i8, step: i8) -> bool {
    if mentions(op, base) == 1
        && let Some(place) = op.place_mut()
        && let Place::Offset(through, offset) = *place
        && through == Operand::Reg(base)
        && let Ok(offset) = i8::try_from(offset + i32::from(ahead))
    {
        *place = Place::Stepping(pointer, offset, step);
        return true;
    }
    false
}
