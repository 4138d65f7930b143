//! Makes one register of the two ends of a move, where their lives do not overlap.

use crate::code::{Code, Op, Operand};
use crate::ranges::lives;
use oldiron_c_ir::Reg;
use oldiron_c_ir::graph::{Graph, Sets};

pub fn coalesce(code: &mut Code, graph: &Graph) {
    let mut moves = Vec::new();
    for block in &code.blocks {
        moves.extend(block.ops.iter().filter_map(|op| match *op {
            Op::Move(dst, Operand::Reg(src)) => Some((block.frequency, [dst, src])),
            _ => None,
        }));
    }
    if moves.is_empty() {
        return;
    }
    moves.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut lives = lives(code, graph);
    let mut sets = Sets::new(code.registers);
    for (_, ends) in moves {
        let mut ends = ends.map(|reg| sets.leader(reg.0) as usize);
        ends.sort_by_key(|&reg| lives[reg].spans.len());
        let [short, long] = ends;
        if short != long && !lives[short].overlaps(&lives[long]) {
            for span in std::mem::take(&mut lives[short].spans) {
                let spans = &mut lives[long].spans;
                spans.insert(spans.partition_point(|&other| other < span), span);
            }
            sets.join(short as u32, long as u32);
        }
    }
    code.rename(|reg| Reg(sets.leader(reg.0)));
}
