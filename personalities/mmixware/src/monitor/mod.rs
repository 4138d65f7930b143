//! Traces, breakpoints, the profile and the interactive commands, with Knuth's output.

mod commands;
mod describe;
mod examine;
mod frequencies;
mod listing;
mod numbers;
mod options;

pub(crate) use commands::Order;
pub use numbers::Float;
pub use options::{OPTION_HELP, Options};

use crate::calls::{Outcome, Served};
use crate::program::Program;
use crate::streams::Streams;
use frequencies::Frequencies;
use listing::Listing;
use oldiron_mmix::{Access, Counts, Cpu, Refusal, Ropcode, Step, Width};
use oldiron_mmix_isa::Instruction;
use std::collections::BTreeMap;
use std::fmt;

// What can be set on a tetra of memory.
const TRACE: u8 = 8;
const READ: u8 = 4;
const WRITE: u8 = 2;
const EXECUTE: u8 = 1;

/// Displays as the line of counts, and with `{:#}` the location too.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub counts: Counts,
    pub has_halted: bool,
    /// Of the instruction that halted, or else of the next.
    pub location: u64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count: u64, noun: &'static str, plural: &'static str| {
            fmt::from_fn(move |f| {
                write!(f, "{count} {noun}{}", if count == 1 { "" } else { plural })
            })
        };
        let counts = self.counts;
        write!(
            f,
            "  {}, {}, {}; {}, {} bad",
            counted(counts.instructions, "instruction", "s"),
            counted(counts.mems, "mem", "s"),
            counted(counts.oops, "oop", "s"),
            counted(counts.good_guesses, "good guess", "es"),
            counts.bad_guesses
        )?;
        if f.alternate() {
            let state = if self.has_halted { "halted" } else { "now" };
            write!(f, "\n  ({state} at location #{:016x})", self.location)?;
        }
        Ok(())
    }
}

pub(crate) struct Monitor {
    pub program: Program,
    pub options: Options,
    /// Whether the run pauses after this instruction.
    pub is_pausing: bool,
    /// Whether this instruction is traced, and whether the one before was.
    pub is_tracing: bool,
    pub has_just_traced: bool,
    /// The instruction last fetched. One that `RESUME` inserts shares its source line.
    fetched: Option<u64>,
    marks: BTreeMap<u64, u8>,
    frequencies: Frequencies,
    /// Whether some instructions have run without being counted.
    has_gaps: bool,
    listing: Listing,
    commands: commands::Commands,
}

impl Monitor {
    pub fn new(program: Program, options: Options) -> Self {
        Self {
            program,
            options,
            is_pausing: false,
            is_tracing: false,
            has_just_traced: false,
            fetched: None,
            marks: BTreeMap::new(),
            frequencies: Frequencies::default(),
            has_gaps: false,
            listing: Listing::default(),
            commands: commands::Commands::default(),
        }
    }

    /// Whether it must see every instruction.
    pub fn is_watching(&self) -> bool {
        let options = &self.options;
        let traces = options.traced_times != 0 || options.traced_events != 0;
        traces || options.shows_profile || self.needs_accesses()
    }

    #[inline]
    pub fn needs_accesses(&self) -> bool {
        self.options.traces_stack || !self.marks.is_empty()
    }

    pub fn pause_and_trace(&mut self) {
        (self.is_pausing, self.is_tracing) = (true, true);
    }

    /// For when the CPU is to run unseen.
    pub fn forget_trace(&mut self) {
        (self.is_tracing, self.has_gaps, self.fetched) = (false, true, None);
    }

    #[inline]
    pub fn note_step(&mut self, step: &Step) {
        if step.origin.ropcode.is_none() {
            let address = step.origin.address & !3;
            let marks = match self.marks.is_empty() {
                true => 0,
                false => self.marks.get(&address).copied().unwrap_or(0),
            };
            let is_early = self.frequencies.count(address) <= self.options.traced_times;
            self.is_pausing |= marks & EXECUTE != 0;
            self.is_tracing = is_early || marks & TRACE != 0;
            self.fetched = Some(address);
        }
        self.is_tracing |= self.is_pausing || step.raised & self.options.traced_events != 0;
    }

    fn note_bytes(&mut self, is_store: bool, address: u64, length: u64) {
        let wanted = if is_store { WRITE } else { READ };
        let mut touched = self
            .marks
            .range(address & !3..address.saturating_add(length));
        if length != 0 && touched.any(|(_, marks)| marks & wanted != 0) {
            self.pause_and_trace();
        }
    }

