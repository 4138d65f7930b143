//! Runs one instruction from scratch.

mod rare;

use crate::machine::{Abort, Attempt, Field, Jump, Machine};
use crate::meaning::{claims_x, execute, is_store};
use crate::state::{ENABLE_SHIFT, State};
use crate::step::{Journal, Operands, Origin, Refusal, Ropcode, Step, Stop};
use oldiron_engine::{Val, Width};
use oldiron_mmix_isa::{
    BAD_GUESS_OOPS, DATA_SEGMENT, Event, Instruction, Operation, ROWS, Special,
};

/// In rX, it tells `RESUME` to insert nothing.
const FINISHED: u64 = 1 << 63;
const HANDLER_BYTES: u64 = 16;
/// Where the events for `Ropcode::Set` lie in rX.
const RESUMED_EVENT_SHIFT: u32 = 40;

pub struct Stepper<'a> {
    state: &'a mut State,
    journal: Journal<'a>,
    step: Step,
}

/// Runs the instruction at the PC, with the one that it inserts if it is a `RESUME`.
#[inline(never)]
pub fn advance(state: &mut State) -> Option<Stop> {
    loop {
        let stop = step(state, Journal::default()).stop;
        if stop.is_some() || state.resuming == 0 {
            return stop;
        }
    }
}

/// Runs the instruction at the PC, or else the one that a `RESUME` has just inserted.
#[inline(always)]
pub fn step<'a>(state: &'a mut State, journal: Journal<'a>) -> Step {
    let step = Step::default();
    let mut stepper = Stepper {
        state,
        journal,
        step,
    };
    stepper.run();
    stepper.step
}

impl Stepper<'_> {
    fn run(&mut self) {
        self.state.settle_stack(&mut Journal::default());
        self.state.keep_headroom();
        self.step.old_local_count = self.state.local_count() as u8;
        self.fetch();
        let row = &ROWS[usize::from(self.step.opcode)];
        if claims_x(row.operation) {
            self.state.claim(self.instruction().x(), &mut self.journal);
        }
        // An instruction that gives up has noted why.
        _ = match self.address() < DATA_SEGMENT {
            true => execute(self, self.step.opcode),
            false => self.refuse(Refusal::Privileged),
        };
        if self.step.raised != 0 {
            self.deliver_events(row.operation);
        }
        // The count is rU's, which passes over the operating system's half of memory.
        let is_counted = self.address() as i64 >= 0;
        let counts = &mut self.state.counts;
        counts.instructions += u64::from(is_counted);
        counts.mems += u64::from(row.mems);
        counts.oops += u64::from(row.oops);
        if self.state.memory.is_exhausted() {
            self.step.stop = Some(Stop::OutOfMemory);
        }
    }

    #[inline(always)]
    fn fetch(&mut self) {
        let (state, step) = (&mut *self.state, &mut self.step);
        if state.resuming == 0 {
            step.origin.address = state.pc;
            step.origin.instruction =
                Instruction(state.memory.load(Width::Bits32, state.pc) as u32);
            step.opcode = step.origin.instruction.opcode();
            state.pc = state.pc.wrapping_add(4);
            return;
        }
        state.resuming = 0;
        let execution = state.special(Special::X);
        step.origin = Origin {
            address: state.pc.wrapping_sub(4),
            instruction: Instruction(execution as u32),
            ropcode: Some(Ropcode::of(execution).unwrap_or(Ropcode::Again)),
        };
        step.opcode = step.origin.instruction.opcode();
        if step.origin.ropcode == Some(Ropcode::Set) {
            step.opcode = Operation::Or as u8 | 1;
            step.raised = (execution >> RESUMED_EVENT_SHIFT) as u8;
        }
    }

    fn refuse<T>(&mut self, refusal: Refusal) -> Attempt<T> {
        self.step.stop = Some(Stop::Refused(refusal, self.step.origin));
        Err(Abort)
    }

    /// Trips for the most urgent event that is enabled, and records the others.
    fn deliver_events(&mut self, operation: Operation) {
        let status = self.state.special(Special::A);
        let enabled = (status >> ENABLE_SHIFT) as u8;
        // A tiny result that is exact has underflowed only for a handler.
        if self.step.raised & Event::Inexact as u8 == 0 {
            self.step.raised &= enabled | !(Event::Underflow as u8);
        }
        self.step.recorded = self.step.raised;
        if let Some(bit) = (self.step.raised & enabled).checked_ilog2() {
            self.step.recorded &= !(1 << bit);
            let Operands { y, z, third } = self.step.operands;
            let (y, z) = match is_store(operation) {
                true => (y.wrapping_add(z) & !7, third),
                false => (y, z),
            };
            self.trip(HANDLER_BYTES * u64::from(8 - bit), y, z);
        }
        self.state
            .set_special(Special::A, status | u64::from(self.step.recorded));
    }

    fn trip(&mut self, handler: u64, y: u64, z: u64) {
        self.note_interruption([Special::W, Special::X, Special::Y, Special::Z], y, z);
        let state = &mut *self.state;
        state.set_special(Special::B, state.register(u8::MAX));
        state.set_register(u8::MAX, state.special(Special::J));
        state.pc = handler;
        self.step.has_tripped = true;
    }

    fn note_interruption(&mut self, registers: [Special; 4], y: u64, z: u64) {
        let execution = FINISHED | u64::from(self.instruction().0);
        for (special, value) in registers.into_iter().zip([self.state.pc, execution, y, z]) {
            self.state.set_special(special, value);
        }
    }

    #[inline(always)]
    fn access(&mut self, is_store: bool, width: Width, address: u64) -> Attempt {
        if (address as i64) < 0 {
            return self.refuse(Refusal::Privileged);
        }
        self.journal.note(is_store, width, address);
        Ok(())
    }
}

