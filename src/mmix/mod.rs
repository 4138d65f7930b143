//! The `mmix` command.
mod launch;
mod live;
mod observed;
mod options;
mod replay;
mod scripted;

pub(crate) use launch::furnish;
pub use options::Options;

use crate::{
    command::{USAGE_STATUS, say},
    emulator::Emulator,
    options::EmulatorOptions,
    replay::replay_all,
};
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

impl Emulator for Options {
    const NAME: &str = "mmix";
    const MISUSE_STATUS: u8 = OPTION_STATUS;

    fn read(words: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        options::read(words)
    }

    fn for_completion() -> clap::Command {
        options::with_knuths()
    }

    fn shared(&self) -> &EmulatorOptions {
        &self.emulator
    }

    fn run(self) -> anyhow::Result<u8> {
        Ok(live::run(self).unwrap_or_else(|failure| {
            say(failure.message);
            failure.status
        }))
    }

    fn replay(self) -> anyhow::Result<u8> {
        replay_all::<replay::Replay, _>(&self.emulator, ())
    }
}
