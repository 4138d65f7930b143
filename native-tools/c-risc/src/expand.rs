//! Turns copies of memory into loads and stores, and gives each jump table its test of range.

use oldiron_c_ir::*;

/// So many units are moved in line, and more by a loop.
const MOST_IN_LINE: u32 = 12;
/// How many units each trip of that loop moves.
const PER_TRIP: u32 = 4;

pub struct Expansion<'a>(pub &'a Layout);

impl Expansion<'_> {
    /// Copies, or clears if there is no source.
    fn fill(&self, b: &mut Builder, to: Value, from: Option<Value>, extent: Extent) {
        let pointer = self.0.pointer;
        let unit = extent.align.min(pointer.size());
        let (mut ends, mut size) = ([Some(to), from], extent.size);
        if size / unit > MOST_IN_LINE {
            let stride = PER_TRIP * unit;
            let limit = b.offset(to, (size - size % stride).into());
            let cursors = ends.map(|end| {
                let cursor = b.temporary(pointer);
                b.assign(cursor, end?);
                Some(cursor)
            });
            ends = cursors.map(|cursor| cursor.map(Value::Reg));
            let [top, done] = [b.new_block(), b.new_block()];
            b.place(top);
            Self::in_line(b, ends, stride, unit);
            for cursor in cursors.into_iter().flatten() {
                b.push(Inst::Binary {
                    op: BinaryOp::Add,
                    ty: pointer,
                    dst: cursor,
                    a: Value::Reg(cursor),
                    b: Value::Int(stride.into()),
                });
            }
            let test = Test {
                cond: Cond::Ne,
                ty: pointer,
                a: ends[0].unwrap_or(to),
                b: limit,
            };
            b.branch(test, top, done);
            b.place(done);
            size %= stride;
        }
        Self::in_line(b, ends, size, unit);
    }

    fn in_line(b: &mut Builder, [to, from]: [Option<Value>; 2], size: u32, mut unit: u32) {
        let mut done = 0;
        while let Some(to) = to.filter(|_| done < size) {
            while unit > size - done {
                unit /= 2;
            }
            let ty = Type::integer(unit, true);
            let value = from.map_or(Value::Int(0), |from| {
                let from = b.offset(from, done.into());
                b.load(ty, from, false)
            });
            let to = b.offset(to, done.into());
            b.store(ty, to, value, false);
            done += unit;
        }
    }
}

impl Rewrite for Expansion<'_> {
    fn inst(&mut self, b: &mut Builder, inst: Inst) {
        match inst {
            Inst::CopyBytes { to, from, extent } => self.fill(b, to, Some(from), extent),
            Inst::ClearBytes { to, extent } => self.fill(b, to, None, extent),
            _ => b.push(inst),
        }
    }

    /// Afterwards a switch has every case from zero up, and its value is one of them.
    fn exit(&mut self, b: &mut Builder, exit: Exit) {
        let Exit::Switch(switch) = exit else {
            return b.end(exit);
        };
        let (ty, first) = (switch.ty, switch.cases[0].0);
        let last = switch.cases[switch.cases.len() - 1].0 - first;
        let mut cases: Vec<_> = (0..=last).map(|case| (case, switch.default)).collect();
        for &(case, to) in &switch.cases {
            cases[(case - first) as usize].1 = to;
        }
        let index = b.binary(BinaryOp::Sub, ty, switch.value, Value::Int(first));
        let test = Test {
            cond: Cond::Le,
            ty: ty.with_sign(false),
            a: index,
            b: Value::Int(last),
        };
        let table = b.new_block();
        b.branch(test, table, switch.default);
        b.place(table);
        b.switch(ty, index, cases, switch.cases[0].1);
    }
}