impl Machine for Stepper<'_> {
    type Bits = u64;

    #[inline(always)]
    fn constant(&self, value: u64) -> Val<u64> {
        Val(value)
    }

    #[inline(always)]
    fn instruction(&self) -> Instruction {
        self.step.origin.instruction
    }

    #[inline(always)]
    fn address(&self) -> u64 {
        self.step.origin.address
    }

    #[inline(always)]
    fn register(&mut self, field: Field) -> Val<u64> {
        Val(self.state.register(field.of(self.instruction())))
    }

    #[inline(always)]
    fn set_result(&mut self, value: Val<u64>) {
        self.step.result = value.0;
        self.state.set_register(self.instruction().x(), value.0);
    }

    #[inline(always)]
    fn special(&mut self, special: Special) -> Val<u64> {
        Val(self.state.special(special))
    }

    #[inline(always)]
    fn set_special(&mut self, special: Special, value: Val<u64>) {
        self.state.set_special(special, value.0);
    }

    #[inline(always)]
    fn review(&mut self, given: Operands<Val<u64>>) -> Operands<Val<u64>> {
        let special = |special| self.state.special(special);
        let (y, z, third) = match self.step.origin.ropcode {
            None | Some(Ropcode::Again) => (given.y.0, given.z.0, given.third.0),
            Some(Ropcode::Continue) => (special(Special::Y), special(Special::Z), 0),
            Some(Ropcode::Set) => (special(Special::Z), 0, 0),
        };
        self.step.operands = Operands { y, z, third };
        let (y, z, third) = (Val(y), Val(z), Val(third));
        Operands { y, z, third }
    }

    #[inline(always)]
    fn load(&mut self, width: Width, address: Val<u64>) -> Attempt<Val<u64>> {
        self.access(false, width, address.0)?;
        Ok(Val(self.state.memory.load(width, address.0)))
    }

    #[inline(always)]
    fn store(&mut self, width: Width, address: Val<u64>, value: Val<u64>) -> Attempt {
        self.access(true, width, address.0)?;
        self.state.memory.store(width, address.0, value.0);
        Ok(())
    }

    #[inline(always)]
    fn jump(&mut self, _: Jump, target: Val<u64>) {
        self.state.pc = target.0;
    }

    #[inline(always)]
    fn branch(&mut self, condition: Val<u64>, target: Val<u64>, is_probable: bool) {
        let counts = &mut self.state.counts;
        let bad = condition.0 ^ u64::from(is_probable);
        counts.good_guesses += bad ^ 1;
        counts.bad_guesses += bad;
        counts.oops += bad * BAD_GUESS_OOPS;
        (self.step.result, self.step.is_bad_guess) = (condition.0, bad != 0);
        self.state.pc = condition.select(target, self.state.pc).0;
    }

    fn push(&mut self) -> Attempt {
        self.step.hole = self.state.push(self.instruction().x(), &mut self.journal);
        Ok(())
    }

    fn pop(&mut self) -> Attempt {
        self.step.hole = self.state.pop(self.instruction().x(), &mut self.journal);
        Ok(())
    }

    #[inline(always)]
    fn rarely(&mut self, condition: Val<u64>) -> Attempt<bool> {
        Ok(condition.0 != 0)
    }

    #[inline(always)]
    fn event(&mut self, event: Event, condition: Val<u64>) -> Attempt {
        self.step.raised |= event as u8 * condition.0 as u8;
        Ok(())
    }

    #[inline(always)]
    fn on_stepper(&mut self, action: impl FnOnce(&mut Stepper) -> Attempt) -> Attempt {
        action(self)
    }
}
