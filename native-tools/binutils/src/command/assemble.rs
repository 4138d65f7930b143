use super::{Command, Invocation, dialect::Choices};
use crate::files::{self, Permissions};
use anyhow::Result;
use lexopt::prelude::*;
use oldiron_aout::{Dialect, Module};
use oldiron_as::{Format, Isa, Options, Source};
use std::path::PathBuf;

pub const AS: Command = Command {
    name: "pdp11-as",
    usage: "[options] [file ...]
Assembles the files, one after another; with none, or for --, standard input.
  -o FILE          the output (default: a.out)
  -u, -            make undefined symbols external
  -V               leave references to global text to the linker, for overlays
  --isa SET        instructions: v1, v4, bsd211 or extended (also -j)
  --sys LIST       names of system calls: none, v1 or v6
  --aout FORMAT    v1 (0405), v2 (0407) or v2+ (long names; also -n)
  --std ERA,...    all three at once: a universe, bsd, newbsd or extended",
    run,
};

fn run(parser: &mut lexopt::Parser, invocation: &mut Invocation) -> Result<()> {
    let (mut choices, mut output) = (Choices::default(), PathBuf::from("a.out"));
    let (mut undefined_are_external, mut overlaid) = (false, false);
    let mut inputs: Vec<Option<PathBuf>> = Vec::new();
    loop {
        if parser
            .try_raw_args()
            .is_some_and(|mut raw| raw.next_if(|next| next == "--").is_some())
        {
            inputs.push(None);
            continue;
        }
        match parser.next()? {
            None => break,
            Some(Short('o')) => output = parser.value()?.into(),
            Some(Short('u')) => undefined_are_external = true,
            Some(Value(dash)) if dash == "-" => undefined_are_external = true,
            Some(Short('7')) => undefined_are_external = false,
            Some(Short('V')) => overlaid = true,
            Some(Short('j')) => choices.isa = Some(Isa::Extended),
            Some(Short('n')) => choices.format = Some(Format::Standard(Dialect::LongNames)),
            Some(Long(option)) => choices.set(&String::from(option), parser)?,
            Some(Value(path)) => inputs.push(Some(path.into())),
            Some(other) => return Err(other.unexpected().into()),
        }
    }
    if inputs.is_empty() {
        inputs.push(None);
    }
    files::refuse_to_overwrite(&output, inputs.iter().flatten())?;
    let read = |input: &Option<PathBuf>| {
        let name = input
            .as_ref()
            .map_or("<stdin>".into(), |path| path.display().to_string());
        Ok((name, files::read_or_standard_input(input.as_deref())?))
    };
    let texts: Vec<(String, Vec<u8>)> = inputs.iter().map(read).collect::<Result<_>>()?;
    let sources: Vec<Source> = texts
        .iter()
        .map(|(name, text)| Source { name, text })
        .collect();
    let options = Options {
        undefined_are_external,
        overlaid,
        ..choices.options(invocation.universe())
    };
    match oldiron_as::assemble(&sources, &options) {
        Ok(bytes) => {
            let module = Module::read(&bytes, invocation.universe().dialect);
            let complete = module.is_ok_and(|module| !module.needs_linking());
            let permissions = if complete {
                Permissions::PROGRAM
            } else {
                Permissions::DATA
            };
            files::write_whole(&output, &bytes, permissions)
        }
        Err(diagnostics) => {
            invocation.status = 1;
            invocation.report(diagnostics);
            Ok(())
        }
    }
}
