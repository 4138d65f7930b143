//! A region as plain data: straight-line traces joined by edges.

use super::graph::{Access, Id};
use crate::{Slot, SlotClass};
use serde::{Deserialize, Serialize};

/// One bit for each slot.
pub(super) type SlotSet = u64;

pub(super) fn members(mut set: SlotSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(slot)
    })
}

pub(super) fn of_class(slots: &[Slot], class: SlotClass) -> SlotSet {
    let members = (0..slots.len()).filter(|&slot| slots[slot].class == class);
    members.fold(0, |set, slot| set | 1 << slot)
}

pub(super) struct Region {
    /// The first is the entry.
    pub traces: Vec<Trace>,
    pub addresses: Vec<u64>,
}

#[derive(Default)]
pub(super) struct Trace {
    pub address: u64,
    /// The last is an unconditional exit.
    pub steps: Vec<Step>,
    /// Slots read before they are written.
    pub inputs: SlotSet,
}

impl Trace {
    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.steps.iter().filter_map(|step| match step {
            Step::Exit(_, edge) => Some(edge),
            _ => None,
        })
    }
}

pub(super) enum Step {
    /// Computes a node here, if anything needs it.
    Evaluate(Id),
    Store(Access, Id),
    /// Zeroes this many bytes, rounded up to at least one `CLEARING`.
    Clear(Access, Id),
    /// Copies this many 64-bit words, but at least one, reversing the bytes of each.
    CopyReversed {
        to: Access,
        from: Access,
        count: Id,
    },
    /// Loads and stores that are made only on a condition.
    Rarely(Id, Vec<Step>),
    /// Brings the window's memory up to date.
    SaveWindow(Changes),
    Exit(Option<Id>, Edge),
}

pub(super) struct Edge {
    pub to: Destination,
    pub meter: Id,
    pub changes: Changes,
    /// Whether the window has moved, so that what its slots held is forgotten.
    pub moves_window: bool,
    pub is_rare: bool,
}

/// In bytes.
pub(super) const CLEARING: u64 = 64;

/// What a trace has done to the slots so far.
pub(super) struct Changes {
    pub written: SlotSet,
    /// The value of each member of `written`, in order.
    pub values: Vec<Id>,
}

impl Changes {
    /// Those of `slots` that are written, with their values.
    pub fn among(&self, slots: SlotSet) -> impl Iterator<Item = (usize, Id)> {
        members(self.written)
            .zip(self.values.iter().copied())
            .filter(move |(slot, _)| slots & 1 << slot != 0)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Destination {
    Trace(usize),
    /// Back to the dispatcher, with this address.
    Leave(Id),
    /// To a trace by way of a guest routine.
    Call {
        target: Id,
        resume: usize,
    },
}

/// The values of the mode slots, in their order.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Modes(pub(super) [u8; 4]);

impl Modes {
    pub(super) fn slots(slots: &[Slot]) -> impl Iterator<Item = usize> {
        (0..slots.len()).filter(|&slot| slots[slot].class == SlotClass::Mode)
    }

    pub fn of(slots: &[Slot], state: &[u8]) -> Modes {
        let mut modes = Modes::default();
        for (position, slot) in Modes::slots(slots).enumerate() {
            modes.0[position] = state[slots[slot].offset];
        }
        modes
    }
}
