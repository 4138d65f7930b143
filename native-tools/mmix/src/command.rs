//! The command lines of `mmixal`, `mmotype`, `mmix-ld` and `mmix-ar`.

use crate::mmo::{self, Detail};
use crate::object::Object;
use crate::{AssemblyOptions, LinkOptions, archive, assemble, link};
use anyhow::{Context, Result};
use lexopt::Parser;
use lexopt::prelude::*;
use oldiron_toolkit::ar::{self, Archiver};
use oldiron_toolkit::archive::Archive;
use oldiron_toolkit::command::{self, Command, Console, misuse};
use oldiron_toolkit::files::{self, Permissions};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

// The exit statuses of Knuth's programs.
const BAD_USAGE: u8 = 255;
const BAD_FILE: u8 = 254;
const DAMAGED: u8 = 253;
const NOT_AN_OBJECT: u8 = 251;

pub const MMIXAL: Command = Command {
    name: "mmixal",
    usage: "[-x] [-c] [-l LISTING] [-b WIDTH] [-o OUT] SOURCE
Assembles SOURCE. The exit status is the number of errors.
  -o FILE   the output (default: SOURCE with .mmo, or with .o)
  -l FILE   write each line with its address and bytes, then the symbols
  -x        reach any address from LDO, LDA and the like, by way of $255
  -b WIDTH  warn of instructions past this column (lines are never cut)
  -c        make an object for mmix-ld",
    run: run_mmixal,
};

pub const LD: Command = Command {
    name: "mmix-ld",
    usage: "[options] file ...
Links the objects, with the members of the archives that they need, into a .mmo file.
  -o FILE  the output (default: a.mmo)
  -l NAME  the archive libNAME.a, from a directory given by -L
  -L DIR   look for archives here
  -s       leave out the symbols and source lines
  -M FILE  write a map of objects, base registers and symbols",
    run: run_ld,
};

pub const AR: Command = Command {
    name: "mmix-ar",
    usage: ar::USAGE,
    run: |parser, console| {
        Archiver {
            parse: |bytes| Archive::parse::<Object>(bytes),
            build: archive,
        }
        .run(parser, console)
    },
};

/// Now, unless the build is meant to be reproducible.
fn time_stamp() -> u32 {
    let fixed = std::env::var("SOURCE_DATE_EPOCH")
        .ok()
        .and_then(|text| text.parse().ok());
    fixed.unwrap_or_else(|| files::seconds(SystemTime::now()))
}

fn default_output(source: &Path, relocatable: bool) -> PathBuf {
    if relocatable {
        return source.with_extension("o");
    }
    let mut name = source.as_os_str().to_owned().into_vec();
    match name.last_mut() {
        Some(last @ b's') => *last = b'o',
        _ => name.extend(b".mmo"),
    }
    std::ffi::OsString::from_vec(name).into()
}

fn run_mmixal(parser: &mut Parser, console: &mut Console) -> Result<()> {
    let [mut source, mut output, mut listing]: [Option<PathBuf>; 3] = Default::default();
    let mut options = AssemblyOptions {
        created: time_stamp(),
        ..AssemblyOptions::default()
    };
    console.status = BAD_USAGE;
    while let Some(argument) = parser.next()? {
        match argument {
            Short('x') => options.expand = true,
            Short('c') => options.relocatable = true,
            Short('b') => options.width = Some(parser.value()?.parse::<usize>()?.max(72)),
            Short('o') => output = Some(parser.value()?.into()),
            Short('l') => listing = Some(parser.value()?.into()),
            Value(path) if source.is_none() => source = Some(path.into()),
            other => return Err(other.unexpected().into()),
        }
    }
    let source = [source.ok_or_else(|| misuse("no source file"))?];
    let output = output.unwrap_or_else(|| default_output(&source[0], options.relocatable));
    options.listing = listing.is_some();
    console.status = BAD_FILE;
    let assembly = assemble(
        &source[0].to_string_lossy(),
        &files::read(&source[0])?,
        options,
    );
    if !assembly.warnings.0.is_empty() {
        console.report(&assembly.warnings);
    }
    let (errors, report) = (
        assembly.warnings.errors(),
        listing.as_deref().map(|path| (path, &assembly.listing[..])),
    );
    if errors == 0 {
        files::write_products(
            &source,
            (&output, &assembly.bytes),
            Permissions::DATA,
            report,
        )?;
    } else if let Some(report) = report {
        files::write_products(&source, report, Permissions::DATA, None)?;
    }
    console.status = errors as u8;
    Ok(())
}

/// Runs `mmotype`. `date` spells a time in the local zone.
pub fn mmotype(date: fn(u32) -> String) -> ExitCode {
    let usage = "[-s] [-v] FILE
Lists what a .mmo file loads, and its symbols.
  -s  list the symbols only
  -v  show every tetra of the file too";
    command::main("mmotype", usage, |arguments, console| {
        let (mut parser, mut path) = (Parser::from_args(arguments), None);
        let mut detail = Detail {
            contents: true,
            tetras: false,
            date,
        };
        console.status = BAD_USAGE;
        while let Some(argument) = parser.next()? {
            match argument {
                Short('s') => detail.contents = false,
                Short('l') => detail.contents = true,
                Short('v') => detail.tetras = true,
                Value(name) if path.is_none() => path = Some(PathBuf::from(name)),
                other => return Err(other.unexpected().into()),
            }
        }
        let path = path.ok_or_else(|| misuse("no .mmo file"))?;
        console.status = BAD_FILE;
        let bytes = files::read(&path)?;
        console.status = if bytes.starts_with(&[mmo::ESCAPE, mmo::PREAMBLE]) {
            DAMAGED
        } else {
            NOT_AN_OBJECT
        };
        mmo::describe(&bytes, detail, &mut console.out)
            .with_context(|| path.display().to_string())?;
        console.status = 0;
        Ok(())
    })
}

fn run_ld(parser: &mut Parser, _: &mut Console) -> Result<()> {
    let mut options = LinkOptions {
        created: time_stamp(),
        ..LinkOptions::default()
    };
    let (mut output, mut map) = (PathBuf::from("a.mmo"), None);
    let (mut operands, mut directories) = (Vec::new(), Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Short('o') => output = parser.value()?.into(),
            Short('M') => map = Some(PathBuf::from(parser.value()?)),
            Short('s') => options.strip = true,
            Short('L') => directories.push(PathBuf::from(parser.value()?)),
            Short('l') => {
                operands.push((format!("lib{}.a", parser.value()?.string()?).into(), true))
            }
            Value(path) => operands.push((PathBuf::from(path), false)),
            other => return Err(other.unexpected().into()),
        }
    }
    if operands.is_empty() {
        return Err(misuse("no input files"));
    }
    let locate = |(name, is_library): (PathBuf, bool)| {
        if !is_library {
            return Ok(name);
        }
        let found = directories
            .iter()
            .map(|directory| directory.join(&name))
            .find(|path| path.exists());
        found.with_context(|| format!("{} is in no directory given by -L", name.display()))
    };
    let paths = operands
        .into_iter()
        .map(locate)
        .collect::<Result<Vec<_>>>()?;
    options.map = map.is_some();
    let linked = files::with_inputs(&paths, |inputs| link(inputs, &options))?;
    let report = map.as_deref().map(|path| (path, linked.map.as_bytes()));
    files::write_products(&paths, (&output, &linked.bytes), Permissions::DATA, report)
}
