//! Runs a genuine tool and ours on every input in a directory, and counts the outcomes.

mod assembly;
mod bench;
mod difference;
mod inspection;
mod linking;
mod tally;

use anyhow::{Context, Result};
use bench::Bench;
use clap::{Parser, ValueEnum};
use oldiron_universe::Universe;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Check {
    /// Assembly sources, and what the genuine compiler makes of C sources
    As,
    /// The C programs, in each kind of output
    Ld,
    /// ar and ranlib, on libraries
    Ar,
    /// nm, size and strip, on objects, programs and libraries
    Inspect,
    /// das -a and then as, on objects and libraries' members
    Das,
}

/// Runs a genuine tool and ours on every input in a directory, and counts the outcomes
#[derive(Parser)]
struct Settings {
    /// The genuine system, which is never changed
    root: PathBuf,
    /// Where the inputs are, inside the root or not
    directory: PathBuf,
    /// What to compare [default: everything]
    #[arg(long, value_delimiter = ',')]
    check: Vec<Check>,
    /// Instead, compare one link of the objects in the directory, with these arguments
    #[arg(long, allow_hyphen_values = true, value_name = "ARGUMENTS")]
    link: Option<String>,
    /// The root's release [default: recognised from its files]
    #[arg(short, long)]
    universe: Option<&'static Universe>,
    /// For the genuine compiler and preprocessor
    #[arg(long, allow_hyphen_values = true, default_value = "-O")]
    cflags: String,
    /// For linking C programs
    #[arg(long, allow_hyphen_values = true, default_value = "-lc")]
    libraries: String,
    /// Assemble this file ahead of each hand-written source, as V7's /usr/include/sys.s must be
    #[arg(long, value_name = "FILE")]
    prelude: Option<PathBuf>,
    /// Take only every Nth source
    #[arg(long, value_name = "N", default_value = "1")]
    sample: std::num::NonZeroUsize,
    /// Keep the genuine compiler's output here, for later runs
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Where apsim and the pdp11-* commands are [default: above this program's directory]
    #[arg(long, value_name = "DIR")]
    bin: Option<PathBuf>,
    /// Keep the inputs and outputs of each disagreement here
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Name what both tools refused, too
    #[arg(short, long)]
    verbose: bool,
}

fn main() -> Result<ExitCode> {
    let bench = Bench::new(Settings::parse())?;
    let settings = &bench.settings;
    let wanted = |check| {
        settings.link.is_none() && (settings.check.is_empty() || settings.check.contains(&check))
    };
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&settings.directory).sort_by_file_name() {
        let entry = entry.context("cannot list the inputs")?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    if let Some(arguments) = &settings.link {
        linking::check_one(&bench, &files, arguments)?;
    }
    if wanted(Check::As) {
        assembly::check_written(&bench, &files)?;
    }
    if wanted(Check::As) || wanted(Check::Ld) {
        let objects = assembly::compile(&bench, &files, wanted(Check::As))?;
        if wanted(Check::Ld) {
            linking::check(&bench, &objects)?;
        }
    }
    let on_binaries = [
        (
            Check::Ar,
            inspection::rebuild as fn(&Bench, &str, &[u8]) -> Result<()>,
        ),
        (Check::Inspect, inspection::inspect),
        (Check::Das, inspection::reassemble),
    ];
    for (_, check) in on_binaries.into_iter().filter(|row| wanted(row.0)) {
        bench::in_parallel(&files, |path| {
            check(&bench, &bench.title(path), &std::fs::read(path)?)
        })?;
    }
    Ok(ExitCode::from(u8::from(!bench.tally.summarise())))
}
