//! `pdp11-cc --vintage`: the root's own `cc`, run in the emulator on the host's files.
use crate::{apsim, command::say, emulator::Emulator, variables::Variables};
use anyhow::{Result, ensure};
use clap::Parser;
use oldiron_cc::{
    Definition,
    pdp11::command::Invocation,
    request::{Operand, Stage},
};
use oldiron_hostfs::Mount;
use std::{
    ffi::OsString,
    path::{Component, Path, PathBuf},
};

/// The host's directories that the guest must see besides the working one.
#[derive(Default)]
struct Mounts(Vec<Mount>);

impl Mounts {
    /// The guest's name for a directory. It is short, since the old passes have small buffers.
    fn directory(&mut self, path: &Path, is_written: bool) -> Result<PathBuf> {
        let is_below = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if path.components().all(is_below) || !path.is_dir() {
            return Ok(path.to_owned());
        }
        let (host, guest) = (path.canonicalize()?, format!("/mnt{}", self.0.len()));
        self.0.push(Mount {
            // The guest starts in a mount that holds the working directory, and writes objects there.
            read_only: !is_written && !std::env::current_dir()?.starts_with(&host),
            host,
            guest: guest.clone(),
        });
        Ok(guest.into())
    }

    fn file(&mut self, path: &Path, is_written: bool) -> Result<OsString> {
        let directory = self.directory(path.parent().unwrap_or(path), is_written)?;
        Ok(directory.join(path.file_name().unwrap_or_default()).into())
    }
}

fn joined(flag: &str, value: impl AsRef<Path>) -> OsString {
    [flag.as_ref(), value.as_ref().as_os_str()]
        .into_iter()
        .collect()
}

/// The genuine `cc`'s arguments for the same request.
fn arguments(invocation: &Invocation, mounts: &mut Mounts) -> Result<Vec<OsString>> {
    let request = &invocation.request;
    let switches = [
        (request.stage == Stage::Dependencies, "-M"),
        (request.stage == Stage::Preprocess && request.prints, "-E"),
        (request.omits_markers, "-P"),
        (request.stage == Stage::Compile, "-S"),
        (request.stage == Stage::Assemble, "-c"),
        (request.keeps_comments, "-C"),
        (request.optimises == Some(true), "-O"),
        (request.profiles, "-p"),
        (request.strips, "-s"),
    ];
    let given = switches
        .iter()
        .filter(|(is_given, _)| *is_given)
        .map(|(_, flag)| *flag);
    let mut words: Vec<OsString> = (given.chain(invocation.flags.iter().map(String::as_str)))
        .map(Into::into)
        .collect();
    words.extend(
        request
            .definitions
            .iter()
            .map(|definition| match definition {
                Definition::Define(text) => joined("-D", text),
                Definition::Undefine(name) => joined("-U", name),
            }),
    );
    for directory in &request.include_directories {
        words.push(joined("-I", mounts.directory(directory, false)?));
    }
    if let Some(output) = &request.output {
        ensure!(
            request.stage == Stage::Link,
            "the genuine cc takes -o only when it links"
        );
        words.extend(["-o".into(), mounts.file(output, true)?]);
    }
    for operand in &request.operands {
        words.push(match operand {
            Operand::File(path) => mounts.file(path, false)?,
            Operand::Mark(letter) => format!("-{letter}").into(),
            // Few of the old linkers have -L.
            Operand::Library(name) => {
                let file = format!("lib{name}.a");
                let mut paths =
                    (request.library_directories.iter()).map(|directory| directory.join(&file));
                match paths.find(|path| path.exists()) {
                    Some(path) => mounts.file(&path, false)?,
                    None => joined("-l", name),
                }
            }
        });
    }
    Ok(words)
}

pub fn run(invocation: &Invocation) -> Result<u8> {
    let mut mounts = Mounts::default();
    let mut options = apsim::Options::parse_from(["apsim", "cc"]);
    options.command.extend(arguments(invocation, &mut mounts)?);
    options.universe = invocation.universe.map(|universe| universe.name.into());
    options.root = invocation.root.clone();
    options.mount = mounts.0;
    // The root is left as it was, unless the results belong in it.
    let root = apsim::Root::choose(&options, &Variables::Host)?;
    options.scratch = !std::env::current_dir()?.starts_with(root.directory().canonicalize()?);
    if invocation.request.is_verbose {
        let words = options.command.join(" ".as_ref());
        say(format_args!("pdp11-cc: run {}", words.display()));
    }
    options.run()
}
