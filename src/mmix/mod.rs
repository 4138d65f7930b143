//! The `mmix` command.
mod launch;
mod live;
mod observed;
mod options;
mod replay;

use crate::options::{USAGE_STATUS, say};
use options::Options;
use std::ffi::OsString;

// The statuses of Knuth's simulator.
const OPTION_STATUS: u8 = 255;
const PANIC_STATUS: u8 = 254;
const MISSING_STATUS: u8 = 253;
const BAD_OBJECT_STATUS: u8 = 252;

/// Why a program was not run, or not to its end.
struct Failure {
    status: u8,
    message: String,
}

impl Failure {
    fn new(status: u8, cause: impl std::fmt::Display) -> Self {
        let message = format!("mmix: {cause}");
        Self { status, message }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::new(USAGE_STATUS, format_args!("{error:#}"))
    }
}

/// Does what a command line asks, and returns the exit status.
pub fn run(words: impl Iterator<Item = OsString>) -> u8 {
    let outcome = match Options::read(words) {
        Ok(options) if options.emulator.transcripts.transcript.is_empty() => live::run(options),
        Ok(options) => replay::run(&options).map_err(Failure::from),
        Err(error) => {
            error.print().ok();
            return if error.use_stderr() { OPTION_STATUS } else { 0 };
        }
    };
    outcome.unwrap_or_else(|failure| {
        say(failure.message);
        failure.status
    })
}
