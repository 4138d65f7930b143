//! The `apsim` command.
mod bundled;
mod config;
mod live;
mod options;
mod programs;
mod replay;
mod root;

pub(crate) use bundled::Bundled;
pub use options::Options;
pub(crate) use root::Root;

use crate::{emulator::Emulator, options::EmulatorOptions};
use clap::{CommandFactory, builder::PossibleValuesParser};
use oldiron_universe::UNIVERSES;

impl Emulator for Options {
    const NAME: &str = "apsim";

    fn for_completion() -> clap::Command {
        let names = PossibleValuesParser::new(UNIVERSES.iter().map(|universe| universe.name));
        Self::command().mut_arg("universe", |option| option.value_parser(names))
    }

    fn shared(&self) -> &EmulatorOptions {
        &self.emulator
    }

    fn run(self) -> anyhow::Result<u8> {
        keep_freed_memory();
        live::run(self)
    }

    fn replay(self) -> anyhow::Result<u8> {
        keep_freed_memory();
        replay::run(&self)
    }
}

/// glibc gives memory back to the system once twice its largest freed block is spare. Freeing one
/// large, untouched block first saves `exec` from faulting in every address space anew, which
/// would be most of its cost.
fn keep_freed_memory() {
    std::hint::black_box(Vec::<u8>::with_capacity(4 << 20));
}
