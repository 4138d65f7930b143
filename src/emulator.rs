//! What `apsim`, `p32emu` and `mmix` each supply, and the `main` that they share.
use crate::{
    command::{self, USAGE_STATUS, after_printing, say},
    manual,
    options::EmulatorOptions,
};
use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
};

/// An emulator's command line.
pub trait Emulator: clap::Parser {
    const NAME: &str;
    /// The status for a mistake on the command line.
    const MISUSE_STATUS: u8 = USAGE_STATUS;
    /// The status for any other failure that is not the guest's.
    const FAILURE_STATUS: u8 = USAGE_STATUS;
    /// The original's options of several letters, which clap knows by a second dash.
    const LONG_WITH_ONE_DASH: &[&str] = &[];

    /// Reads a command line, which starts with the command's name.
    fn read(words: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        Self::try_parse_from(words)
    }

    /// Its definition, with whatever else a shell should know to complete a word.
    fn for_completion() -> clap::Command {
        Self::command()
    }

    fn shared(&self) -> &EmulatorOptions;

    /// Runs on the host's terminal and streams, and gives the exit status.
    fn run(self) -> anyhow::Result<u8>;

    /// Replays the transcripts that the options name, and gives the exit status.
    fn replay(self) -> anyhow::Result<u8>;
}

pub fn main<E: Emulator>() -> ExitCode {
    let options = E::read(std::env::args_os());
    command::main(E::NAME, E::MISUSE_STATUS, options, obey)
}

fn obey<E: Emulator>(options: E) -> ExitCode {
    let print = |printed| after_printing(E::NAME, E::FAILURE_STATUS, printed);
    let shared = options.shared();
    let outcome = if let Some(shell) = shared.completions {
        return print(io::stdout().write_all(manual::completions::<E>(shell).as_bytes()));
    } else if shared.man {
        return print(manual::write_page(E::command(), &mut io::stdout()));
    } else if shared.transcripts.transcript.is_empty() {
        options.run()
    } else {
        options.replay()
    };
    let complain = |error| {
        say(format_args!("{}: {error:#}", E::NAME));
        E::FAILURE_STATUS
    };
    outcome.unwrap_or_else(complain).into()
}
