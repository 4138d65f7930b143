//! `--transcript`, for any emulator.
use crate::options::EmulatorOptions;
use anyhow::anyhow;
use oldiron_terminal::Terminal;
use oldiron_transcript::{Machine, StartError, Suite};
use parking_lot::Mutex;
use std::{io, sync::Arc};

/// Replays the transcripts that the options name, and returns the exit status.
pub fn replay_all<M: Machine>(
    options: &EmulatorOptions,
    shared: &Arc<M::Shared>,
) -> io::Result<u8> {
    let arguments = &options.transcripts;
    let suite = Suite {
        bless: arguments.bless,
        ..Suite::default()
    };
    let summary = suite.run::<M>(shared, &arguments.transcript, &mut io::stdout())?;
    Ok((summary.failed > 0).into())
}

/// The options in the words of `@run`.
pub fn parse_run<Options: clap::Parser>(command: &[String]) -> anyhow::Result<Options> {
    Options::try_parse_from(command).map_err(first_paragraph)
}

/// What is wrong with a command line, without the advice that follows.
pub fn first_paragraph(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let paragraph = text.split("\n\n").next().unwrap_or_default();
    anyhow!("{}", paragraph.trim_start_matches("error: "))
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
