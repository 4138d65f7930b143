//! A run on the host's terminal and streams.
use super::{
    Options,
    bell::Bell,
    debug::Debugged,
    disk_files::users_beside_guest,
    disks::Images,
    ending::Ending,
    line::{Line, Sink, Source},
    real_time::Driver,
    replay::{self, Replay},
    session::{Session, build_machine},
    symbols::Symbols,
    wiring::lines,
};
use crate::{
    command::say,
    observe::{Observation, catch_signals},
    replay::finish_recording,
    statistics::{Reporter, Statistics},
};
use anyhow::ensure;
use oldiron_p32w_board::{Disk, MEGAHERTZ, Socket};
use oldiron_transcript::Recorder;
use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};
use tempfile::TempDir;

/// How long a client may take over the last output.
const PARTING: Duration = Duration::from_secs(1);

pub fn run(options: &Options) -> anyhow::Result<u8> {
    let emulator = &options.emulator;
    let record = emulator.transcripts.record.as_ref();
    let machine = build_machine(options, emulator.engine, Path::new(""))?;
    let bell = Arc::new(Bell::new()?);
    let signalled = bell.clone();
    let _scratch = catch_signals(emulator, move |signal| signalled.raise(signal), None)?;
    let (disks, boot_disk) = disks(options)?;
    let is_observed = emulator.debug || emulator.profile.is_some();
    let symbols = is_observed.then(|| Symbols::new(options, boot_disk.as_deref()));
    let symbols = symbols.transpose()?;
    let mut lines = lines(options, &bell)?;
    if let (Source::Stream(script), Some(disk)) = (&mut lines[0].source, &boot_disk)
        && options.wants_stock_system()
        && !(options.waits_for_prompts || options.monitor)
    {
        script.users = users_beside_guest(disk);
    }
    let session = Session::new(options, machine, disks, lines, bell)?;
    let reporter = Reporter::new(emulator)?;
    let observation = Observation::wanted(emulator)?;
    let recorder = record.map(|path| recorder(path, options, &session.lines));
    let recorder = recorder.transpose()?;
    if let Some(console) = session.lines[0].terminal() {
        console.quit_on_escape();
        console.start_input();
    }

    let mut driver = Driver::new(options, session);
    let ending = match observation.zip(symbols) {
        None => driver.run(None),
        Some((observation, symbols)) => {
            let mut debugged = Debugged::new(&mut driver, symbols, emulator.debug);
            let observed = observation.run(&mut debugged, "p32emu");
            observed.and(debugged.ending())
        }
    };
    let ending = ending.map(|ending| ending.unwrap_or(Ending::Quit));
    let status = conclude(&mut driver, ending);
    let counts = driver.session.machine.cpu.counts();
    drop(driver);
    let status = status?;
    reporter.report(&Statistics {
        machine: "P32W",
        instructions: counts.instructions,
        cycles: counts.cycles,
        machine_time: Duration::from_nanos(counts.cycles * 1000 / MEGAHERTZ),
    })?;
    if let Some(recorder) = recorder {
        finish_recording::<Replay, _>(recorder, emulator, ())?;
    }
    Ok(status)
}

type Disks = Vec<(Socket, Disk)>;

/// Opens the images, and gives the boot disk's path too.
fn disks(options: &Options) -> anyhow::Result<(Disks, Option<PathBuf>)> {
    let here = Path::new("");
    if options.emulator.transcripts.record.is_some() {
        // The replay must find the disks as the recording did. Once open, they need no name.
        let scratch = TempDir::new()?;
        return Ok((
            Images::for_transcript(options, here, scratch.path())?.open()?,
            None,
        ));
    }
    let mut images = Images::named(options, here)?;
    if options.wants_stock_system() {
        images.add_personal_system()?;
    }
    Ok((images.open()?, images.boot_disk().map(Into::into)))
}

/// Shuts the guest down, sends the last output, and says how the run ended.
fn conclude(driver: &mut Driver, ending: anyhow::Result<Ending>) -> anyhow::Result<u8> {
    let session = &mut driver.session;
    let machine = &session.machine;
    let verdict = (ending.as_ref().ok()).map(|end| (end.status(machine), end.remark(machine)));
    let is_running = (ending.as_ref()).map_or(true, |ending| ending.leaves_guest_running());
    let is_in_order = !is_running || session.power_off();
    for (line, uart) in session.lines.iter_mut().zip(session.machine.uarts()) {
        while let Sink::Terminal(terminal) = &line.sink
            && terminal.drain(PARTING)
            && !uart.output().is_empty()
        {
            line.send(uart, &session.bell)?;
        }
    }
    let console = &session.lines[0];
    let is_on_screen = matches!(console.sink, Sink::Terminal(_)) && io::stderr().is_terminal();
    if is_on_screen && console.sent > 0 && console.last_sent != b'\n' {
        say("");
    }
    let finished = session.probes.finish();
    session.show_notes();
    if let Some(fault) = session.machine.take_disk_fault() {
        return Err(fault.into());
    }
    if !is_in_order {
        say("p32emu: the system did not shut down, so it will check its disk when it next starts");
    }
    let (status, remark) = ending.map(|_| verdict.unwrap_or_default())?;
    remark.into_iter().for_each(say);
    finished.map(|()| status)
}

fn recorder(path: &Path, options: &Options, lines: &[Line]) -> anyhow::Result<Recorder> {
    ensure!(
        lines[0].terminal().is_some() && matches!(lines[0].sink, Sink::Terminal(_)),
        "--record needs a terminal on stdin and stdout"
    );
    let recorder = Recorder::new::<Replay>(path, replay::arguments_to_record(options)?, [])?;
    for (number, line) in (1..).zip(lines) {
        if let Some(terminal) = line.terminal() {
            recorder.tap(number, terminal);
        }
    }
    Ok(recorder)
}
