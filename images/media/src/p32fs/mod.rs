//! The `p32fs` command.

mod manifest;
mod options;
mod read;
mod write;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use crate::command::write::unchanged_on_error;
use crate::filesystem::p32w::FORMAT;
use crate::{Medium, Part, Report, Selection};
pub use options::{AFTER_HELP, Verb};

/// The date of new files: `P32FS_TIME`, or `SOURCE_DATE_EPOCH`, or the clock's.
pub fn now() -> Result<u32> {
    match std::env::var("P32FS_TIME") {
        Ok(text) if !text.is_empty() => {
            let seconds = text.parse().ok();
            seconds.with_context(|| format!("P32FS_TIME is `{text}`, not seconds since 1970"))
        }
        _ => Ok(crate::image::now()),
    }
}

/// The first P32W filesystem in a medium.
pub fn filesystem(medium: &Medium) -> Result<&Part> {
    match medium.parts.iter().find(|part| part.format == FORMAT.title) {
        Some(part) => Ok(part),
        None => bail!(
            "it holds a {}, which pdp11-fs reads",
            medium.parts[0].format
        ),
    }
}

fn reading<T>(image: &Path, read: impl FnOnce(&Part, &Report) -> Result<T>) -> Result<T> {
    let medium = Medium::open(image, &Selection::default())?;
    let part = filesystem(&medium).with_context(|| image.display().to_string())?;
    read(part, &medium.report)
}

fn obey(verb: &Verb, output: &mut impl Write, report: &mut Report) -> Result<()> {
    let image = verb.image();
    match verb {
        Verb::Mkfs(disk) => unchanged_on_error(image, write::make(disk, None)),
        Verb::Build { disk, manifest } => {
            unchanged_on_error(image, write::make(disk, Some(manifest)))?;
            read::fsck(image, output, report)
        }
        Verb::Look(look) => reading(image, |part, general| {
            report.clone_from(general);
            read::look(part, look, output, report)
        }),
        Verb::Change(change) => unchanged_on_error(image, write::change(image, change)),
        Verb::Fsck { repair: true, .. } => {
            unchanged_on_error(image, write::repair(image, output))?;
            read::fsck(image, output, report)
        }
        Verb::Fsck { .. } => read::fsck(image, output, report),
    }
}

/// Carries out a verb, and says on stderr what went wrong.
pub fn run(verb: &Verb) -> ExitCode {
    let (mut output, mut report) = (io::BufWriter::new(io::stdout().lock()), Report::default());
    let result = obey(verb, &mut output, &mut report);
    let flushed = output.flush();
    let result = result.and_then(|()| Ok(flushed?));
    match crate::command::conclude("p32fs", verb.image(), &report, result) {
        0 => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}
