//! Where each register is live. Instruction `n` reads at position `2n` and writes at `2n + 1`.

use crate::code::Code;
use oldiron_c_ir::Reg;
use oldiron_c_ir::graph::Graph;
use oldiron_c_ir::live::Mentions;

#[derive(Clone, Default)]
pub struct Life {
    /// Each is a start and an end that is not included. They are in order.
    pub spans: Vec<(u32, u32)>,
    /// How often it is likely to be read or written.
    pub weight: f32,
    pub crosses_call: bool,
}

impl Life {
    pub fn overlaps(&self, other: &Life) -> bool {
        self.spans.iter().any(|&(start, end)| {
            let next = other.spans.partition_point(|span| span.1 <= start);
            other.spans.get(next).is_some_and(|span| span.0 < end)
        })
    }

    /// Adds a span ahead of the others, which are still in reverse order.
    fn add(&mut self, start: u32, end: u32, next_call: u32) {
        self.crosses_call |= next_call < end;
        match self.spans.last_mut() {
            Some(last) if last.0 == end => last.0 = start,
            _ => self.spans.push((start, end)),
        }
    }
}

pub fn lives(code: &mut Code, graph: &Graph) -> Vec<Life> {
    let count = code.registers as usize;
    let mut mentions = Mentions::new(count);
    let mut position = 0;
    for (id, block) in (0..).zip(&mut code.blocks) {
        for op in &mut block.ops {
            op.each_read(|reg| mentions.read(reg.0, id));
            op.each_write(|reg| mentions.write(reg.0, id));
        }
        block.end.each_read(|reg| mentions.read(reg.0, id));
        position += 2 * (block.ops.len() as u32 + 1);
    }
    let liveness = mentions.solve(graph);
    let mut lives = vec![Life::default(); count];
    // Going backwards: where the open span of each register ends, and where the next call writes.
    let (mut ends, mut next_call) = (vec![None; count], u32::MAX);
    for (id, block) in (0..graph.count).zip(&mut code.blocks).rev() {
        for &reg in liveness.on_exit.of(id) {
            ends[reg as usize] = Some(position);
        }
        let frequency = block.frequency;
        let read = |reg: Reg, at: u32, lives: &mut [Life], ends: &mut [Option<u32>]| {
            lives[reg.index()].weight += frequency;
            ends[reg.index()].get_or_insert(at + 1);
        };
        position -= 2;
        (block.end).each_read(|reg| read(*reg, position, &mut lives, &mut ends));
        for op in block.ops.iter_mut().rev() {
            position -= 2;
            op.each_write(|reg| {
                let (life, end) = (&mut lives[reg.index()], ends[reg.index()].take());
                life.weight += frequency;
                life.add(position + 1, end.unwrap_or(position + 2), next_call);
            });
            if op.is_call() {
                next_call = position + 1;
            }
            op.each_read(|reg| read(*reg, position, &mut lives, &mut ends));
        }
        for &reg in liveness.on_entry.of(id) {
            if let Some(end) = ends[reg as usize].take() {
                lives[reg as usize].add(position, end, next_call);
            }
        }
    }
    lives.iter_mut().for_each(|life| life.spans.reverse());
    lives
}
