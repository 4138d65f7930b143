//! The registers and memory, laid out for translated code to reach.

use crate::memory::Memory;
use crate::stack::LOCALS;
use crate::step::Refusal;
use bytemuck::{Pod, Zeroable};
use oldiron_mmix_isa::Special;

/// The lowest value of rG. The special registers take the places below it.
pub const FIRST_GLOBAL: u64 = 32;
/// The bits of rA: events, then their enables, then the rounding mode.
pub const STATUS_MASK: u64 = 0x3_ffff;
pub const ENABLE_SHIFT: u32 = 8;
const ROUNDING_SHIFT: u32 = 16;
const USAGE_MASK: u64 = (1 << 47) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Counts {
    pub instructions: u64,
    pub mems: u64,
    pub oops: u64,
    pub good_guesses: u64,
    pub bad_guesses: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    /// The special registers, then the globals. The places of rO, rS and rU are unused, and that of
    /// rI holds its value plus the oops so far.
    pub globals: [u64; 256],
    pub pc: u64,
    pub counts: Counts,
    /// The index in `locals` of `$0`.
    pub window: u64,
    /// The index in `locals` of the oldest register that is not in memory.
    pub spilled: u64,
    /// The address in the stack of `locals[0]`.
    pub stack_origin: u64,
    /// How many local registers the simulated hardware has.
    pub ring: u64,
    /// The `Rounding` last put in rA. As in Knuth's simulator, `UNSAVE` leaves it alone.
    pub rounding: u64,
    /// Not zero between a `RESUME` and the instruction that it inserts.
    pub resuming: u64,
    /// Where `locals[0]` lies in the flat windows, if the stack is in its own segment there; else 0.
    pub flat_stack_origin: u64,
    /// The lowest window that the fast tiers may pop to.
    pub stack_floor: u64,
    /// What the fast tiers have counted in this run, besides the meter. See `fast::tally`.
    pub tally: u64,
    pub unmetered_oops: u64,
    /// See `stack`. Every entry from `window` + rL on is zero.
    pub locals: [u64; LOCALS],
    pub memory: Memory,
}

impl State {
    /// rL.
    #[inline(always)]
    pub fn local_count(&self) -> u64 {
        self.globals[Special::L as usize]
    }

    /// rG.
    #[inline(always)]
    pub fn first_global(&self) -> u64 {
        self.globals[Special::G as usize]
    }

    #[inline(always)]
    pub fn is_global(&self, number: u8) -> bool {
        u64::from(number) >= self.first_global()
    }

    #[inline(always)]
    pub fn is_marginal(&self, number: u8) -> bool {
        (self.local_count()..self.first_global()).contains(&number.into())
    }

    #[inline(always)]
    pub fn register(&self, number: u8) -> u64 {
        match self.is_global(number) {
            true => self.globals[usize::from(number)],
            false => self.locals[self.window as usize + usize::from(number)],
        }
    }

    /// The register must not be marginal.
    #[inline(always)]
    pub fn set_register(&mut self, number: u8, value: u64) {
        match self.is_global(number) {
            true => self.globals[usize::from(number)] = value,
            false => self.locals[self.window as usize + usize::from(number)] = value,
        }
    }

    #[inline(always)]
    pub fn special(&self, special: Special) -> u64 {
        let held = self.globals[special as usize];
        match special {
            Special::O => self.stack_address(self.window),
            Special::S => self.stack_address(self.spilled),
            Special::I => held.wrapping_sub(self.counts.oops),
            Special::U => self.counts.instructions & USAGE_MASK,
            _ => held,
        }
    }

    /// Sets a register that holds just what it is given.
    #[inline(always)]
    pub fn set_special(&mut self, special: Special, value: u64) {
        self.globals[special as usize] = value;
    }

    /// What `PUT` does.
    pub fn put(&mut self, special: Special, value: u64) -> Result<(), Refusal> {
        use Special::*;
        match special {
            N | O | S => return Err(Refusal::Illegal),
            C | I | T | TT | K | Q | U | V => return Err(Refusal::Privileged),
            A if value > STATUS_MASK => return Err(Refusal::Illegal),
            A => self.rounding = value >> ROUNDING_SHIFT,
            G if !(self.local_count().max(FIRST_GLOBAL)..256).contains(&value) => {
                return Err(Refusal::Illegal);
            }
            G => {
                let old = self.first_global();
                self.globals[value.min(old) as usize..old as usize].fill(0);
            }
            L => {
                self.reframe(self.window, value.min(self.local_count()));
                return Ok(());
            }
            _ => {}
        }
        self.set_special(special, value);
        Ok(())
    }
}
