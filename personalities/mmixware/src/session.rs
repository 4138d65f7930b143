//! One run of a program.
//!
//! While the monitor has anything to watch for, the CPU is stepped, and the monitor sees each
//! instruction. Otherwise the CPU runs at full speed between calls.

use crate::calls::{Outcome, serve};
use crate::files::{Files, Reach};
use crate::monitor::{Monitor, Options, Order, Summary};
use crate::program::Program;
use crate::streams::{Attention, Console, Streams};
use oldiron_mmix::{Access, Config, Cpu, Origin, Refusal, Step, Stop, Tier};
use oldiron_mmix_isa::Special;
use std::io::{self, Write};

/// Instructions between looks at the console, at which output is also sent.
const RUN_SLICE: u64 = 1 << 23;
const STEP_SLICE: u64 = 1 << 16;
/// A trace says how often its instruction has run, which only stepping counts. So a run begins
/// with as many steps as cost no time that could be noticed, in case it is refused or interrupted.
const FIRST_STEPS: u64 = 10_000;
/// The same for each stretch between two prompts.
const PROMPTED_STEPS: u64 = 10_000_000;

pub struct Setup {
    pub cpu: Config,
    pub program: Program,
    /// With the program's name first.
    pub arguments: Vec<Vec<u8>>,
    pub options: Options,
    pub reach: Reach,
    /// The most instructions to run.
    pub limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Halted,
    Refused(Refusal),
    /// By the user, before the program had halted.
    Quit,
    Limit,
    OutOfMemory,
    /// See [`Session::write_failure`].
    WriteFailed,
}

pub struct Session {
    pub(crate) cpu: Cpu,
    pub(crate) streams: Streams,
    pub(crate) monitor: Monitor,
    pub(crate) ending: Option<Ending>,
    limit: u64,
    has_started: bool,
    first_steps: u64,
    accesses: Vec<Access>,
}

