//! p32emu as a machine that transcripts drive.
use super::{
    Options,
    bell::Bell,
    disk_files,
    disks::Images,
    ending::Ending,
    line::Line,
    session::{Progress, Session, build_machine},
};
use crate::{
    emulator::Emulator,
    replay::{Messages, Shared, failure, parse_run, refuse},
};
use anyhow::{Context, ensure};
use oldiron_transcript::{Machine, Setup, StartError, Stop};
use std::{path::Path, sync::Arc};
use tempfile::TempDir;

/// While a command sleeps, this many microseconds count as one waking. So a replay sits through
/// a long `sleep`, but not through as long a time at a prompt.
const LONG_NAP: u64 = 1_000_000;

/// Refuses the options that would reach the host, or feed the guest from anything but a transcript.
fn check_options(options: &Options) -> anyhow::Result<()> {
    let wirings = options.wirings();
    refuse(&[
        ("-a", wirings.iter().any(|wiring| wiring.output.is_some())),
        ("-A", wirings.iter().any(|wiring| wiring.input.is_some())),
        ("-w", options.waits_for_prompts),
        ("-s", options.state_log.is_some()),
        ("-k", options.kernel_profile.is_some()),
    ])
}

/// A command line that means the same in a transcript, wherever that is kept.
pub fn arguments_to_record(options: &Options) -> anyhow::Result<Vec<String>> {
    check_options(options)?;
    let absolute = |path: &Path| anyhow::Ok(path.canonicalize()?.display().to_string());
    let mut words = Vec::new();
    for (option, _, path) in options.drives() {
        words.extend([option.into(), absolute(path)?]);
    }
    let others = [
        options.monitor.then(|| "--monitor".into()),
        (options.memory.as_ref()).map(|memory| format!("-M{}", memory.spelling)),
        (options.input_port != 0).then(|| format!("-p{}", options.input_port)),
        options.date.map(|date| format!("-R{date}")),
        options.emulator.limit.map(|limit| format!("-l{limit}")),
        options.rom.as_deref().map(absolute).transpose()?,
    ];
    words.extend(others.into_iter().flatten());
    Ok(words)
}

pub struct Replay {
    session: Session,
    images: Images,
    is_stock_system: bool,
    messages: Messages,
    ending: Option<Ending>,
    /// The last run ended with only the timer to wait for.
    is_asleep: bool,
    _directory: TempDir,
    shared: Arc<Shared>,
}

impl Replay {
    fn new(shared: Arc<Shared>, setup: Setup) -> anyhow::Result<Self> {
        let mut options: Options = parse_run(&setup.command)?;
        options.emulator.deterministic = true;
        check_options(&options)?;
        let mut machine = build_machine(&options, shared.engine, &setup.directory)?;

        let directory = TempDir::new_in(shared.scratch.path())?;
        let images = Images::for_transcript(&options, &setup.directory, directory.path())?;
        if !setup.files.is_empty() {
            let disk = images.boot_disk().context("@file needs a boot disk")?;
            disk_files::add_files(disk, setup.files)?;
        }

        let mut lines: [Line; 4] = Default::default();
        ensure!(
            setup.terminals.len() <= lines.len(),
            "a P32W has four terminals"
        );
        for ((terminal, line), uart) in setup
            .terminals
            .into_iter()
            .zip(&mut lines)
            .zip(machine.uarts())
        {
            *line = Line::to_terminal(terminal.into());
            uart.set_carrier(true);
        }
        let console = lines[0].terminal().context("there is no console")?;
        let messages = Messages::new(console.clone());
        let bell = Bell::new()?.into();
        let mut session = Session::new(&options, machine, images.open()?, lines, bell)?;
        let diagnostics = messages.clone();
        session.diagnostics = Box::new(move |text| _ = diagnostics.send(text));
        Ok(Self {
            session,
            images,
            is_stock_system: options.wants_stock_system(),
            messages,
            ending: None,
            is_asleep: false,
            _directory: directory,
            shared,
        })
    }

