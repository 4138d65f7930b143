//! The linker's inputs: each compiled source that has a `main`, with what it needs from beside it.

use crate::assembly::{self, Compiled};
use crate::bench::{Bench, Job, Side, in_parallel};
use anyhow::{Context, Result};
use oldiron_aout::{Object, Symbol, SymbolKind};
use oldiron_universe::Tools;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

/// Each set of flags, and the first generation to have it.
const KINDS: [(&str, Tools); 10] = [
    ("", Tools::First),
    ("-s", Tools::First),
    ("-r", Tools::First),
    ("-x", Tools::First),
    ("-n", Tools::Fourth),
    ("-i -X", Tools::Sixth),
    ("-r -d -x", Tools::Sixth),
    ("-S -n", Tools::Seventh),
    ("-O -e _main -u _qsort", Tools::Seventh),
    ("-i -s", Tools::Seventh),
];

/// 2.9BSD keeps the routines that thunks call in a library that a root may lack.
const OVERLAY_HANDLERS: &str = "
    .globl ovhndlr1, ovhndlr2, ovhndlr3, __ovno
    ovhndlr1: 1; ovhndlr2: 2; ovhndlr3: 3; .data; __ovno: 0\n";
const OVERLAYS: usize = 3;

struct Unit<'a> {
    compiled: &'a Compiled,
    defines: HashSet<Vec<u8>>,
    needs: Vec<Vec<u8>>,
}

impl<'a> Unit<'a> {
    fn new(bench: &Bench, compiled: &'a Compiled) -> Result<Self> {
        let symbols = Object::recognise(&compiled.object, bench.universe.dialect)?.symbols()?;
        let externals = symbols.into_iter().filter(|symbol| symbol.external);
        let (needs, defines): (Vec<_>, Vec<_>) =
            externals.partition(|symbol| symbol.kind == SymbolKind::UNDEFINED);
        let name = |symbol: &Symbol| symbol.name.clone();
        Ok(Self {
            compiled,
            defines: defines.iter().map(name).collect(),
            needs: needs.iter().map(name).collect(),
        })
    }

    fn is_main(&self) -> bool {
        self.defines.contains(&b"_main"[..])
    }

    fn input(&self) -> (String, &'a [u8]) {
        let name = self.compiled.source.with_extension("o");
        (
            name.file_name().unwrap_or_default().display().to_string(),
            &self.compiled.object,
        )
    }
}

/// `main`, and the sources in its directory that it needs, directly or not.
fn program<'a, 'b>(main: &'b Unit<'a>, units: &'b [Unit<'a>]) -> Vec<&'b Unit<'a>> {
    let directory = main.compiled.source.parent();
    let beside = |unit: &&Unit| unit.compiled.source.parent() == directory && !unit.is_main();
    let mut others: Vec<&Unit> = units.iter().filter(beside).collect();
    let (mut program, mut next) = (vec![main], 0);
    while let Some(&unit) = program.get(next) {
        for name in &unit.needs {
            let defined = program.iter().any(|unit| unit.defines.contains(name));
            if let Some(position) = others
                .iter()
                .position(|other| !defined && other.defines.contains(name))
            {
                program.push(others.remove(position));
            }
        }
        next += 1;
    }
    program
}

fn job<'a>(bench: &Bench, inputs: Vec<(String, &'a [u8])>, arguments: &str) -> Job<'a> {
    // The originals write their output even if symbols are undefined.
    let our_arguments = ["-q", "--sysroot", &bench.settings.root.to_string_lossy()]
        .map(String::from)
        .into();
    Job {
        inputs,
        commands: vec![format!("ld {arguments}")],
        our_arguments,
        product: Some("a.out"),
    }
}

pub fn check(bench: &Bench, compiled: &[Compiled]) -> Result<()> {
    let units: Vec<Unit> = compiled
        .iter()
        .map(|compiled| Unit::new(bench, compiled))
        .collect::<Result<_>>()?;
    let start = bench.find("crt0.o").context("the root has no crt0.o")?;
    let start = fs::read(bench.settings.root.join(&start[1..]))?;
    let handlers = assembly::assemble(bench, OVERLAY_HANDLERS.as_bytes())?.unwrap_or_default();
    let libraries = &bench.settings.libraries;
    let mains: Vec<&Unit> = units.iter().filter(|unit| unit.is_main()).collect();
    in_parallel(&mains, |&main| {
        let title = bench.title(&main.compiled.source);
        let mut inputs: Vec<_> = program(main, &units).into_iter().map(Unit::input).collect();
        let names: Vec<String> = inputs.iter().map(|(name, _)| name.clone()).collect();
        inputs.extend([
            ("crt0.o".into(), &start[..]),
            ("handlers.o".into(), &handlers[..]),
        ]);
        let link = |row: &str, arguments: &str| {
            bench.compare(row, &title, &job(bench, inputs.clone(), arguments))
        };
        let operands = format!("crt0.o {} {libraries}", names.join(" "));

        let whole = |file: &[u8]| {
            Object::parse(file, bench.universe.dialect)
                .is_ok_and(|object| !object.header.has_relocation())
        };
        let trial = bench
            .run(&job(bench, inputs.clone(), &operands), Side::Ours)?
            .0;
        if !trial.is_ok_and(|file| whole(&file)) {
            return link(
                "ld (incomplete or too big)",
                &format!(
                    "{} {operands}",
                    if bench.since(Tools::Sixth) { "-i" } else { "" }
                ),
            )
            .map(drop);
        }
        for (flags, _) in KINDS.iter().filter(|kind| bench.since(kind.1)) {
            let _ = link(&format!("ld {flags}"), &format!("{flags} {operands}"))?;
        }
        if bench.since(Tools::Bsd29) {
            let overlays = names.chunks(names.len().div_ceil(OVERLAYS));
            let overlays: String = overlays
                .map(|overlay| format!("-Z {} ", overlay.join(" ")))
                .collect();
            let end = if bench.since(Tools::Bsd210) {
                "-Y"
            } else {
                "-L handlers.o"
            };
            for flags in ["-n", "-i -X"] {
                let _ = link(
                    &format!("ld {flags} -Z"),
                    &format!("{flags} crt0.o {overlays} {end} {libraries}"),
                )?;
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// One link, of files that are already built.
pub fn check_one(bench: &Bench, files: &[PathBuf], arguments: &str) -> Result<()> {
    let named = |path: &&PathBuf| {
        arguments
            .split_whitespace()
            .any(|word| word == bench.title(path))
    };
    let read = |path: &PathBuf| Ok((bench.title(path), fs::read(path)?));
    let files: Vec<(String, Vec<u8>)> = files
        .iter()
        .filter(named)
        .map(read)
        .collect::<Result<_>>()?;
    let inputs = files
        .iter()
        .map(|(name, bytes)| (name.clone(), &bytes[..]))
        .collect();
    if let Ok(output) = bench.compare("ld", "the link", &job(bench, inputs, arguments))? {
        println!("the genuine output has {} bytes", output.len());
    }
    Ok(())
}