impl Session {
    /// Fails only if the file for standard input cannot be opened.
    pub fn new(setup: Setup, console: Box<dyn Console>) -> io::Result<Self> {
        let mut cpu = Cpu::new(&setup.cpu);
        setup.program.load(&mut cpu, &setup.arguments);
        let mut streams = Streams::new(console, Files::new(setup.reach));
        let mut options = setup.options;
        if let Some(name) = options.input.take() {
            streams.redirect_input(&name)?;
        }
        Ok(Self {
            ending: cpu.is_out_of_memory().then_some(Ending::OutOfMemory),
            cpu,
            streams,
            monitor: Monitor::new(setup.program, options),
            limit: setup.limit.unwrap_or(u64::MAX),
            has_started: false,
            first_steps: if setup.cpu.tier == Tier::Auto {
                FIRST_STEPS
            } else {
                0
            },
            accesses: Vec::new(),
        })
    }

    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    pub fn program(&self) -> &Program {
        &self.monitor.program
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The name of the first file that could not be written, and why.
    pub fn write_failure(&self) -> Option<&(String, io::Error)> {
        self.streams.failure.as_ref()
    }

    /// Writes the loaded memory for another simulator, instead of running.
    pub fn dump(&self, out: &mut impl Write) -> io::Result<()> {
        self.program().dump(&self.cpu, out)
    }

    /// Sends the output that is waiting, and looks at the console.
    pub fn poll(&mut self) -> Option<Attention> {
        let attention = self.streams.poll(self.cpu.counts().instructions);
        if self.streams.failure.is_some() {
            self.ending = Some(Ending::WriteFailed);
        }
        attention
    }

    /// Runs to the end, taking commands when the options or the user ask for that.
    pub fn run(&mut self) {
        let mut is_interrupted = false;
        loop {
            let order = match self.monitor.options.is_interactive {
                _ if is_interrupted => Order::Step,
                true => self.interact(),
                false => Order::Continue,
            };
            if self.ending.is_some() || order == Order::Quit {
                return;
            }
            self.streams.prompts = self.monitor.options.is_interactive;
            self.monitor.is_pausing = order == Order::Step;
            let attention = self.run_until_pause();
            is_interrupted = attention == Some(Attention::Interrupt);
            let options = &mut self.monitor.options;
            options.is_interactive |= is_interrupted | std::mem::take(&mut options.interacts_later);
            let can_go_on = matches!(self.ending, None | Some(Ending::Halted));
            if !can_go_on || attention == Some(Attention::Quit) {
                return;
            }
        }
    }

    fn run_until_pause(&mut self) -> Option<Attention> {
        let options = &self.monitor.options;
        let free_steps = match options.is_interactive || options.interacts_later {
            true => PROMPTED_STEPS,
            false => self.first_steps,
        };
        let stepped_until = self.cpu.counts().instructions + free_steps;
        self.step_for(1);
        while !self.has_paused() {
            let left = stepped_until.saturating_sub(self.cpu.counts().instructions);
            let counts_down = (1..1 << 32).contains(&self.cpu.special(Special::I));
            match left {
                _ if counts_down || self.monitor.is_watching() => self.step_for(STEP_SLICE),
                0 if !self.monitor.has_just_traced && !self.cpu.is_resuming() => self.run_slice(),
                left => {
                    self.step_for(left.clamp(1, STEP_SLICE));
                    if left <= STEP_SLICE {
                        continue;
                    }
                }
            }
            if !self.has_paused()
                && let Some(attention) = self.poll()
            {
                return Some(attention);
            }
        }
        None
    }

    fn has_paused(&self) -> bool {
        self.ending.is_some() || self.monitor.is_pausing && !self.cpu.is_resuming()
    }

    fn step_for(&mut self, instructions: u64) {
        for _ in 0..instructions {
            self.step();
            if self.has_paused() {
                return;
            }
        }
    }

    /// Runs one instruction under the monitor. The first is the `UNSAVE` that starts the program.
    #[inline(always)]
    pub fn step(&mut self) -> Step {
        let (interval, oops) = (self.cpu.special(Special::I), self.cpu.counts().oops);
        self.accesses.clear();
        let accesses = self.monitor.needs_accesses().then_some(&mut self.accesses);
        let step = match std::mem::replace(&mut self.has_started, true) {
            true => self.cpu.step(accesses),
            false => self.cpu.start(accesses),
        };
        self.monitor.note_step(&step);
        if interval != 0 && interval <= self.cpu.counts().oops - oops {
            self.monitor.pause_and_trace();
        }
        if !self.accesses.is_empty() {
            self.monitor
                .note_accesses(&self.accesses, &self.cpu, &mut self.streams);
        }
        let (outcome, refusal) = step.stop.map_or((None, None), |stop| self.handle(stop));
        self.report(&step, outcome, refusal);
        if self.cpu.counts().instructions >= self.limit {
            self.ending.get_or_insert(Ending::Limit);
        }
        step
    }

    #[inline]
    fn report(&mut self, step: &Step, outcome: Option<Outcome>, refusal: Option<Refusal>) {
        if self.monitor.is_tracing || self.monitor.has_just_traced {
            let summary = self.summary();
            self.monitor.report(
                step,
                outcome,
                refusal,
                summary,
                &self.cpu,
                &mut self.streams,
            );
        }
    }

    fn run_slice(&mut self) {
        self.monitor.forget_trace();
        let slice_end = self.limit.min(self.cpu.counts().instructions + RUN_SLICE);
        while !self.has_paused() {
            let mut budget = slice_end.saturating_sub(self.cpu.counts().instructions);
            let Some(stop) = self.cpu.run(&mut budget) else {
                break;
            };
            if let (_, Some(refusal)) = self.handle(stop) {
                let origin = origin(stop);
                let step = Step {
                    origin,
                    ..Step::default()
                };
                self.monitor.note_step(&step);
                self.monitor.pause_and_trace();
                self.report(&step, None, Some(refusal));
            }
        }
        if self.cpu.counts().instructions >= self.limit {
            self.ending.get_or_insert(Ending::Limit);
        }
    }

    fn handle(&mut self, stop: Stop) -> (Option<Outcome>, Option<Refusal>) {
        let (outcome, refusal) = match stop {
            Stop::Call(request) => match serve(&mut self.cpu, &mut self.streams, request) {
                Outcome::Privileged => (None, Some(Refusal::Privileged)),
                outcome => (Some(outcome), None),
            },
            Stop::Refused(refusal, _) => (None, Some(refusal)),
            Stop::OutOfMemory => (None, None),
        };
        match (stop, outcome) {
            (_, Some(Outcome::Halted)) => {
                self.monitor.is_pausing = true;
                self.ending = Some(Ending::Halted);
            }
            (Stop::Call(request), Some(Outcome::Done(served))) => {
                self.monitor.note_call(request.argument, served);
            }
            _ => {}
        }
        if let Some(refusal) = refusal {
            self.monitor.pause_and_trace();
            let options = &self.monitor.options;
            if !options.is_interactive && !options.interacts_later {
                self.ending = Some(Ending::Refused(refusal));
            }
        }
        if self.cpu.is_out_of_memory() {
            self.ending = Some(Ending::OutOfMemory);
        } else if self.streams.failure.is_some() {
            self.ending = Some(Ending::WriteFailed);
        }
        (outcome, refusal)
    }

    pub fn summary(&self) -> Summary {
        let has_halted = matches!(self.ending, Some(Ending::Halted | Ending::Refused(_)));
        Summary {
            counts: self.cpu.counts(),
            has_halted,
            location: self.cpu.pc().wrapping_sub(if has_halted { 4 } else { 0 }),
        }
    }

    /// Prints the profile and the counts if the options ask for them, and sends all output.
    pub fn finish(&mut self) -> Ending {
        let summary = self.summary();
        self.monitor.conclude(summary, &self.cpu, &mut self.streams);
        self.streams.flush();
        match self.streams.failure {
            Some(_) => Ending::WriteFailed,
            None => self.ending.unwrap_or(Ending::Quit),
        }
    }
}

fn origin(stop: Stop) -> Origin {
    match stop {
        Stop::Call(request) => request.origin,
        Stop::Refused(_, origin) => origin,
        Stop::OutOfMemory => Origin::default(),
    }
}
