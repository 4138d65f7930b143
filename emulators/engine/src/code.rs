//! Everything learnt about one program text: its blocks, their translations and its profile.

use crate::block::{Block, Transfer};
use crate::links::Links;
use crate::paged::{PAGE_LENGTH, Paged};
use crate::translate::{Modes, Profile};
use crate::{Engine, Isa, Tier};
use once_cell::race::OnceBox;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

/// How many targets of one computed jump a region tests for.
const MOST_TARGETS: usize = 16;
/// How far back, in instructions, to look for the start of a routine.
const LONGEST_ROUTINE: usize = 2048;
/// In all of an engine's blocks, about 200 MB. Past this, new code is stepped.
const MOST_DECODED: usize = 4 << 20;

pub struct Code<I: Isa> {
    pages: Paged<Page<I>>,
    pub(crate) links: Links,
    /// Its share of the engine's count.
    decoded_instructions: AtomicUsize,
    pub(crate) targets: Mutex<FxHashMap<u64, Vec<u64>>>,
    /// Routines found too long to copy into their callers.
    long_routines: Mutex<FxHashSet<u64>>,
    pub(crate) native_bytes: AtomicUsize,
    /// How much of that came from the cache on disk, once it has been consulted.
    pub(crate) restored_bytes: OnceLock<usize>,
    pub(crate) program: I::Program,
    pub(crate) engine: Arc<Engine<I>>,
    pub(crate) this: Weak<Self>,
}

struct Page<I: Isa> {
    blocks: [OnceBox<Block<I>>; PAGE_LENGTH],
    has_run: [AtomicBool; PAGE_LENGTH],
    is_translated: [AtomicBool; PAGE_LENGTH],
}

impl<I: Isa> Default for Page<I> {
    fn default() -> Self {
        Page {
            blocks: [const { OnceBox::new() }; _],
            has_run: bytemuck::Zeroable::zeroed(),
            is_translated: bytemuck::Zeroable::zeroed(),
        }
    }
}

impl<I: Isa> Code<I> {
    /// Instructions outside `addresses` are decoded each time they run.
    pub fn new(engine: &Arc<Engine<I>>, program: I::Program, addresses: Range<u64>) -> Arc<Self> {
        Arc::new_cyclic(|this| Code {
            pages: Paged::new(addresses, I::ALIGNMENT_SHIFT),
            links: Links::new(),
            decoded_instructions: AtomicUsize::new(0),
            targets: Mutex::default(),
            long_routines: Mutex::default(),
            native_bytes: AtomicUsize::new(0),
            restored_bytes: OnceLock::new(),
            program,
            engine: Arc::clone(engine),
            this: Weak::clone(this),
        })
    }

    pub fn program(&self) -> &I::Program {
        &self.program
    }

    pub fn engine(&self) -> &Arc<Engine<I>> {
        &self.engine
    }