    pub fn note_call(&mut self, argument: u64, served: Served) {
        self.note_bytes(false, argument & !3, served.pair.map_or(0, |_| 16));
        self.note_bytes(
            served.span.is_store,
            served.span.address,
            served.span.length,
        );
    }

    pub fn note_accesses(&mut self, accesses: &[Access], cpu: &Cpu, out: &mut Streams) {
        for access in accesses {
            self.note_bytes(access.is_store, access.address, access.width.bytes());
            if let Some((item, value)) = access.stack.filter(|_| self.options.traces_stack) {
                self.is_tracing = true;
                self.show_source(self.fetched, self.options.gap, out);
                describe::stack_access(access, item, value, cpu, out);
            }
        }
    }

    /// Returns whether it printed a line of source.
    fn show_source(&mut self, address: Option<u64>, gap: u32, out: &mut Streams) -> bool {
        let Self {
            listing,
            program,
            options,
            ..
        } = self;
        address.is_some_and(|address| listing.show(program, address, gap, options.line_width, out))
    }

    /// Traces an instruction, or marks that a stretch of untraced ones has begun.
    pub fn report(
        &mut self,
        step: &Step,
        outcome: Option<Outcome>,
        refusal: Option<Refusal>,
        summary: Summary,
        cpu: &Cpu,
        out: &mut Streams,
    ) {
        self.has_just_traced = self.is_tracing;
        if !self.is_tracing {
            writeln!(out, " {:.<47}", "");
            return self.listing.break_off();
        }
        if self.options.shows_source {
            self.show_source(self.fetched, self.options.gap, out);
        }
        let (address, word) = (step.origin.address, step.origin.instruction);
        let name = word.row().name;
        match step.origin.ropcode {
            None => self.show_count(address, word, refusal.is_some(), out),
            Some(ropcode) => {
                write!(out, "{:11}({address:016x}: ", "");
                match ropcode {
                    Ropcode::Again => write!(out, "{:08x} ({name}))", word.0),
                    Ropcode::Continue => write!(out, "{:04x}rYrZ ({name}))", word.0 >> 16),
                    Ropcode::Set => write!(out, "..{:02x}..rZ (SET))", word.x()),
                }
            }
        }
        write!(out, " ");
        match refusal {
            Some(Refusal::Illegal) => writeln!(out, "illegal instruction!"),
            Some(Refusal::Privileged) => writeln!(out, "privileged instruction!"),
            None => describe::effect(step, outcome, cpu, out),
        }
        if self.is_pausing {
            writeln!(out, "{summary:#}");
        } else if self.options.shows_counts {
            writeln!(out, "{summary}");
        }
    }

    /// A count that may have missed some runs ends in `+`. An instruction that is refused the first
    /// time that it is seen is taken to be new.
    fn show_count(&self, address: u64, word: Instruction, is_refused: bool, out: &mut Streams) {
        let (count, name) = (self.frequencies.of(address), word.row().name);
        let mark = if self.has_gaps && !(is_refused && count == 1) {
            '+'
        } else {
            '.'
        };
        write!(
            out,
            "{count:10}{mark} {address:016x}: {:08x} ({name})",
            word.0
        );
    }

    pub fn conclude(&mut self, summary: Summary, cpu: &Cpu, out: &mut Streams) {
        let Options {
            shows_profile,
            shows_counts,
            is_interactive,
            ..
        } = self.options;
        if shows_profile {
            self.show_profile(cpu, out);
        }
        if shows_profile || shows_counts || is_interactive {
            writeln!(out, "{summary:#}");
        }
    }

    fn show_profile(&mut self, cpu: &Cpu, out: &mut Streams) {
        if self.has_gaps {
            out.warn(format_args!(
                "mmix: the profile leaves out long stretches from before it was asked for"
            ));
        }
        writeln!(out, "\nProgram profile:");
        self.listing.restart();
        let mut expected = None;
        for address in self.frequencies.addresses() {
            let listed = Some(address).filter(|_| self.options.profile_shows_source);
            let has_source = self.show_source(listed, self.options.profile_gap, out);
            if !has_source && expected.is_some_and(|expected| expected != address) {
                writeln!(out, "{:10}.{:8}...", 0, "");
            }
            let word = Instruction(cpu.load(Width::Bits32, address) as u32);
            self.show_count(address, word, false, out);
            writeln!(out);
            expected = Some(address.wrapping_add(4));
        }
    }
}
