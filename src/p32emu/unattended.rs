//! A repeatable run with nobody at the terminals, for a program that embeds the machine.
use super::{
    Options,
    bell::Bell,
    disks::Images,
    line::{Line, Sink, Source},
    real_time::Driver,
    session::{REPEATABLE_DATE, Session},
    stream::Stream,
};
use clap::Parser;
use oldiron_p32w::Cpu;
use oldiron_p32w_board::{Disk, Machine, Socket};
use std::{fs::File, path::Path, time::Duration};

pub use super::{
    disk_files::{add_files, read_file},
    ending::Ending,
};

pub struct Outcome {
    pub ending: Ending,
    pub status: u8,
    pub instructions: u64,
    pub cycles: u64,
}

pub fn stock_system(scratch: &Path) -> anyhow::Result<Images> {
    let mut images = Images::default();
    images.add_fresh_system(scratch)?;
    Ok(images)
}

/// Runs to the end, with the console on two files.
pub fn run(
    cpu: Cpu,
    disks: Vec<(Socket, Disk)>,
    (input, output): (File, File),
    limit: Option<u64>,
) -> anyhow::Result<Outcome> {
    let mut options = Options::parse_from(["p32emu", "--deterministic"]);
    // To the command, 0 is no limit.
    options.emulator.limit = limit.map(|limit| limit.max(1));
    let mut lines: [Line; 4] = Default::default();
    lines[0].source = Source::Stream(Stream::new(input, "the input".into(), None, true));
    lines[0].sink = Sink::File(output, "the output".into());
    let machine = Machine::new(cpu, Duration::from_secs(REPEATABLE_DATE), 0);
    let session = Session::new(&options, machine, disks, lines, Bell::new()?.into())?;
    let mut driver = Driver::new(&options, session);
    let ending = driver.run(None)?.unwrap_or(Ending::Quit);
    let machine = &driver.session.machine;
    let (status, counts) = (ending.status(machine), machine.cpu.counts());
    // Even after the limit, so that what a system has written reaches its disk.
    if !matches!(ending, Ending::Halted | Ending::Unhandled(_)) {
        driver.session.power_off();
    }
    Ok(Outcome {
        ending,
        status,
        instructions: counts.instructions,
        cycles: counts.cycles,
    })
}
