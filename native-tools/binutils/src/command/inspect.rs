use super::{Command, Invocation};
use crate::{nm, size};
use anyhow::Result;
use lexopt::prelude::*;
use oldiron_aout::{Archive, ArchiveFormat, Error};
use std::path::PathBuf;

pub const NM: Command = Command {
    name: "pdp11-nm",
    usage: "[-cgnopru] [file ...]
Lists the symbols of objects, programs and libraries (default: a.out).
  -g, -u, -c       only external symbols; only undefined ones; only those of C
  -n, -r, -p       sort by value; in reverse; not at all
  -o               start each line with the file's name",
    run: run_nm,
};

pub const SIZE: Command = Command {
    name: "pdp11-size",
    usage: "[file ...]
Prints the sizes of the segments of objects, programs and libraries' members (default: a.out).",
    run: run_size,
};

/// The files, after giving each flag to `flag`, which says whether it knows it.
pub(super) fn operands(
    parser: &mut lexopt::Parser,
    mut flag: impl FnMut(char) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    while let Some(argument) = parser.next()? {
        match argument {
            Short(letter) if flag(letter) => {}
            Value(path) => paths.push(path.into()),
            other => return Err(other.unexpected().into()),
        }
    }
    Ok(if paths.is_empty() {
        vec!["a.out".into()]
    } else {
        paths
    })
}

/// Runs `action` on the file, or else on each object in it and that member's name.
pub(super) fn for_each_object(
    file: &[u8],
    mut action: impl FnMut(Option<&str>, &[u8]) -> Result<()>,
) -> Result<()> {
    if ArchiveFormat::of(file).is_none() {
        return action(None, file);
    }
    for member in Archive::parse(file)?
        .members
        .iter()
        .filter(|member| !member.is_index() && member.bytes.len() > 1)
    {
        let name = String::from_utf8_lossy(&member.name);
        match action(Some(&name), &member.bytes) {
            Err(error) if !matches!(error.downcast_ref(), Some(Error::Foreign(_))) => {
                return Err(error.context(format!("member {name}")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn run_nm(parser: &mut lexopt::Parser, invocation: &mut Invocation) -> Result<()> {
    let (mut options, mut prefixed) = (nm::Options::default(), false);
    let paths = operands(parser, |letter| {
        let flag = match letter {
            'c' => &mut options.only_c,
            'g' => &mut options.only_external,
            'n' => &mut options.by_value,
            'o' => &mut prefixed,
            'p' => &mut options.unsorted,
            'r' => &mut options.reversed,
            'u' => &mut options.only_undefined,
            other => return other == 'a',
        };
        *flag = true;
        true
    })?;
    let (universe, several) = (invocation.universe(), paths.len() > 1);
    invocation.for_each_file(&paths, |invocation, path, file| {
        let path = path.display();
        if several && ArchiveFormat::of(file).is_some() {
            writeln!(invocation.out, "\n{path}:")?;
        }
        for_each_object(file, |member, object| {
            let symbols = nm::symbols(object, universe)?;
            let prefix = member.map_or(format!("{path}:"), |member| format!("{path}:{member}:"));
            if symbols.is_empty() {
                invocation.warn(format!("{prefix} no name list"));
                return Ok(());
            }
            if !prefixed && (several || member.is_some()) {
                writeln!(
                    invocation.out,
                    "\n{}:",
                    member.map_or(path.to_string(), String::from)
                )?;
            }
            let prefix = if prefixed { &prefix } else { "" };
            Ok(nm::list(
                symbols,
                prefix,
                &options,
                universe.tools,
                &mut invocation.out,
            )?)
        })
    });
    Ok(())
}

fn run_size(parser: &mut lexopt::Parser, invocation: &mut Invocation) -> Result<()> {
    let (paths, universe) = (operands(parser, |_| false)?, invocation.universe());
    let mut heading = size::heading(universe.tools);
    invocation.for_each_file(&paths, |invocation, path, file| {
        for_each_object(file, |member, object| {
            let name = path.display().to_string()
                + &member
                    .map(|member| format!("({member})"))
                    .unwrap_or_default();
            let line =
                size::describe(object, &name, paths.len() > 1 || member.is_some(), universe)?;
            Ok(write!(
                invocation.out,
                "{}{line}",
                std::mem::take(&mut heading)
            )?)
        })
    });
    Ok(())
}
