//! The command lines of `p32asm`, `p32ld` and `p32ar`.

use crate::{AssemblyOptions, Format, LinkOptions, Object, archive, assemble, link};
use anyhow::Result;
use lexopt::prelude::*;
use oldiron_toolkit::ar::{self, Archiver};
use oldiron_toolkit::archive::Archive;
use oldiron_toolkit::command::{Command, Console, misuse};
use oldiron_toolkit::files::{self, Permissions};
use std::num::ParseIntError;
use std::path::{Path, PathBuf};

pub const ASM: Command = Command {
    name: "p32asm",
    usage: "[-c] [-o OUT] [-l LISTING] SOURCE
Assembles SOURCE into a flat image based at 0.
  -c                  make an object for p32ld instead
  -o, --out FILE      the output (default: SOURCE with .bin, or with .o)
  -l, --listing FILE  write each line with its address and bytes",
    run: run_asm,
};

pub const LD: Command = Command {
    name: "p32ld",
    usage: "[options] file ...
Links the objects, with the members of the archives that they need.
  -o, --out FILE    the output (default: a.out)
  --format FORMAT   aout, a Unix executable (the default); or bin, a flat image
  --text ADDRESS    where text runs (default: 0x1000, or 0 for bin)
  --data ADDRESS    where data runs (default: after the text)
  -e, --entry NAME  where an a.out starts (default: _start)
  -s                leave out the symbol table
  -M, --map FILE    write a map of sections, objects and symbols",
    run: run_ld,
};

pub const AR: Command = Command {
    name: "p32ar",
    usage: ar::USAGE,
    run: |parser, console| {
        Archiver {
            parse: |bytes| Archive::parse::<Object>(bytes),
            build: archive,
        }
        .run(parser, console)
    },
};

fn run_asm(parser: &mut lexopt::Parser, _: &mut Console) -> Result<()> {
    let [mut source, mut output, mut listing]: [Option<PathBuf>; 3] = Default::default();
    let mut relocatable = false;
    while let Some(argument) = parser.next()? {
        match argument {
            Short('c') => relocatable = true,
            Short('o') | Long("out") => output = Some(parser.value()?.into()),
            Short('l') | Long("listing") => listing = Some(parser.value()?.into()),
            Value(path) if source.is_none() => source = Some(path.into()),
            other => return Err(other.unexpected().into()),
        }
    }
    let source = source.ok_or_else(|| misuse("no source file"))?;
    let output =
        output.unwrap_or_else(|| source.with_extension(if relocatable { "o" } else { "bin" }));
    let mut inputs = vec![source.clone()];
    let mut include = |path: &Path| {
        inputs.push(path.into());
        files::read(path)
    };
    let options = AssemblyOptions {
        relocatable,
        listing: listing.is_some(),
    };
    let assembly = assemble(
        &source.to_string_lossy(),
        &files::read(&source)?,
        options,
        &mut include,
    )?;
    let report = listing
        .as_deref()
        .map(|path| (path, assembly.listing.as_bytes()));
    files::write_products(
        &inputs,
        (&output, &assembly.bytes),
        Permissions::DATA,
        report,
    )
}

fn address(text: &str) -> Result<u32, ParseIntError> {
    let text = text.to_ascii_lowercase().replace('_', "");
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)))
        .unwrap_or((&text, 10));
    u32::from_str_radix(digits, radix)
}

fn run_ld(parser: &mut lexopt::Parser, _: &mut Console) -> Result<()> {
    let (mut options, mut paths) = (LinkOptions::default(), Vec::new());
    let (mut output, mut map_path) = (PathBuf::from("a.out"), None);
    while let Some(argument) = parser.next()? {
        match argument {
            Short('o') | Long("out") => output = parser.value()?.into(),
            Short('M') | Long("map") => map_path = Some(PathBuf::from(parser.value()?)),
            Short('e') | Long("entry") => options.entry = Some(parser.value()?.string()?),
            Short('s') => options.strip = true,
            Long("text") => options.text = Some(parser.value()?.parse_with(address)?),
            Long("data") => options.data = Some(parser.value()?.parse_with(address)?),
            Long("format") => {
                options.format = parser.value()?.parse_with(|name| match name {
                    "aout" => Ok(Format::Aout),
                    "bin" => Ok(Format::Bin),
                    _ => Err("the formats are aout and bin"),
                })?;
            }
            Value(path) => paths.push(PathBuf::from(path)),
            other => return Err(other.unexpected().into()),
        }
    }
    if paths.is_empty() {
        return Err(misuse("no input files"));
    }
    let permissions = match options.format {
        Format::Aout => Permissions::PROGRAM,
        Format::Bin => Permissions::DATA,
    };
    files::with_inputs(&paths, |inputs| {
        let linked = link(inputs, &options)?;
        let map = map_path.as_deref().map(|path| (path, linked.map()));
        let report = map.as_ref().map(|(path, map)| (*path, map.as_bytes()));
        files::write_products(&paths, (&output, &linked.bytes), permissions, report)
    })
}
