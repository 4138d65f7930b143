//! A machine with its lines and probes, as both a live run and a replay have it.
use super::{
    Options,
    bell::Bell,
    ending::Ending,
    line::{Line, Sink},
    probe::{Probe, Probes},
};
use crate::{files::read_start, paths::translation_cache};
use anyhow::{Context, ensure};
use oldiron_p32w::{Config, Cpu, RAM_START, Tier};
use oldiron_p32w_board::{Disk, Machine, Pause, Socket, Start, monitor};
use std::{
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::{Duration, SystemTime},
};

/// Where the clock of a repeatable run starts: 14 October 2026, as in the original's tests.
pub const REPEATABLE_DATE: u64 = 1_791_936_000;
/// A guest that goes on writing to a line that is held up is stopped at this many bytes.
const BACKLOG: usize = 64 << 10;
/// How long a system may take to shut down, in microseconds of its own time.
const SHUTDOWN_TIME: u64 = 200_000_000;

/// Why [`Session::advance`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Busy,
    Waiting,
    Polling,
    /// A terminal must take some output first.
    Blocked,
    /// By a probe.
    Stopped,
    Ended(Ending),
}

pub struct Session {
    pub machine: Machine,
    pub lines: [Line; 4],
    pub probes: Probes,
    pub bell: Arc<Bell>,
    /// For the moment, the lines are served only with output.
    pub holds_input: bool,
    /// Where traces and our own messages go.
    pub diagnostics: Box<dyn Fn(&str)>,
    limit: u64,
}

fn read_rom(path: &Path) -> anyhow::Result<Vec<u8>> {
    let name = path.display();
    let rom = read_start(path, u64::from(RAM_START) + 1);
    let rom = rom.with_context(|| format!("cannot read {name}"))?;
    ensure!(
        !rom.starts_with(b"P32B"),
        "{name} is a disk, not a ROM; give it with -d"
    );
    ensure!(
        !(oldiron_p32w_tools::Executable::is(&rom) || rom.starts_with(b"P32O")),
        "{name} is a Unix program or an object, not a ROM; `p32cc --sa` makes a ROM"
    );
    ensure!(
        rom.len() <= RAM_START as usize,
        "{name} is larger than the 1 MiB of ROM"
    );
    Ok(rom)
}

/// The machine that the options ask for. A ROM's path is taken from `directory`.
pub fn build_machine(options: &Options, tier: Tier, directory: &Path) -> anyhow::Result<Machine> {
    let rom = match &options.rom {
        Some(path) => read_rom(&directory.join(path))?,
        None if options.monitor => monitor(Start::Prompt),
        None => monitor(Start::Boot),
    };
    let config = Config {
        tier,
        rom: &rom,
        banks: options
            .memory
            .as_ref()
            .map(|memory| memory.banks)
            .unwrap_or_default(),
    };
    crate::address_space::ensure_room(Cpu::HOST_BYTES)?;
    let cpu = Cpu::with_cache(config, translation_cache());
    let usual = options.emulator.deterministic.then_some(REPEATABLE_DATE);
    let date = match options.date.or(usual) {
        Some(seconds) => Duration::from_secs(seconds),
        None => SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
    };
    Ok(Machine::new(cpu, date, options.input_port))
}

impl Session {
    pub fn new(
        options: &Options,
        mut machine: Machine,
        disks: Vec<(Socket, Disk)>,
        lines: [Line; 4],
        bell: Arc<Bell>,
    ) -> anyhow::Result<Self> {
        for (socket, disk) in disks {
            machine.attach(socket, disk);
        }
        for (number, (line, uart)) in lines.iter().zip(machine.uarts()).enumerate() {
            if number == 0 || matches!(line.sink, Sink::File(..)) || line.stream().is_some() {
                uart.set_carrier(true);
            }
        }
        let limit = options.emulator.limit.filter(|&limit| limit > 0);
        Ok(Self {
            machine,
            lines,
            probes: Probes::wanted(options)?,
            bell,
            holds_input: false,
            diagnostics: Box::new(|text| _ = io::stderr().write_all(text.as_bytes())),
            limit: limit.unwrap_or(u64::MAX),
        })
    }

