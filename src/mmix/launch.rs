//! The start and the end of a run, live or replayed.
use super::{BAD_OBJECT_STATUS, Failure, MISSING_STATUS, Options, PANIC_STATUS};
use crate::{
    command::{LIMIT_STATUS, OUTPUT_CLOSED_STATUS},
    files::read_start,
    paths::translation_cache,
};
use oldiron_hostfs::{self as hostfs, FileSystem, NewFile};
use oldiron_mmix::{Config, SCATTERED_BYTES};
use oldiron_mmix_tools::{AssemblyOptions, assemble};
use oldiron_mmixware::{Console, Ending, Program, Reach, Session, Setup, Stream};
use std::{
    io,
    path::{Path, PathBuf},
};

const LARGEST_FILE: u64 = 1 << 30;

/// Finds the file that a name stands for in one of the directories.
fn find(name: &Path, directories: &[&Path]) -> Result<(PathBuf, Vec<u8>), Failure> {
    let names = [name.into(), name.with_added_extension("mmo")];
    let places = directories
        .iter()
        .flat_map(|directory| names.iter().map(|name| (name, directory.join(name))));
    let Some((name, path)) = places
        .into_iter()
        .find(|(_, path)| path.exists() && !path.is_dir())
    else {
        let [name, object] = names.each_ref().map(|name| name.display());
        let source = names[0].with_added_extension("mms");
        let hint = match directories
            .iter()
            .any(|directory| directory.join(&source).exists())
        {
            true => format!(
                "; to assemble and run the source, name {}",
                source.display()
            ),
            false => String::new(),
        };
        return Err(Failure::new(
            MISSING_STATUS,
            format_args!("there is no file {name} or {object}{hint}"),
        ));
    };
    let cause = match read_start(&path, LARGEST_FILE + 1) {
        Ok(bytes) if bytes.len() as u64 <= LARGEST_FILE => return Ok((name.clone(), bytes)),
        Ok(_) => format!("it is over {} GiB", LARGEST_FILE >> 30),
        Err(error) => error.to_string(),
    };
    Err(Failure::new(
        MISSING_STATUS,
        format_args!("cannot read {}: {cause}", name.display()),
    ))
}

fn load(
    options: &Options,
    directories: &[&Path],
    console: &mut dyn Console,
) -> Result<Program, Failure> {
    let (name, mut bytes) = find(options.command[0].as_ref(), directories)?;
    if name
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("mms"))
    {
        // No source can be newer than this object.
        let how = AssemblyOptions {
            expand: options.expands,
            created: u32::MAX,
            ..AssemblyOptions::default()
        };
        let assembly = assemble(&name.to_string_lossy(), &bytes, how);
        let message = assembly.warnings.to_string().trim_end().to_owned();
        if assembly.warnings.errors() != 0 {
            return Err(Failure {
                status: BAD_OBJECT_STATUS,
                message,
            });
        } else if !message.is_empty() {
            console
                .write(Stream::Error, format!("{message}\n").as_bytes())
                .ok();
        }
        bytes = assembly.bytes;
    }
    Program::new(bytes).map_err(|error| {
        Failure::new(
            BAD_OBJECT_STATUS,
            format_args!("cannot load {}: {error}", name.display()),
        )
    })
}

/// Writes files in a directory, for a program that is to reach nothing else.
pub fn furnish(directory: &Path, files: Vec<NewFile>) -> anyhow::Result<Reach> {
    FileSystem::new(hostfs::Config {
        files,
        ..hostfs::Config::new(directory)
    })?;
    Ok(Reach {
        directory: directory.canonicalize()?,
        ..Reach::default()
    })
}

/// The program is looked for in the working directory, and then in `elsewhere`.
pub fn start(
    options: &Options,
    reach: Reach,
    elsewhere: Option<&Path>,
    mut console: Box<dyn Console>,
) -> Result<Session, Failure> {
    let directories = Vec::from_iter([&*reach.directory].into_iter().chain(elsewhere));
    let program = load(options, &directories, &mut *console)?;
    if let Some(mount) = reach.mounts.iter().find(|mount| !mount.host.is_dir()) {
        return Err(anyhow::anyhow!(
            "cannot mount {}: it is not a directory",
            mount.host.display()
        )
        .into());
    }
    crate::address_space::ensure_room(oldiron_mmix::Cpu::HOST_BYTES)?;
    let setup = Setup {
        cpu: Config {
            tier: options.emulator.engine,
            cache: translation_cache(),
            ring: options.knuth.ring,
        },
        program,
        arguments: options
            .command
            .iter()
            .map(|word| word.as_encoded_bytes().into())
            .collect(),
        options: options.knuth.clone(),
        reach,
        limit: options.emulator.limit,
    };
    Session::new(setup, console).map_err(|error| {
        let name = String::from_utf8_lossy(options.knuth.input.as_deref().unwrap_or_default());
        Failure::new(MISSING_STATUS, format_args!("cannot read {name}: {error}"))
    })
}

/// The exit status of a run that has finished.
pub fn conclusion(session: &Session, ending: Ending) -> Result<u8, Failure> {
    let summary = session.summary();
    let own_status = session.cpu().register(255) as u8;
    let (status, cause) = match (ending, session.write_failure()) {
        (_, Some((_, error))) if error.kind() == io::ErrorKind::BrokenPipe => {
            return Ok(OUTPUT_CLOSED_STATUS);
        }
        (_, Some((name, error))) => (PANIC_STATUS, format!("cannot write {name}: {error}")),
        (Ending::Limit, _) => {
            let (count, location) = (summary.counts.instructions, summary.location);
            (
                LIMIT_STATUS,
                format!("stopped by --limit after {count} instructions, at #{location:x}"),
            )
        }
        (Ending::OutOfMemory, _) => {
            let (most, location) = (SCATTERED_BYTES >> 20, summary.location);
            let cause = format!(
                "out of memory before #{location:x}: the program has written to over {most} MiB \
                 of pages that lie far from the start of a segment"
            );
            (PANIC_STATUS, cause)
        }
        // The start-up instruction lies just before `Main`, and is refused outside the text segment.
        (Ending::Refused(_), _)
            if summary.counts.instructions == 0 && summary.location >= 1 << 61 =>
        {
            let cause =
                "a program cannot start at address 0 or among the data; put LOC #100 before Main";
            (own_status, cause.into())
        }
        _ => return Ok(own_status),
    };
    Err(Failure::new(status, cause))
}
