//! The CPU as an operating system and a debugger see it.

use crate::fast::isa::{Mmix, Pause};
use crate::fast::{program::Editions, tally};
use crate::memory::PAGE;
use crate::stack::{LARGEST_RING, SMALLEST_RING};
use crate::state::Counts;
use crate::step::{Access, Journal, Refusal, Step, Stop};
use crate::stepper;
use oldiron_engine::{Core, Tier, Width};
use oldiron_mmix_isa::{Instruction, Operation, Rounding, STACK_SEGMENT, Special};
use std::path::PathBuf;

/// The registers that never change. rN says version 1.0.1, with no time of manufacture.
const CONSTANTS: [(Special, u64); 5] = [
    (Special::K, u64::MAX),
    (Special::N, 0x0100_0100_0000_0000),
    (Special::T, 0x8000_0005_0000_0000),
    (Special::TT, 0x8000_0006_0000_0000),
    (Special::V, 0x369c_2004_0000_0000),
];

#[derive(Clone, Debug)]
pub struct Config {
    pub tier: Tier,
    /// Where translations are kept between runs.
    pub cache: Option<PathBuf>,
    /// How many local registers the hardware has, from [`SMALLEST_RING`] to [`LARGEST_RING`].
    pub ring: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            tier: Tier::Auto,
            cache: None,
            ring: SMALLEST_RING,
        }
    }
}

pub struct Cpu {
    core: Box<Core<Mmix>>,
    editions: Editions,
}

impl Cpu {
    /// The address space that one takes on the host. Pages cost nothing until they are touched.
    pub const HOST_BYTES: usize = size_of::<Core<Mmix>>();

    /// A machine with empty memory and an empty stack, whose only global is `$255`.
    pub fn new(config: &Config) -> Self {
        let mut core = Core::<Mmix>::new();
        let state = &mut core.state;
        state.memory.guards.open();
        state.ring = config.ring.clamp(SMALLEST_RING, LARGEST_RING);
        state.reset_stack(STACK_SEGMENT);
        state.set_special(Special::G, 255);
        for (special, value) in CONSTANTS {
            state.set_special(special, value);
        }
        let editions = Editions::new(config.tier, config.cache.clone());
        Self { core, editions }
    }

    /// Runs until the program stops, or for `budget` instructions. What ran is taken off it.
    /// A `RESUME` and the instruction that it inserts take only one from the budget.
    pub fn run(&mut self, budget: &mut u64) -> Option<Stop> {
        while *budget > 0 {
            let pause = match self.is_resuming() || (self.pc() as i64) < 0 {
                true => Some(Pause::ForStepper),
                false => self.run_engine(budget),
            };
            let stop = match pause {
                Some(Pause::Stop(stop)) => Some(stop),
                Some(Pause::ForStepper) => {
                    *budget -= 1;
                    stepper::advance(&mut self.core.state)
                }
                Some(Pause::ToLookAgain) | None => None,
            };
            if stop.is_some() {
                return stop;
            }
        }
        None
    }

    fn run_engine(&mut self, budget: &mut u64) -> Option<Pause> {
        self.core.state.locate_stack();
        let code = self.editions.current(&mut self.core.state);
        let pause = self.core.run(code, &mut tally::LONGEST_RUN.min(*budget));
        let mut metered = self.core.take_counts();
        let state = &mut self.core.state;
        *budget -= metered.instructions;
        metered.cycles += std::mem::take(&mut state.unmetered_oops);
        tally::add(&mut state.counts, metered, std::mem::take(&mut state.tally));
        state.settle_stack(&mut Journal::default());
        pause
    }

    /// Runs one instruction, and appends its accesses to memory. After a `RESUME` that inserts an
    /// instruction, step again before anything else.
    #[inline]
    pub fn step(&mut self, accesses: Option<&mut Vec<Access>>) -> Step {
        stepper::step(&mut self.core.state, Journal(accesses))
    }

    #[inline]
    pub fn is_resuming(&self) -> bool {
        self.core.state.resuming != 0
    }