    /// Call it before sending output, so that a prompt comes after the trace of what led to it.
    pub fn show_notes(&mut self) {
        (self.diagnostics)(&self.probes.take_notes());
    }

    fn serve(&mut self) -> anyhow::Result<Option<Ending>> {
        if self.holds_input {
            return Ok((!self.send()?).then_some(Ending::OutputClosed));
        }
        self.show_notes();
        for (line, uart) in self.lines.iter_mut().zip(self.machine.uarts()) {
            if let Some(ending) = line.serve(uart, &self.bell)? {
                return Ok(Some(ending));
            }
        }
        Ok(None)
    }

    /// Serves the lines, runs up to `budget` instructions, and sends their output.
    pub fn advance(
        &mut self,
        budget: u64,
        mut guest: Option<&mut dyn Probe>,
    ) -> anyhow::Result<Progress> {
        let end = self.limit.min(self.machine.ticks() + budget);
        let progress = loop {
            if let Some(ending) = self.serve()? {
                return Ok(Progress::Ended(ending));
            }
            let mut uarts = self.machine.uarts().iter();
            if uarts.any(|uart| uart.output().len() >= BACKLOG) {
                return Ok(Progress::Blocked);
            }
            let budget = end - self.machine.ticks();
            let guest = guest.as_mut().map(|probe| &mut **probe as _);
            break match self.probes.run(&mut self.machine, budget, guest) {
                None => Progress::Stopped,
                Some(Pause::Halted) => Progress::Ended(Ending::Halted),
                Some(Pause::Unhandled(exception)) => Progress::Ended(Ending::Unhandled(exception)),
                _ if self.machine.ticks() == self.limit => {
                    Progress::Ended(Ending::LimitReached(self.limit))
                }
                Some(Pause::Budget) => Progress::Busy,
                Some(Pause::Waiting) => Progress::Waiting,
                Some(Pause::Polling) => Progress::Polling,
                Some(Pause::Serial | Pause::Entered(_) | Pause::Returned) => continue,
            };
        };
        if let Some(fault) = self.machine.take_disk_fault() {
            self.probes.note(format_args!("p32emu: {fault}"));
        }
        Ok(match self.send()? {
            true => progress,
            false => Progress::Ended(Ending::OutputClosed),
        })
    }

    /// Gives `false` if the reader of some output has gone.
    pub fn send(&mut self) -> anyhow::Result<bool> {
        self.show_notes();
        let mut is_read = true;
        for (line, uart) in self.lines.iter_mut().zip(self.machine.uarts()) {
            is_read &= line.send(uart, &self.bell)?;
        }
        Ok(is_read)
    }

    /// A count that grows whenever the guest prints, or something happens at a terminal.
    pub fn traffic(&self) -> u64 {
        self.lines.iter().map(|line| line.sent + line.events).sum()
    }

    /// Whether some output has yet to be taken.
    pub fn has_backlog(&mut self) -> bool {
        (self.machine.uarts().iter()).any(|uart| !uart.output().is_empty())
    }

    /// Asks a system that knows the signal to put its disks in order, and runs it until it has.
    /// Gives `false` if it was asked and did not halt.
    pub fn power_off(&mut self) -> bool {
        let machine = &mut self.machine;
        if !machine.uarts()[0].heeds_modem() {
            return true;
        }
        machine.uarts()[0].ring();
        machine.limit_time(u64::MAX);
        machine.cpu.set_observed(false);
        let deadline = machine.time() + SHUTDOWN_TIME;
        while machine.time() < deadline {
            for uart in machine.uarts() {
                uart.take_output(uart.output().len());
            }
            match machine.run(deadline - machine.time()) {
                Pause::Halted => return true,
                Pause::Unhandled(_) => return false,
                Pause::Waiting => machine.skip(deadline - machine.time()),
                _ => {}
            }
        }
        false
    }
}
