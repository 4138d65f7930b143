//! Watching a machine run: traces, logs and counts.
mod calls;
mod counts;
mod instructions;
pub mod process;
pub mod system_calls;

use super::Options;
use anyhow::Context;
use oldiron_debugger::Verdict;
use oldiron_p32w::{Access, Cpu, Exception, Registers};
use oldiron_p32w_board::{Machine, Pause};
use std::{
    fmt::{Display, Write as _},
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

/// An instruction that has been run, or has failed to be.
pub struct Attempt {
    pub before: Registers,
    /// The instruction's word and the next, unless it could not be fetched from memory.
    pub words: Option<(u32, u32)>,
    pub cycles: u64,
    pub has_failed: bool,
}

pub enum Event {
    /// Only a probe that steps is sure to be shown these.
    Attempted(Attempt),
    /// The CPU is at the handler.
    Entered(Exception),
    /// It has run `rte`.
    Returned,
}

/// Lines for stderr, or for a transcript's console.
#[derive(Default)]
pub struct Notes(String);

impl Notes {
    pub fn say(&mut self, line: impl Display) {
        _ = writeln!(self.0, "{line}");
    }
}

pub trait Probe {
    /// Whether the machine must run an instruction at a time for it.
    fn steps(&self) -> bool;

    fn observe(&mut self, machine: &mut Machine, event: &Event, notes: &mut Notes) -> Verdict;

    fn finish(&mut self, _notes: &mut Notes) -> anyhow::Result<()> {
        Ok(())
    }
}

/// A file that a probe writes. Its first error is kept for the end.
struct Log {
    file: BufWriter<File>,
    failure: String,
    result: io::Result<()>,
}

impl Log {
    fn create(path: &Path) -> anyhow::Result<Self> {
        let failure = format!("cannot write {}", path.display());
        Ok(Self {
            file: BufWriter::new(File::create(path).context(failure.clone())?),
            failure,
            result: Ok(()),
        })
    }

    fn write(&mut self, line: impl Display) {
        if self.result.is_ok() {
            self.result = writeln!(self.file, "{line}");
        }
    }

    fn close(&mut self) -> anyhow::Result<()> {
        let result = std::mem::replace(&mut self.result, Ok(()));
        (result.and_then(|()| self.file.flush())).context(self.failure.clone())
    }
}

pub struct Probes {
    probes: Vec<Box<dyn Probe>>,
    notes: Notes,
}

pub fn word_at(cpu: &Cpu, physical: u32) -> Option<u32> {
    Some(u32::from_le_bytes(*cpu.memory(physical, 4)?.first_chunk()?))
}

fn next_words(cpu: &Cpu) -> Option<(u32, u32)> {
    let fetch = |address| word_at(cpu, cpu.translate(Access::Fetch, address).ok()?);
    let pc = cpu.registers().pc;
    Some((fetch(pc)?, fetch(pc.wrapping_add(4)).unwrap_or(0)))
}

impl Probes {
    pub fn wanted(options: &Options) -> anyhow::Result<Self> {
        let mut probes: Vec<Box<dyn Probe>> = Vec::new();
        if options.trace_instructions {
            probes.push(Box::<instructions::Trace>::default());
        }
        if let Some(path) = &options.state_log {
            probes.push(Box::new(instructions::StateLog(Log::create(path)?)));
        }
        if let Some(subjects) = &options.strace {
            probes.push(Box::new(calls::CallTrace::new(subjects)));
        }
        if options.tlb_statistics {
            probes.push(Box::<counts::TlbMisses>::default());
        }
        if let Some(path) = &options.kernel_profile {
            probes.push(Box::new(counts::KernelProfile::new(Log::create(path)?)));
        }
        let notes = Notes::default();
        Ok(Self { probes, notes })
    }

    pub fn note(&mut self, line: impl Display) {
        self.notes.say(line);
    }

    pub fn take_notes(&mut self) -> String {
        std::mem::take(&mut self.notes.0)
    }

    pub fn finish(&mut self) -> anyhow::Result<()> {
        (self.probes.iter_mut()).try_for_each(|probe| probe.finish(&mut self.notes))
    }

    /// As [`Machine::run`], but shows it to the probes and to `extra`. Gives `None` if one of them
    /// stops it.
    pub fn run(
        &mut self,
        machine: &mut Machine,
        budget: u64,
        extra: Option<&mut dyn Probe>,
    ) -> Option<Pause> {
        let own = self.probes.iter_mut().map(|probe| &mut **probe as _);
        let mut probes: Vec<&mut dyn Probe> = own.chain(extra.map(|probe| probe as _)).collect();
        machine.cpu.set_observed(!probes.is_empty());
        if probes.is_empty() {
            return Some(machine.run(budget));
        }
        let steps = probes.iter().any(|probe| probe.steps());
        let end = machine.ticks() + budget;
        loop {
            let left = end - machine.ticks();
            let (pause, attempt) = match steps {
                true => step(machine, left),
                false => (machine.run(left), None),
            };
            let trap = match pause {
                Pause::Entered(exception) => Some(Event::Entered(exception)),
                Pause::Returned => Some(Event::Returned),
                _ => None,
            };
            let is_over = trap.is_none() && (pause != Pause::Budget || machine.ticks() == end);
            let mut is_stopped = false;
            for event in [attempt.map(Event::Attempted), trap].iter().flatten() {
                for probe in &mut probes {
                    is_stopped |= probe.observe(machine, event, &mut self.notes) == Verdict::Stop;
                }
            }
            match pause {
                Pause::Halted | Pause::Unhandled(_) => return Some(pause),
                _ if is_stopped => return None,
                _ if is_over => return Some(pause),
                _ => {}
            }
        }
    }
}

/// Runs one instruction at most. There is none if an interrupt is taken, or the CPU is waiting.
fn step(machine: &mut Machine, budget: u64) -> (Pause, Option<Attempt>) {
    let cpu = &machine.cpu;
    let (before, words, counts) = (*cpu.registers(), next_words(cpu), cpu.counts());
    let pause = machine.run(budget.min(1));
    let attempt = Attempt {
        before,
        words,
        cycles: machine.cpu.counts().cycles - counts.cycles,
        has_failed: matches!(pause, Pause::Entered(_) | Pause::Unhandled(_)),
    };
    (
        pause,
        (machine.ticks() > counts.instructions).then_some(attempt),
    )
}
