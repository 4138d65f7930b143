//! The loop that chooses, at each address, between a native region, a block and a single step.
//!
//! Three constraints shape it.
//!
//! **A run stops on the same instruction in every tier.** The meter reaches zero one longest
//! region before the budget does; regions run only below zero and the interpreter does the rest.
//!
//! **A region that probes does not stop for memory faults.** It notes doubt in the meter and carries
//! on. The state is saved before the first region of a run; on doubt it is restored and the
//! interpreter replays up to the fault. So such a region keeps no state for the sake of a fault. That
//! suits a small memory; with a large one, regions leave before each doubtful access instead.
//!
//! **A guest call is a host call.** A region calls another, or else [`call`], which runs the guest in whatever tier
//! until it reaches the return address. Nothing depends on the guest keeping to that discipline:
//! all state is in memory during a call, so the host's stack can be unwound at any time.

use crate::block::{Block, Transfer};
use crate::meter::{LONGEST_RUN, Meter};
use crate::translate::LONGEST_REGION;
use crate::{Code, Counts, Isa, Tier};
use std::sync::atomic::Ordering::Relaxed;

/// Set in an address: the instruction there is for [`Isa::step`].
pub(crate) const STEP: u64 = 1 << 63;
/// In place of an address: return to the outermost loop, which finds the address in `Control`.
const UNWIND: u64 = u64::MAX;

const MARGIN: i64 = LONGEST_REGION as i64;
/// How much of the host's stack a guest's calls may take, in bytes.
const STACK_ALLOWANCE: usize = 128 << 10;
/// A run shorter than this does not repay a checkpoint.
const SHORT_RUN: u64 = 160;

/// In interpreted instructions, as is a quarter of those that a rollback throws away.
const ROLLBACK_COST: u64 = 1000;

/// One process: its state, and the engine's notes on the run in progress.
#[repr(C)]
pub struct Core<I: Isa> {
    pub(crate) control: Control<I>,
    pub state: I::State,
}

#[repr(C)]
pub(crate) struct Control<I: Isa> {
    pub meter: Meter,
    /// Here so that regions hold no host addresses.
    pub call: extern "C" fn(&mut Core<I>, &Code<I>, u64, u64, u64) -> u64,
    pub stack_limit: usize,
    unwound_at: u64,
    stop: Option<I::Stop>,
    checkpoint: Option<Checkpoint>,
    /// No checkpoint is taken, and so no region entered, until the meter reads this.
    cautious_until: i64,
    /// How many instructions to interpret before trusting a region again.
    caution: u64,
    counts: Counts,
}

struct Checkpoint {
    saved: Vec<u8>,
    meter: Meter,
    pc: u64,
}

impl<I: Isa> Default for Control<I> {
    fn default() -> Self {
        Control {
            meter: Meter::default(),
            call: call::<I>,
            stack_limit: 0,
            unwound_at: 0,
            stop: None,
            checkpoint: None,
            cautious_until: 0,
            caution: 0,
            counts: Counts::default(),
        }
    }
}

impl<I: Isa> Core<I> {
    /// A core whose state is all zeros.
    pub fn new() -> Box<Self> {
        Core::boxed(None)
    }

    /// A copy of the state, with its counts at zero.
    pub fn duplicate(&self) -> Box<Self> {
        Core::boxed(Some(&self.state))
    }

    /// What has run since the last call.
    pub fn take_counts(&mut self) -> Counts {
        std::mem::take(&mut self.control.counts)
    }

    /// Runs until the guest stops, or for exactly `budget` instructions. What ran is taken off it.
    pub fn run(&mut self, code: &Code<I>, budget: &mut u64) -> Option<I::Stop> {
        self.control.stack_limit = stack_position().saturating_sub(STACK_ALLOWANCE);
        while *budget > 0 && self.control.stop.is_none() {
            *budget -= self.run_metered(code, LONGEST_RUN.min(*budget));
        }
        self.control.stop.take()
    }

    fn run_metered(&mut self, code: &Code<I>, budget: u64) -> u64 {
        let start = MARGIN - budget as i64;
        let control = &mut self.control;
        control.meter = Meter::new(start, 0);
        control.cautious_until = start + control.caution as i64;
        let mut pc = I::pc(&self.state);
        let mut wasted = 0;
        while self.control.stop.is_none() && self.control.meter.instructions() < MARGIN {
            if self.control.meter.allows_a_region() {
                self.dispatch(code, pc, UNWIND, Transfer::Plain);
                pc = self.control.unwound_at;
                if self.control.meter.is_in_doubt() {
                    wasted = (self.control.meter.instructions() - start) as u64 / 4 + ROLLBACK_COST;
                    pc = self.roll_back(code);
                }
            } else {
                pc = self.finish_exactly(code, pc);
            }
        }
        if self.control.stop.is_none() {
            I::set_pc(&mut self.state, pc & !STEP);
        }
        self.settle(code, start, wasted)
    }

    fn settle(&mut self, code: &Code<I>, start: i64, wasted: u64) -> u64 {
        let control = &mut self.control;
        if let Some(checkpoint) = control.checkpoint.take() {
            code.engine.spare_buffers.lock().push(checkpoint.saved);
        }
        let instructions = (control.meter.instructions() - start) as u64;
        let cycles = control.meter.cycles();
        control.counts += Counts {
            instructions,
            cycles,
        };
        if I::PROBES && code.engine.tier == Tier::Auto {
            // Interpreting for as long as a rollback wasted bounds what a faulting loop can lose.
            let short = control.stop.is_some() && instructions < SHORT_RUN;
            let least = if short { SHORT_RUN } else { 0 };
            let left = control.caution.saturating_sub(instructions);
            control.caution = left.max(least).max(wasted);
        }
        instructions
    }

