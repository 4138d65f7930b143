//! The register stack.
//!
//! The hardware keeps the top of the stack in a ring and the rest in memory. Here the top lies in
//! a long array, so that a push or a pop only moves `window`; near an end of the array, what is
//! live slides back to the middle. The ring's size decides only when a register goes to memory.
//!
//! ```text
//! locals:  ... stale ... | pushed by callers | $0 $1 ... | zero ...
//!                     spilled (rS)       window (rO)    window + rL
//! ```

use crate::memory::{FLAT_ABOVE, flat_index};
use crate::state::{FIRST_GLOBAL, STATUS_MASK, State};
use crate::step::{Journal, StackItem};
use oldiron_engine::Width;
use oldiron_mmix_isa::{STACK_SEGMENT, Special};

pub const LOCALS: usize = 1 << 16;
pub const SMALLEST_RING: u64 = 256;
pub const LARGEST_RING: u64 = LOCALS as u64 / 4;
const MIDDLE: u64 = LOCALS as u64 / 2;
/// After each step, `window` is at least this far from both ends: room for a push and a frame.
pub const HEADROOM: u64 = 1024;

/// In the order in which `SAVE` stores them, after the globals.
const SAVED: [Special; 12] = {
    use Special::*;
    [B, D, E, H, J, M, R, P, W, X, Y, Z]
};
/// Where rG lies in the last octa that `SAVE` stores.
const SAVED_G_SHIFT: u32 = 56;

impl State {
    /// Empties the stack, and puts it at `address`.
    pub fn reset_stack(&mut self, address: u64) {
        self.reframe(MIDDLE, 0);
        self.spilled = MIDDLE;
        self.stack_origin = address.wrapping_sub(8 * MIDDLE);
    }

    #[inline(always)]
    pub fn stack_address(&self, index: u64) -> u64 {
        self.stack_origin.wrapping_add(8 * index)
    }

    #[inline(always)]
    pub fn stack_top(&self) -> u64 {
        self.window + self.local_count()
    }

    /// Sets `window` and rL, and clears the registers that this gives up.
    #[inline]
    pub fn reframe(&mut self, window: u64, count: u64) {
        let old_top = self.stack_top() as usize;
        self.locals[old_top.min((window + count) as usize)..old_top].fill(0);
        self.window = window;
        self.set_special(Special::L, count);
    }

    /// Stores the registers that no longer fit in the ring. Only `POP`, `PUT rL` and `UNSAVE` lower
    /// the top, and until then none of these registers can change, so it may be put off that long.
    #[inline(always)]
    pub fn settle_stack(&mut self, journal: &mut Journal) {
        while self.stack_top() - self.spilled >= self.ring {
            self.spill(journal);
        }
    }

    #[inline(never)]
    fn spill(&mut self, journal: &mut Journal) {
        let (address, value) = (self.special(Special::S), self.locals[self.spilled as usize]);
        self.store_item(StackItem::Local, address, value, journal);
        self.spilled += 1;
    }

    fn fill(&mut self, journal: &mut Journal) {
        self.spilled -= 1;
        let value = self.load_item(StackItem::Local, self.special(Special::S), journal);
        self.locals[self.spilled as usize] = value;
    }

    fn store_item(&mut self, item: StackItem, address: u64, value: u64, journal: &mut Journal) {
        self.memory.store(Width::Bits64, address, value);
        journal.note_stack(true, item, address, value);
    }

    fn load_item(&self, item: StackItem, address: u64, journal: &mut Journal) -> u64 {
        let value = self.memory.load(Width::Bits64, address);
        journal.note_stack(false, item, address, value);
        value
    }

    /// Tells the fast tiers how far they may take the stack by themselves.
    #[inline]
    pub fn locate_stack(&mut self) {
        let home = STACK_SEGMENT..STACK_SEGMENT + FLAT_ABOVE - 8 * LOCALS as u64;
        (self.flat_stack_origin, self.stack_floor) = match flat_index(self.stack_origin) {
            Some(origin) if home.contains(&self.special(Special::S)) => {
                let bottom = STACK_SEGMENT.saturating_sub(self.stack_origin) / 8;
                (origin as u64, bottom.max(HEADROOM))
            }
            _ => (0, self.spilled.max(HEADROOM)),
        };
    }

