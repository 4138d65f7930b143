//! `-t` and `-s`, which show every instruction.
use super::{Attempt, Event, Log, Notes, Probe};
use oldiron_debugger::Verdict;
use oldiron_p32w::{Control, Mode, Registers};
use oldiron_p32w_board::Machine;
use oldiron_p32w_isa::{Mnemonic, decode, disassemble};
use std::fmt;

/// The PC, and S or U for the mode.
fn place(registers: &Registers) -> impl fmt::Display {
    let mode = match registers.mode() {
        Mode::Supervisor => 'S',
        Mode::User => 'U',
    };
    fmt::from_fn(move |out| write!(out, "{:08X} {mode}", registers.pc))
}

#[derive(Default)]
pub struct Trace {
    output_port: u8,
}

impl Trace {
    fn show(&mut self, machine: &Machine, attempt: &Attempt, notes: &mut Notes) {
        let Attempt { before, .. } = attempt;
        let Some((word, next)) = attempt.words else {
            return notes.say(format_args!("{} (not fetched)", place(before)));
        };
        let text = disassemble(before.pc, word, next).text;
        notes.say(format_args!("{} {word:08X}  {text}", place(before)));
        if !attempt.has_failed && decode(word).is_some_and(|row| row.mnemonic == Mnemonic::Tlbw) {
            let (high, low) = (before[Control::TlbHigh], before[Control::TlbLow]);
            notes.say(format_args!("-- TLBW hi={high:08X} lo={low:08X}"));
        }
        if machine.output_port() != self.output_port {
            self.output_port = machine.output_port();
            notes.say(format_args!("-- output port {:02X}", self.output_port));
        }
    }
}

impl Probe for Trace {
    fn steps(&self) -> bool {
        true
    }

    fn observe(&mut self, machine: &mut Machine, event: &Event, notes: &mut Notes) -> Verdict {
        match event {
            Event::Attempted(attempt) => self.show(machine, attempt, notes),
            Event::Entered(exception) => notes.say(format_args!(
                "-- {} CAUSE={:08X} EPC={:08X} BADADDR={:08X}",
                exception.cause.name(),
                exception.cause.code(),
                machine.cpu.registers()[Control::Epc],
                exception.bad_address
            )),
            Event::Returned => {}
        }
        Verdict::Go
    }
}

pub(super) struct StateLog(pub Log);

impl Probe for StateLog {
    fn steps(&self) -> bool {
        true
    }

    fn observe(&mut self, _: &mut Machine, event: &Event, _: &mut Notes) -> Verdict {
        if let Event::Attempted(Attempt { before, .. }) = event {
            let general = fmt::from_fn(|out| {
                (before.general[1..].iter()).try_for_each(|value| write!(out, " {value:08X}"))
            });
            self.0.write(format_args!(
                "{}{general} o={:08X} st={:X} epc={:08X} cause={:08X} bad={:08X}",
                place(before),
                before[Control::OtherSp],
                before[Control::Status],
                before[Control::Epc],
                before[Control::Cause],
                before[Control::BadAddress],
            ));
        }
        Verdict::Go
    }

    fn finish(&mut self, _: &mut Notes) -> anyhow::Result<()> {
        self.0.close()
    }
}
