//! The `pdp11-fs` command.

pub(crate) mod options;
pub(crate) mod read;
pub(crate) mod write;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::{Medium, Report, Selection};
pub use options::Options;
use options::Verb;

/// The command did what it could, and has listed what it could not.
const INCOMPLETE: u8 = 1;
/// The command did nothing.
const FAILED: u8 = 2;

fn run(verb: &Verb, selection: &Selection, report: &mut Report) -> Result<()> {
    let output = &mut io::BufWriter::new(io::stdout().lock());
    let mut open = || -> Result<Medium> {
        let medium = Medium::open(verb.medium(), selection)?;
        report.clone_from(&medium.report);
        Ok(medium)
    };
    let changed = |result| write::unchanged_on_error(verb.medium(), result);
    match verb {
        Verb::Info(_) => read::info(&open()?, output)?,
        Verb::Ls(options) => read::ls(&open()?.tree(), options, output, report)?,
        Verb::Cat(options) => read::cat(&open()?.tree(), options, output, report)?,
        Verb::Get(options) => read::get(&open()?.tree(), options, report)?,
        Verb::Extract(options) => read::extract(&open()?, options, report)?,
        Verb::Fsck(options) => write::fsck(options, selection, output, report)?,
        Verb::Put(options) => changed(write::put(options, selection))?,
        Verb::Rm(options) => changed(write::rm(options, selection))?,
        Verb::Mkdir(options) => changed(write::mkdir(options, selection))?,
        Verb::Mkfs(options) => changed(write::mkfs(options, selection))?,
    }
    Ok(output.flush()?)
}

/// Says on stderr what went wrong, and gives the exit status.
pub(crate) fn conclude(command: &str, medium: &Path, report: &Report, result: Result<()>) -> u8 {
    let mut errors = io::BufWriter::new(io::stderr().lock());
    for line in report.lines() {
        writeln!(errors, "{command}: {}: {line}", medium.display()).ok();
    }
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            writeln!(errors, "{command}: {error:#}").ok();
            FAILED
        }
        _ if report.problems.is_empty() => 0,
        _ => INCOMPLETE,
    }
}

pub fn main(options: Options) -> ExitCode {
    let Options { verb, part, offset } = options;
    let mut report = Report::default();
    let result = run(&verb, &Selection { part, offset }, &mut report);
    conclude("pdp11-fs", verb.medium(), &report, result).into()
}