    /// Runs until the guest reaches `until`, which it returns, or else returns `UNWIND`.
    #[inline(never)]
    fn dispatch(&mut self, code: &Code<I>, mut pc: u64, until: u64, how: Transfer) -> u64 {
        let heat_mask = code.engine.heat_mask;
        let mut from = (how, 0);
        while self.control.meter.allows_a_region() {
            if pc == until {
                return pc;
            }
            let Some(block) = self.block_at(code, pc, from) else {
                pc = self.step(code, pc);
                if self.control.stop.is_some() {
                    break;
                }
                continue;
            };
            if let Some(native) = block.native() {
                if !I::PROBES || self.control.checkpoint.is_some() || self.checkpoint(code, pc) {
                    pc = native.run(self, code);
                    if pc == UNWIND {
                        return UNWIND;
                    }
                    from.0 = Transfer::Plain;
                    continue;
                }
            } else {
                let heat = block.heat.load(Relaxed).wrapping_add(1);
                block.heat.store(heat, Relaxed);
                if heat & heat_mask == 0
                    && !self.is_cautious()
                    && code.engine.is_hot(code, &mut self.state, pc)
                {
                    continue;
                }
            }
            let exit = I::interpret(&mut self.state, &block.ops);
            let tally = &block.tallies[exit.unrun];
            if !tally.recorded.load(Relaxed) {
                code.record_exit(block, exit.unrun);
            }
            self.control.meter.add(tally.cost);
            from = (tally.transfer, tally.address);
            pc = exit.pc;
        }
        self.control.unwound_at = pc;
        UNWIND
    }

    /// Runs as much of a block as the budget allows.
    fn finish_exactly(&mut self, code: &Code<I>, pc: u64) -> u64 {
        let Some(block) = self.block_at(code, pc, (Transfer::Plain, 0)) else {
            return self.step(code, pc);
        };
        // Whichever op comes last only closes the block.
        let allowed = (MARGIN - self.control.meter.instructions()) as usize;
        let (ops, dropped) = block.ops.split_at(block.ops.len().min(allowed + 1));
        let exit = I::interpret(&mut self.state, ops);
        self.control
            .meter
            .add(block.tallies[exit.unrun + dropped.len()].cost);
        exit.pc
    }

    #[inline(always)]
    fn block_at<'c>(
        &mut self,
        code: &'c Code<I>,
        pc: u64,
        from: (Transfer, u64),
    ) -> Option<&'c Block<I>> {
        code.fetchable_block(&self.state, pc).or_else(|| {
            let may_decode = code.may_decode(pc) && I::can_fetch(&self.state, pc);
            may_decode.then(|| code.decode(pc, &mut self.state, from))
        })
    }

    #[inline(never)]
    fn step(&mut self, code: &Code<I>, pc: u64) -> u64 {
        let pc = pc & !STEP;
        code.record_run(pc);
        let (next, retired) = match I::step(&mut self.state, &code.program, pc) {
            Ok(next) => (next, true),
            Err(halt) => {
                self.control.stop = Some(halt.stop);
                (pc, halt.retired)
            }
        };
        self.control.meter.add(Meter::new(retired.into(), 0));
        next
    }

    fn is_cautious(&self) -> bool {
        self.control.meter.instructions() < self.control.cautious_until
    }

    /// Saves the state, unless it is too soon to trust a region.
    #[cold]
    fn checkpoint(&mut self, code: &Code<I>, pc: u64) -> bool {
        if self.is_cautious() {
            return false;
        }
        let mut saved = code.engine.spare_buffers.lock().pop().unwrap_or_default();
        saved.clear();
        I::checkpoint(&self.state, &mut saved);
        let meter = self.control.meter;
        self.control.checkpoint = Some(Checkpoint { saved, meter, pc });
        true
    }

    /// Returns to the checkpoint, from which the rest of this run is interpreted.
    #[cold]
    fn roll_back(&mut self, code: &Code<I>) -> u64 {
        let checkpoint = self.control.checkpoint.take();
        let checkpoint = checkpoint.expect("only a region doubts, and only after a checkpoint");
        I::roll_back(&mut self.state, &code.program, &checkpoint.saved);
        code.engine.spare_buffers.lock().push(checkpoint.saved);
        self.control.meter = checkpoint.meter;
        self.control.cautious_until = i64::MAX;
        checkpoint.pc
    }
}

/// Roughly the host's stack pointer.
#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    std::hint::black_box(&raw const marker).addr()
}

/// Runs the guest from `pc`, which is a routine's start if the call `is_fresh`. Returns `resume` if
/// it gets there with time for another region.
extern "C" fn call<I: Isa>(
    core: &mut Core<I>,
    code: &Code<I>,
    mut pc: u64,
    resume: u64,
    is_fresh: u64,
) -> u64 {
    if pc == UNWIND {
        return UNWIND;
    }
    if stack_position() <= core.control.stack_limit || !core.control.meter.allows_a_region() {
        core.control.unwound_at = pc;
        return UNWIND;
    }
    if is_fresh != 0 {
        let block = code.fetchable_block(&core.state, pc);
        let Some(native) = block.and_then(|block| block.native()) else {
            return core.dispatch(code, pc, resume, Transfer::Call);
        };
        code.links.offer(pc, native.entry());
        pc = native.run(core, code);
        if pc == UNWIND || pc == resume && core.control.meter.allows_a_region() {
            return pc;
        }
    }
    core.dispatch(code, pc, resume, Transfer::Plain)
}
