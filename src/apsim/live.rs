//! A run on the host's terminal and streams.
use super::{
    Options,
    config::{command, conclusion, config},
    replay::{self, Replay},
    root::Root,
};
use crate::{
    command::say,
    files::duplicate,
    observe::{Observation, catch_signals},
    paths::translation_cache,
    replay::finish_recording,
    statistics::{Reporter, Statistics},
    variables::Variables,
};
use anyhow::ensure;
use oldiron_hostfs::Overlay;
use oldiron_pdp11::{CYCLE_NANOSECONDS, Texts};
use oldiron_terminal::Terminal;
use oldiron_transcript::Recorder;
use oldiron_unix::{Config, Ending, Inbox, System};
use std::{
    fs::File,
    io::{self, IsTerminal},
    os::fd::AsFd,
    sync::Arc,
    time::Duration,
};

pub fn run(options: Options) -> anyhow::Result<u8> {
    let root = Root::choose(&options, &Variables::Host)?;
    let inbox = Inbox::default();
    let temporary = root.temporary().map(Into::into);
    let scratch = catch_signals(&options.emulator, inbox.signal_receiver(), temporary)?;
    let mut config = Config {
        inbox,
        ..connected(&options, &root)?
    };
    if let Some(scratch) = scratch.as_ref().filter(|_| options.scratch) {
        config.filesystem.overlay = Some(Overlay::ScratchIn(scratch.path().into()));
    }
    let record = options.emulator.transcripts.record.as_ref();
    if record.is_some() {
        replay::isolate(&mut config.filesystem, None)?;
        let is_on_terminal = config.stdio.iter().all(Option::is_none);
        ensure!(
            is_on_terminal,
            "--record needs a terminal on stdin, stdout and stderr"
        );
    }
    if let (None, Some(overlay)) = (&config.filesystem.overlay, root.own_overlay()) {
        let (medium, place) = (root.source().display(), overlay.display());
        say(format_args!(
            "apsim: changes to {medium} are kept in {place}"
        ));
        config.filesystem.overlay = Some(Overlay::Kept(overlay.into()));
    }
    let terminals: Vec<_> = config
        .console
        .iter()
        .chain(&config.terminals)
        .cloned()
        .collect();
    let system = System::new(config, &command(&options, &Variables::Host)?)?;
    let reporter = Reporter::new(&options.emulator)?;
    let observation = Observation::wanted(&options.emulator)?;
    let recorder = record.map(|path| {
        Recorder::new::<Replay>(
            path,
            replay::arguments_to_record(&options, &root),
            std::env::vars(),
        )
    });
    let recorder = recorder.transpose()?;
    for (number, terminal) in (1..).zip(terminals) {
        recorder
            .iter()
            .for_each(|recorder| recorder.tap(number, &terminal));
    }

    let ending = match observation {
        None => system.run(),
        Some(observation) => {
            let words = options.command.iter().map(|word| word.to_string_lossy());
            let mut observed = system.observed(options.emulator.debug);
            observation.run(&mut observed, &words.collect::<Vec<_>>().join(" "))?;
            observed.ending().unwrap_or(Ending::Exited(0))
        }
    };
    let (counts, unsaved) = (system.counts(), system.unsaved_metadata());
    let has_lost_output = system.has_lost_output();
    // This restores the host's terminal.
    drop(system);
    let (status, remark) = conclusion(&options, ending);
    remark.into_iter().for_each(say);
    if let Some(cause) = unsaved {
        say(format_args!(
            "apsim: changes to owners and modes were not saved: {cause}"
        ));
    }
    reporter.report(&Statistics {
        machine: "PDP-11/70",
        instructions: counts.instructions,
        cycles: counts.cycles,
        machine_time: Duration::from_nanos(counts.cycles * CYCLE_NANOSECONDS),
    })?;
    if let Some(recorder) = recorder {
        let common = replay::Common::new(&options, None);
        finish_recording::<Replay, _>(recorder, &options.emulator, common)?;
    }
    // A host `make` must not go on with a truncated file.
    Ok(status.max(has_lost_output.into()))
}

fn connected(options: &Options, root: &Root) -> anyhow::Result<Config> {
    let mut config = config(options, &Variables::Host, root)?;
    config.filesystem.working_directory = std::env::current_dir().ok();
    config.stdio = [
        stream(io::stdin())?,
        stream(io::stdout())?,
        stream(io::stderr())?,
    ];
    if config.stdio.iter().any(Option::is_none) {
        config.console = Terminal::console()?.map(Arc::new);
    }
    config.terminals = options.emulator.open_terminals("apsim")?;
    // The console gives the host its modes back, and takes them again afterwards.
    config.suspend = || _ = nix::sys::signal::raise(nix::sys::signal::SIGTSTP);
    config.texts = Arc::new(Texts::with_cache(
        options.emulator.engine,
        translation_cache(),
    ));
    Ok(config)
}

/// A standard stream to pass through, or `None` for a terminal.
fn stream(stream: impl AsFd + IsTerminal) -> io::Result<Option<File>> {
    (!stream.is_terminal())
        .then(|| duplicate(stream))
        .transpose()
}
