//! Which slots each edge of a region must carry or write back, and where the meter is checked.
//!
//! Register slots travel in host registers and are *dirty* while memory lags behind them. Other
//! slots are in memory between traces, unless they are dead.
//!
//! Every exit must store all that is dirty, and in a region with many exits that is most of the
//! code and of the time to compile it. There the guest's registers are *written through* instead:
//! stored before the next exit, and so never dirty.

use super::trace::{Destination, Edge, Region, SlotSet, Step, Trace, of_class};
use crate::{Slot, SlotClass};
use rustc_hash::FxHashSet;

const MOST_RARE_EXITS: usize = 16;

pub(super) struct Plan {
    pub registers: SlotSet,
    pub windowed: SlotSet,
    pub written_through: SlotSet,
    /// For each trace, the slots whose value on entry matters.
    pub live: Vec<SlotSet>,
    pub dirty: Vec<SlotSet>,
    /// Pairs of traces. Every loop has one such edge, which leaves if time is up.
    loop_edges: FxHashSet<(usize, usize)>,
}

impl Plan {
    pub fn new(region: &Region, slots: &[Slot]) -> Plan {
        let count = region.traces.len();
        let windowed = of_class(slots, SlotClass::Windowed);
        let base = of_class(slots, SlotClass::WindowBase);
        let general = of_class(slots, SlotClass::Register) | windowed;
        let rare_exits = region
            .traces
            .iter()
            .flat_map(Trace::edges)
            .filter(|edge| edge.is_rare);
        let mut plan = Plan {
            registers: general | base | of_class(slots, SlotClass::Counter),
            written_through: if rare_exits.count() > MOST_RARE_EXITS {
                general
            } else {
                0
            },
            windowed,
            live: (region.traces.iter())
                .map(|trace| trace.inputs | base)
                .collect(),
            dirty: vec![0; count],
            loop_edges: FxHashSet::default(),
        };
        let mut visits = vec![Visit::Pending; count];
        for root in 0..count {
            plan.find_loops(region, root, &mut visits);
        }
        while plan.spread_dirt(region) {}
        while plan.spread_liveness(region) {}
        plan
    }

    pub fn checks_meter(&self, from: usize, to: usize) -> bool {
        self.loop_edges.contains(&(from, to))
    }

    /// The slots that must be right when control takes `edge` out of trace `from`.
    pub fn wanted(&self, from: usize, edge: &Edge) -> SlotSet {
        let on_leaving = !self.registers | self.dirty[from] | edge.changes.written;
        let wanted = match edge.to {
            Destination::Trace(to) if self.checks_meter(from, to) => on_leaving | self.live[to],
            Destination::Trace(to) => self.live[to],
            Destination::Leave(_) | Destination::Call { .. } => on_leaving,
        };
        (wanted | edge.changes.written & self.written_through) & self.surviving(edge)
    }

    /// The slots that mean the same on both sides of `edge`.
    pub fn surviving(&self, edge: &Edge) -> SlotSet {
        match edge.moves_window {
            true => !self.windowed,
            false => SlotSet::MAX,
        }
    }

    fn find_loops(&mut self, region: &Region, from: usize, visits: &mut [Visit]) {
        if visits[from] != Visit::Pending {
            return;
        }
        visits[from] = Visit::Open;
        for edge in region.traces[from].edges() {
            if let Destination::Trace(to) = edge.to {
                if visits[to] == Visit::Open {
                    self.loop_edges.insert((from, to));
                }
                self.find_loops(region, to, visits);
            }
        }
        visits[from] = Visit::Done;
    }

    fn spread_dirt(&mut self, region: &Region) -> bool {
        let mut changed = false;
        for (from, trace) in region.traces.iter().enumerate() {
            for edge in trace.edges() {
                if let Destination::Trace(to) = edge.to {
                    let dirty = self.dirty[from] | edge.changes.written & self.registers;
                    let dirty = dirty & self.surviving(edge) & !self.written_through;
                    changed |= grow(&mut self.dirty[to], dirty);
                }
            }
        }
        changed
    }

    fn spread_liveness(&mut self, region: &Region) -> bool {
        let mut changed = false;
        for (from, trace) in region.traces.iter().enumerate().rev() {
            for step in &trace.steps {
                let live = match step {
                    Step::Exit(_, edge) => self.wanted(from, edge) & !edge.changes.written,
                    Step::SaveWindow(changes) => {
                        self.dirty[from] & self.windowed & !changes.written
                    }
                    _ => 0,
                };
                changed |= grow(&mut self.live[from], live);
            }
        }
        changed
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Pending,
    Open,
    Done,
}

fn grow(set: &mut SlotSet, more: SlotSet) -> bool {
    let grows = more & !*set != 0;
    *set |= more;
    grows
}
