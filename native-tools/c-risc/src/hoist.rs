//! Moves constants, and arithmetic whose operands do not change, out of loops.
//!
//! An instruction goes to the end of its block's *anchor*, the nearest dominator that is in fewer
//! loops. Loads stay, since memory is read afresh on each trip.

use crate::code::{Code, Op, Operand};
use oldiron_c_ir::Reg;
use oldiron_c_ir::graph::{Graph, Lists};
use rustc_hash::FxHashMap;

/// More than this would only be spilled.
const MOST_PER_ANCHOR: u32 = 16;

/// Each block's immediate dominator. The blocks are in forward order.
fn dominators(graph: &Graph) -> Vec<u32> {
    const UNKNOWN: u32 = u32::MAX;
    let mut above = vec![UNKNOWN; graph.count as usize];
    above[0] = 0;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in 1..graph.count {
            let known = graph.predecessors.of(block).iter().rev().copied();
            let known = known.filter(|&from| above[from as usize] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (a.min(b), above[a.max(b) as usize]);
                }
                a
            });
            let common = common.unwrap_or(0);
            has_changed |= std::mem::replace(&mut above[block as usize], common) != common;
        }
    }
    above
}

fn anchors(graph: &Graph, depths: &[u32]) -> Vec<u32> {
    let mut anchors = dominators(graph);
    for block in 1..anchors.len() {
        let mut anchor = anchors[block] as usize;
        while anchor > 0 && depths[anchor] >= depths[block] {
            anchor = anchors[anchor] as usize;
        }
        anchors[block] = anchor as u32;
    }
    anchors
}

/// For each anchor, the last block that can run between it and a block that it serves.
fn extents(graph: &Graph, anchors: &[u32], depths: &[u32]) -> Vec<u32> {
    let mut ends = vec![0; anchors.len()];
    for block in (0..graph.count).filter(|&block| depths[block as usize] > 0) {
        ends[anchors[block as usize] as usize] = block;
    }
    for (anchor, end) in (0..).zip(&mut ends) {
        let mut block = anchor + 1;
        while block <= *end {
            *end = (graph.predecessors.of(block).iter()).fold(*end, |end, &from| end.max(from));
            block += 1;
        }
    }
    ends
}

/// The blocks that write each register, in order, and whether it is a temporary of one block.
fn survey(code: &mut Code) -> (Lists, Vec<bool>) {
    let count = code.registers as usize;
    let (mut writes, mut is_local) = (Vec::new(), vec![true; count]);
    let mut written_in = vec![None; count];
    for (id, block) in (0..).zip(&mut code.blocks) {
        for op in &mut block.ops {
            op.each_read(|reg| is_local[reg.index()] &= written_in[reg.index()] == Some(id));
            op.each_write(|reg| {
                is_local[reg.index()] &= written_in[reg.index()].replace(id).is_none();
                writes.push((reg.0, id));
            });
        }
        (block.end).each_read(|reg| is_local[reg.index()] &= written_in[reg.index()] == Some(id));
    }
    (Lists::new(count, writes.iter().copied()), is_local)
}

pub fn hoist(code: &mut Code, graph: &Graph, depths: &[u32]) {
    if depths.iter().all(|&depth| depth == 0) {
        return;
    }
    let anchors = anchors(graph, depths);
    let ends = extents(graph, &anchors, depths);
    let (writes, is_local) = survey(code);
    let mut names: Vec<_> = (0..code.registers).map(Reg).collect();
    let mut is_moved = vec![false; names.len()];
    let mut taken = vec![0; anchors.len()];
    let mut known = FxHashMap::default();
    for id in (0..anchors.len()).filter(|&id| depths[id] > 0) {
        let (anchor, end) = (anchors[id], ends[anchors[id] as usize]);
        let (before, after) = code.blocks.split_at_mut(id);
        let (target, block) = (&mut before[anchor as usize], &mut after[0]);
        if block.frequency < 1.2 * target.frequency {
            continue;
        }
        block.ops.retain_mut(|op| {
            let dst = match *op {
                Op::Move(_, Operand::Reg(_)) => return true,
                Op::Move(dst, _) | Op::Compute(_, dst, _) => dst,
                _ => return true,
            };
            let mut is_steady = is_local[dst.index()];
            op.each_read(|reg| {
                let writers = writes.of(reg.0);
                let next = writers.get(writers.partition_point(|&block| block <= anchor));
                is_steady &= is_moved[reg.index()] || next.is_none_or(|&block| block > end);
            });
            if !is_steady {
                return true;
            }
            op.each_read(|reg| *reg = names[reg.index()]);
            let mut key = (anchor, op.clone());
            key.1.each_result(|reg| *reg = Reg(0));
            match known.get(&key) {
                Some(&same) => names[dst.index()] = same,
                None if taken[anchor as usize] == MOST_PER_ANCHOR => return true,
                None => {
                    taken[anchor as usize] += 1;
                    known.insert(key, dst);
                    target.ops.push(op.clone());
                }
            }
            is_moved[dst.index()] = true;
            false
        });
    }
    code.rename(|reg| names[reg.index()]);
}