    /// Whether the guest is reading every terminal, so that no command is in progress.
    fn is_at_prompts(&mut self) -> bool {
        let lines = self.session.lines.iter().zip(self.session.machine.uarts());
        let mut connected = lines.filter(|(line, _)| line.terminal().is_some());
        connected.all(|(_, uart)| !uart.heeds_modem() || uart.is_listening())
    }

    fn advance(&mut self, budget: u64) -> Progress {
        // Only a file can fail, and a transcript's lines have none.
        (self.session.advance(budget, None)).unwrap_or(Progress::Ended(Ending::OutputClosed))
    }

    /// Runs the guest, and moves its clock on if it was asleep and nothing has woken it.
    fn wake(&mut self, instructions: u64) -> Progress {
        let (started, time) = (self.session.machine.ticks(), self.session.machine.time());
        let traffic = self.session.traffic();
        let mut progress = self.advance(instructions);
        let mut is_napping = self.is_asleep && self.session.machine.ticks() == started;
        while is_napping && progress == Progress::Waiting {
            self.session.machine.skip(u64::MAX);
            progress = self.advance(started + instructions - self.session.machine.ticks());
            is_napping = !self.is_at_prompts()
                && self.session.traffic() == traffic
                && self.session.machine.time() - time < LONG_NAP
                && self.session.machine.time_to_timer().is_some();
        }
        progress
    }

    fn end(&mut self, ending: Ending) {
        self.ending = Some(ending);
        _ = self.session.probes.finish();
        // The counts of a HALT would tie a transcript to one build of its guest.
        let remark = ending.remark(&self.session.machine);
        if let Some(remark) = remark.filter(|_| ending != Ending::Halted) {
            self.session.probes.note(remark);
        }
    }
}

impl Machine for Replay {
    const COMMAND: &str = Options::NAME;

    type Shared = Shared;

    fn start(shared: Arc<Shared>, setup: Setup) -> Result<Self, StartError> {
        let scratch = shared.scratch.clone();
        let _entered = scratch.enter();
        Self::new(shared, setup).map_err(failure)
    }

    fn run(&mut self, instructions: u64) -> Stop {
        if !self.messages.send("") {
            return Stop::Idle(0);
        } else if let Some(ending) = self.ending {
            _ = self.session.send();
            return match self.session.has_backlog() || !self.messages.send("") {
                true => Stop::Idle(0),
                false => Stop::Exited(ending.status(&self.session.machine)),
            };
        }
        let before = self.session.machine.ticks();
        let progress = self.wake(instructions);
        let machine = &mut self.session.machine;
        let (ran, has_timer) = (machine.ticks() - before, machine.time_to_timer().is_some());
        let may_be_woken = (0..4).any(|uart| machine.is_woken_by(uart));
        self.is_asleep = progress == Progress::Waiting && has_timer;
        match progress {
            Progress::Ended(ending) => self.end(ending),
            Progress::Waiting if !has_timer && !may_be_woken && !self.session.has_backlog() => {
                self.end(Ending::Stuck { wants_input: false });
            }
            _ => {}
        }
        match progress {
            _ if self.ending.is_some() => self.run(0),
            Progress::Waiting if has_timer => Stop::Sleeping(ran),
            Progress::Busy => Stop::Busy,
            Progress::Polling if has_timer => Stop::Busy,
            _ => Stop::Idle(ran),
        }
    }

    /// The stock system must shut down when asked, and leave a sound filesystem.
    fn finish(mut self) -> Result<(), String> {
        let _entered = self.shared.scratch.enter();
        let Some(disk) = self.images.boot_disk().filter(|_| self.is_stock_system) else {
            return Ok(());
        };
        match self.ending {
            None if !self.session.power_off() => return Err("the system did not shut down".into()),
            None | Some(Ending::Halted) => {}
            Some(_) => return Ok(()),
        }
        let problems = disk_files::damage(disk).map_err(|error| format!("{error:#}"))?;
        match problems.is_empty() {
            true => Ok(()),
            false => Err(format!("its disk is damaged:\n  {}", problems.join("\n  "))),
        }
    }
}
