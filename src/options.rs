//! The options that every emulator has.
use crate::{command::say, manual::Shell};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use oldiron_pdp11::Tier;
use oldiron_terminal::{Endpoint, Terminal};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Speed {
    /// As fast as the host can
    #[default]
    Max,
    /// As the real machine did
    Real,
}

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("terminals").multiple(true).conflicts_with("transcript"))]
pub struct EmulatorOptions {
    /// How to run guest code: interp, jit, or auto (interpret, and translate what is hot)
    #[arg(
        long,
        value_name = "TIER",
        default_value = "auto",
        hide_possible_values = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(["interp", "jit", "auto"]).try_map(|name| name.parse::<Tier>()))]
    pub engine: Tier,
    /// Give the same output, times and counts on every run; sleeping takes no host time
    #[arg(long)]
    pub deterministic: bool,
    /// Offer a second terminal at tcp:PORT, tcp:ADDR:PORT or pty
    #[arg(short = '2', value_name = "WHERE", group = "terminals")]
    second: Option<Endpoint>,
    /// And a third
    #[arg(short = '3', value_name = "WHERE", group = "terminals")]
    third: Option<Endpoint>,
    /// And a fourth
    #[arg(short = '4', value_name = "WHERE", group = "terminals")]
    fourth: Option<Endpoint>,
    /// How fast the guest runs
    #[arg(long, value_enum, default_value_t)]
    pub speed: Speed,
    /// Stop at the first instruction, in the debugger
    #[arg(long, conflicts_with_all = ["profile", "transcript", "record"])]
    pub debug: bool,
    /// Write cycles by function to FILE, and a flame graph to FILE.svg
    #[arg(long, value_name = "FILE", conflicts_with = "transcript")]
    pub profile: Option<PathBuf>,
    /// Stop after N instructions, with status 125
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
    /// Print instructions, cycles and the real machine's time on stderr
    #[arg(long)]
    pub stats: bool,
    /// Write the same figures to FILE as JSON
    #[arg(long, value_name = "FILE")]
    pub stats_json: Option<PathBuf>,
    #[command(flatten)]
    pub transcripts: oldiron_transcript::Arguments,
    /// Print a script that has a shell complete this command's options
    #[arg(long, value_name = "SHELL", exclusive = true)]
    pub completions: Option<Shell>,
    /// Print the manual page, for `man -l -`
    #[arg(long, exclusive = true)]
    pub man: bool,
}

impl EmulatorOptions {
    pub fn has_more_terminals(&self) -> bool {
        self.endpoints().next().is_some()
    }

    /// Those of `-2`, `-3` and `-4`, with their numbers.
    pub fn endpoints(&self) -> impl Iterator<Item = (u8, &Endpoint)> {
        let numbered = (2..).zip([&self.second, &self.third, &self.fourth]);
        numbered.filter_map(|(number, endpoint)| Some((number, endpoint.as_ref()?)))
    }

    /// Opens the terminals of `-2`, `-3` and `-4`, and tells the user where they are.
    pub fn open_terminals(&self, command: &str) -> anyhow::Result<Vec<Arc<Terminal>>> {
        let open = |(number, endpoint)| Ok((number, Terminal::open(endpoint)?));
        let opened = self
            .endpoints()
            .map(open)
            .collect::<anyhow::Result<Vec<_>>>()?;
        let announce = |(number, terminal): (u8, Terminal)| {
            say(format_args!(
                "{command}: terminal {number} is at {}",
                terminal.name()
            ));
            Arc::new(terminal)
        };
        Ok(opened.into_iter().map(announce).collect())
    }
}