    /// The stack must be settled.
    #[inline(always)]
    pub fn keep_headroom(&mut self) {
        if !(HEADROOM..=LOCALS as u64 - HEADROOM).contains(&self.window) {
            self.slide();
        }
    }

    #[cold]
    fn slide(&mut self) {
        let (bottom, address) = (self.spilled, self.special(Special::S));
        let (pushed, count) = (self.window - bottom, self.local_count());
        let live = bottom as usize..self.stack_top() as usize;
        self.locals.copy_within(live, MIDDLE as usize);
        self.reframe(MIDDLE + pushed, count);
        self.spilled = MIDDLE;
        self.stack_origin = address.wrapping_sub(8 * MIDDLE);
    }

    /// Makes a marginal register local.
    #[inline(always)]
    pub fn claim(&mut self, number: u8, journal: &mut Journal) {
        if self.is_marginal(number) {
            self.set_special(Special::L, u64::from(number) + 1);
            self.settle_stack(journal);
        }
    }

    /// Hides the registers up to `$x`, which is not marginal. Returns the number of the hole.
    pub fn push(&mut self, x: u8, journal: &mut Journal) -> u8 {
        let hole = u64::from(x).min(self.local_count());
        self.locals[(self.window + hole) as usize] = hole;
        self.set_special(Special::L, self.local_count().saturating_sub(hole + 1));
        self.window += hole + 1;
        self.settle_stack(journal);
        self.keep_headroom();
        hole as u8
    }

    /// Goes back to the caller's registers with so many results. Returns the number of the hole.
    pub fn pop(&mut self, results: u8, journal: &mut Journal) -> u8 {
        let results = u64::from(results).min(self.local_count() + 1);
        let place = self.window - 1;
        if self.spilled > place {
            self.fill(journal);
        }
        let hole = self.locals[place as usize] as u8;
        let window = place - u64::from(hole);
        while self.spilled > window {
            self.fill(journal);
        }
        // The main result moves to the hole. With no results, the hole is given up.
        self.locals[place as usize] = self.locals[(place + results) as usize];
        self.reframe(window, (u64::from(hole) + results).min(self.first_global()));
        self.keep_headroom();
        hole
    }

    /// Stores the whole context, and returns the address of its last octa.
    pub fn save(&mut self, journal: &mut Journal) -> u64 {
        self.push(u8::MAX, journal);
        while self.spilled < self.window {
            self.spill(journal);
        }
        let mut address = self.special(Special::S);
        for (item, index) in context(self.first_global()) {
            self.store_item(item, address, self.globals[index], journal);
            address = address.wrapping_add(8);
        }
        let status = self.first_global() << SAVED_G_SHIFT | self.special(Special::A);
        self.store_item(StackItem::Status, address, status, journal);
        self.reset_stack(address.wrapping_add(8));
        address
    }

    pub fn unsave(&mut self, address: u64, journal: &mut Journal) {
        let mut address = address & !7;
        let status = self.load_item(StackItem::Status, address, journal);
        self.set_special(Special::G, (status >> SAVED_G_SHIFT).max(FIRST_GLOBAL));
        self.set_special(Special::A, status & STATUS_MASK);
        for (item, index) in context(self.first_global()).rev() {
            address = address.wrapping_sub(8);
            self.globals[index] = self.load_item(item, address, journal);
        }
        self.reset_stack(address);
        self.pop(0, journal);
    }
}

/// What `SAVE` stores between the locals and the status, each with its index in `globals`.
fn context(first_global: u64) -> impl DoubleEndedIterator<Item = (StackItem, usize)> {
    let global = |number| (StackItem::Global(number), usize::from(number));
    let special = |special| (StackItem::Special(special), special as usize);
    let globals = (first_global as u8..=u8::MAX).map(global);
    globals.chain(SAVED.map(special))
}