    /// The size of the translations made so far.
    pub fn native_bytes(&self) -> usize {
        self.native_bytes.load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn may_decode(&self, pc: u64) -> bool {
        self.pages.covers(pc, I::ALIGNMENT_SHIFT)
            && self.engine.decoded_instructions.load(Relaxed) < MOST_DECODED
    }

    #[inline(always)]
    pub(crate) fn block(&self, pc: u64) -> Option<&Block<I>> {
        let (page, place) = self.pages.get(pc, I::ALIGNMENT_SHIFT)?;
        page.blocks[place].get()
    }

    /// The block at `pc`, if there is one and the guest may run it.
    #[inline(always)]
    pub(crate) fn fetchable_block(&self, state: &I::State, pc: u64) -> Option<&Block<I>> {
        self.block(pc).filter(|_| I::can_fetch(state, pc))
    }

    /// Decodes the block at a covered address, which the instruction at `from` has led to.
    #[cold]
    pub(crate) fn decode(&self, pc: u64, state: &mut I::State, from: (Transfer, u64)) -> &Block<I> {
        let (transfer, site) = from;
        if transfer == Transfer::Computed {
            let mut targets = self.targets.lock();
            let targets = targets.entry(site).or_default();
            if targets.len() < MOST_TARGETS && !targets.contains(&pc) {
                targets.push(pc);
            }
        }
        I::prepare(state, &self.program, pc);
        let modes = Modes::of(I::SLOTS, bytemuck::bytes_of(state));
        self.install(pc, modes, transfer == Transfer::Call)
    }

    pub(crate) fn install(&self, pc: u64, modes: Modes, starts_routine: bool) -> &Block<I> {
        let entry = self.pages.get_or_make(pc, I::ALIGNMENT_SHIFT);
        let (page, place) = entry.expect("a covered address");
        page.blocks[place].get_or_init(|| {
            let block = Block::decode(&self.program, pc, modes, starts_routine);
            for count in [
                &self.decoded_instructions,
                &self.engine.decoded_instructions,
            ] {
                count.fetch_add(block.ops.len(), Relaxed);
            }
            Box::new(block)
        })
    }

    #[inline]
    pub(crate) fn record_run(&self, pc: u64) {
        if let Some((page, place)) = self.pages.get_or_make(pc, I::ALIGNMENT_SHIFT) {
            page.has_run[place].store(true, Relaxed);
        }
    }

    /// Notes that a region covers `pc`. A block there must earn one of its own by being
    /// interpreted still.
    pub(crate) fn record_translation(&self, pc: u64) {
        if let Some((page, place)) = self.pages.get(pc, I::ALIGNMENT_SHIFT) {
            page.is_translated[place].store(true, Relaxed);
            if let Some(block) = page.blocks[place].get() {
                block.heat.store(0, Relaxed);
            }
        }
    }

    pub(crate) fn addresses_run(&self) -> impl Iterator<Item = u64> {
        (self.pages.entries(I::ALIGNMENT_SHIFT))
            .filter_map(|(pc, page, place)| page.has_run[place].load(Relaxed).then_some(pc))
    }

    #[cold]
    pub(crate) fn record_exit(&self, block: &Block<I>, unrun: usize) {
        for tally in &block.tallies[unrun..] {
            tally.recorded.store(true, Relaxed);
            self.record_run(tally.address);
        }
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = (u64, &Block<I>)> {
        (self.pages.entries(I::ALIGNMENT_SHIFT))
            .filter_map(|(pc, page, place)| Some((pc, page.blocks[place].get()?)))
    }

    /// The nearest called address at or before `pc`.
    pub(crate) fn routine_around(&self, pc: u64) -> Option<(u64, &Block<I>)> {
        (0..LONGEST_ROUTINE as u64)
            .map(|back| pc.wrapping_sub(back << I::ALIGNMENT_SHIFT))
            .filter_map(|start| Some((start, self.block(start)?)))
            .find(|(_, block)| block.starts_routine)
    }
}

impl<I: Isa> Drop for Code<I> {
    fn drop(&mut self) {
        let share = *self.decoded_instructions.get_mut();
        self.engine.decoded_instructions.fetch_sub(share, Relaxed);
    }
}

impl<I: Isa> Profile for Code<I> {
    fn has_run(&self, pc: u64) -> bool {
        // `--engine jit` translates before anything has run.
        if self.engine.tier == Tier::Jit {
            return self.pages.covers(pc, I::ALIGNMENT_SHIFT);
        }
        let entry = self.pages.get(pc, I::ALIGNMENT_SHIFT);
        entry.is_some_and(|(page, place)| page.has_run[place].load(Relaxed))
    }

    fn starts_routine(&self, pc: u64) -> bool {
        self.block(pc).is_some_and(|block| block.starts_routine)
    }

    fn is_translated(&self, pc: u64) -> bool {
        let entry = self.pages.get(pc, I::ALIGNMENT_SHIFT);
        entry.is_some_and(|(page, place)| page.is_translated[place].load(Relaxed))
    }

    fn targets(&self, site: u64) -> Vec<u64> {
        self.targets.lock().get(&site).cloned().unwrap_or_default()
    }

    fn is_long(&self, routine: u64) -> bool {
        self.long_routines.lock().contains(&routine)
    }

    fn note_long(&self, routine: u64) {
        self.long_routines.lock().insert(routine);
    }
}
