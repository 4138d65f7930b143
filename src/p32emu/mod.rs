//! The `p32emu` command.
mod bell;
mod debug;
mod disk_files;
mod disks;
mod ending;
mod line;
mod live;
mod options;
mod probe;
mod prompts;
mod real_time;
mod replay;
mod session;
mod stream;
mod symbols;
pub(crate) mod unattended;
mod wiring;

pub use options::Options;

use crate::{emulator::Emulator, options::EmulatorOptions};
use clap::{CommandFactory, Parser, error::ErrorKind};
use std::ffi::OsString;

/// The status for everything but a HALT or a request to quit, as in the original.
const FAILURE_STATUS: u8 = 255;

impl Emulator for Options {
    const NAME: &str = "p32emu";
    const MISUSE_STATUS: u8 = FAILURE_STATUS;
    const FAILURE_STATUS: u8 = FAILURE_STATUS;
    const LONG_WITH_ONE_DASH: &[&str] = &options::LONG_WITH_ONE_DASH;

    fn read(words: impl Iterator<Item = OsString>) -> Result<Self, clap::Error> {
        let refuse = |why| Self::command().error(ErrorKind::UnknownArgument, why);
        Self::try_parse_from(options::respell(words).map_err(refuse)?)
    }

    fn shared(&self) -> &EmulatorOptions {
        &self.emulator
    }

    fn run(self) -> anyhow::Result<u8> {
        live::run(&self)
    }

    fn replay(self) -> anyhow::Result<u8> {
        crate::replay::replay_all::<replay::Replay, _>(&self.emulator, ())
    }
}
