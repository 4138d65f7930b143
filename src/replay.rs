//! `--transcript`, for any emulator.
use crate::{
    emulator::Emulator,
    options::{EmulatorOptions, Speed},
    scratch::Scratch,
};
use anyhow::{anyhow, bail};
use oldiron_hostfs::{Mount, NewFile};
use oldiron_pdp11::Tier;
use oldiron_terminal::Terminal;
use oldiron_transcript::{InputFile, Machine, Recorder, StartError, Suite};
use parking_lot::Mutex;
use std::{io, path::Path, sync::Arc};

/// What all the machines of a replay have in common.
pub struct Shared<Own = ()> {
    pub engine: Tier,
    pub scratch: Arc<Scratch>,
    pub own: Own,
}

impl<Own> Shared<Own> {
    fn lend<T>(
        options: &EmulatorOptions,
        own: Own,
        replay: impl FnOnce(&Arc<Self>) -> io::Result<T>,
    ) -> anyhow::Result<T> {
        let shared = Arc::new(Self {
            engine: options.engine,
            scratch: Scratch::new(Scratch::remove_on_signal)?,
            own,
        });
        let result = replay(&shared);
        shared.scratch.remove();
        Ok(result?)
    }
}

/// Replays the transcripts that the options name, and returns the exit status.
pub fn replay_all<M: Machine<Shared = Shared<Own>>, Own>(
    options: &EmulatorOptions,
    own: Own,
) -> anyhow::Result<u8> {
    let arguments = &options.transcripts;
    let suite = Suite {
        bless: arguments.bless,
        ..Suite::default()
    };
    let summary = Shared::lend(options, own, |shared| {
        suite.run::<M>(shared, &arguments.transcript, &mut io::stdout())
    })?;
    Ok((summary.failed > 0).into())
}

/// Writes the transcript of a run that has ended, by replaying what was typed.
pub fn finish_recording<M: Machine<Shared = Shared<Own>>, Own>(
    recorder: Recorder,
    options: &EmulatorOptions,
    own: Own,
) -> anyhow::Result<()> {
    Shared::lend(options, own, |shared| recorder.finish::<M>(shared))
}

/// The options in the words of `@run`, which may not write files on the host. The caller must
/// make the run deterministic.
pub fn parse_run<E: Emulator>(command: &[String]) -> anyhow::Result<E> {
    let options = E::read(command.iter().map(Into::into)).map_err(first_paragraph)?;
    let shared = options.shared();
    refuse(&[
        ("--transcript", !shared.transcripts.transcript.is_empty()),
        ("--record", shared.transcripts.record.is_some()),
        ("--debug", shared.debug),
        ("--profile", shared.profile.is_some()),
        ("--speed real", shared.speed == Speed::Real),
        ("--stats", shared.stats),
        ("--stats-json", shared.stats_json.is_some()),
        ("--completions", shared.completions.is_some()),
        ("--man", shared.man),
    ])?;
    Ok(options)
}

/// Fails if any of these options is given.
pub fn refuse(options: &[(&str, bool)]) -> anyhow::Result<()> {
    match options.iter().find(|(_, is_given)| *is_given) {
        Some((name, _)) => bail!("{name} cannot be used in a transcript"),
        None => Ok(()),
    }
}

/// What is wrong with a command line, without the advice that follows.
fn first_paragraph(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let paragraph = text.split("\n\n").next().unwrap_or_default();
    anyhow!("{}", paragraph.trim_start_matches("error: "))
}

/// A transcript's mounts are found from its own directory, and are only read.
pub fn confine_mounts(mounts: &mut [Mount], directory: &Path) {
    for mount in mounts {
        (mount.host, mount.read_only) = (directory.join(&mount.host), true);
    }
}

pub fn new_files(files: Vec<InputFile>) -> Vec<NewFile> {
    let convert = |file: InputFile| NewFile {
        path: file.path,
        mode: file.mode,
        contents: file.contents,
    };
    files.into_iter().map(convert).collect()
}

pub fn failure(error: impl Into<anyhow::Error>) -> StartError {
    StartError::Fail(format!("{:#}", error.into()))
}

/// Our own messages, which a user would see among the guest's on the console.
#[derive(Clone)]
pub struct Messages {
    console: Arc<Terminal>,
    unsent: Arc<Mutex<Vec<u8>>>,
}

impl Messages {
    pub fn new(console: Arc<Terminal>) -> Self {
        let unsent = Arc::default();
        Self { console, unsent }
    }

    /// Returns whether everything has been sent.
    pub fn send(&self, text: &str) -> bool {
        let mut unsent = self.unsent.lock();
        unsent.extend(text.replace('\n', "\r\n").bytes());
        let sent = self.console.write(&unsent);
        unsent.drain(..sent);
        unsent.is_empty()
    }
}