    /// Starts a program as an operating system would: by `UNSAVE $255`, inserted before the PC
    /// and not counted.
    pub fn start(&mut self, accesses: Option<&mut Vec<Access>>) -> Step {
        let unsave = Instruction::new(Operation::Unsave as u8, 0, 0, 255);
        self.core.state.set_special(Special::X, unsave.0.into());
        self.core.state.resuming = 1;
        let counts = self.core.state.counts;
        let step = self.step(accesses);
        self.core.state.counts = counts;
        step
    }

    /// Finishes a [`Stop::Call`].
    pub fn reply(&mut self, result: u64) {
        self.core.state.set_special(Special::BB, result);
        self.core.state.set_register(255, result);
    }

    #[inline]
    pub fn counts(&self) -> Counts {
        self.core.state.counts
    }

    pub fn pc(&self) -> u64 {
        self.core.state.pc
    }

    pub fn set_pc(&mut self, pc: u64) {
        self.core.state.pc = pc;
    }

    pub fn ring(&self) -> u64 {
        self.core.state.ring
    }

    pub fn rounding(&self) -> Rounding {
        Rounding::from_bits(self.core.state.rounding)
    }

    pub fn register(&self, number: u8) -> u64 {
        self.core.state.register(number)
    }

    /// Does nothing to a marginal register.
    pub fn set_register(&mut self, number: u8, value: u64) {
        if !self.core.state.is_marginal(number) {
            self.core.state.set_register(number, value);
        }
    }

    #[inline]
    pub fn special(&self, special: Special) -> u64 {
        self.core.state.special(special)
    }

    /// As `PUT` does, but a debugger may also set rC and rI.
    pub fn put(&mut self, special: Special, value: u64) -> Result<(), Refusal> {
        let held = match special {
            Special::C => value,
            Special::I => value.wrapping_add(self.core.state.counts.oops),
            _ => return self.core.state.put(special, value),
        };
        self.core.state.set_special(special, held);
        Ok(())
    }

    /// One of the hardware's 256 globals, whatever rG is. The first 32 are the special registers.
    pub fn global(&self, number: u8) -> u64 {
        let held = self.core.state.globals[usize::from(number)];
        Special::from_number(number).map_or(held, |special| self.special(special))
    }

    /// Does nothing where [`Cpu::put`] would refuse.
    pub fn set_global(&mut self, number: u8, value: u64) {
        match Special::from_number(number) {
            Some(special) => _ = self.put(special, value),
            None => self.core.state.globals[usize::from(number)] = value,
        }
    }

    /// Where a place in the hardware's ring is kept, if it is in use.
    fn ring_index(&self, place: u64) -> Option<usize> {
        let distance = place.wrapping_sub(self.special(Special::S) / 8) % self.core.state.ring;
        let index = self.core.state.spilled + distance;
        (index < self.core.state.stack_top()).then_some(index as usize)
    }

    /// A place that is not in use reads as zero, and cannot be set.
    pub fn ring_register(&self, place: u64) -> u64 {
        self.ring_index(place)
            .map_or(0, |index| self.core.state.locals[index])
    }

    pub fn set_ring_register(&mut self, place: u64, value: u64) {
        if let Some(index) = self.ring_index(place) {
            self.core.state.locals[index] = value;
        }
    }

    /// Ignores the address's low bits, as [`Cpu::store`] does.
    pub fn load(&self, width: Width, address: u64) -> u64 {
        self.core.state.memory.load(width, address)
    }

    pub fn store(&mut self, width: Width, address: u64, value: u64) {
        self.core.state.memory.store(width, address, value);
    }

    /// The bytes from `address` to the end of its page.
    pub fn rest_of_page(&self, address: u64) -> &[u8] {
        self.core.state.memory.rest_of_page(address)
    }

    pub fn write(&mut self, mut address: u64, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (now, later) = bytes.split_at(bytes.len().min(PAGE - address as usize % PAGE));
            self.core.state.memory.write_in_page(address, now);
            (address, bytes) = (address.wrapping_add(now.len() as u64), later);
        }
    }

    /// Whether a store has been lost because the program has too many pages.
    pub fn is_out_of_memory(&self) -> bool {
        self.core.state.memory.is_exhausted()
    }
}
