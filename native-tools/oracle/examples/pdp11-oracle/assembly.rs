//! The assembler's inputs: hand-written sources, and the genuine compiler's output.

use crate::bench::{Bench, Job, Side, in_parallel};
use anyhow::Result;
use oldiron_universe::Tools;
use std::collections::BTreeMap;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// A compiled C source.
pub struct Compiled {
    pub source: PathBuf,
    pub object: Vec<u8>,
}

fn sample<'a>(bench: &Bench, files: &'a [PathBuf], suffix: &str) -> Vec<&'a PathBuf> {
    let sources = files
        .iter()
        .filter(|path| path.extension().is_some_and(|end| end == suffix));
    sources.step_by(bench.settings.sample.get()).collect()
}

fn job<'a>(flags: &str, sources: &[&'a [u8]]) -> Job<'a> {
    let inputs: Vec<_> = sources
        .iter()
        .enumerate()
        .map(|(n, &text)| (format!("{n}.s"), text))
        .collect();
    let names: Vec<&str> = inputs.iter().map(|(name, _)| name.as_str()).collect();
    let commands = vec![format!("as {flags} {}", names.join(" "))];
    Job {
        inputs,
        commands,
        product: Some("a.out"),
        ..Job::default()
    }
}

pub fn assemble(bench: &Bench, source: &[u8]) -> Result<Option<Vec<u8>>> {
    Ok(bench.run(&job("-", &[source]), Side::Ours)?.0.ok())
}

/// Each source alone, and each numbered series (`as11.s`, `as12.s`, ...) as one program.
pub fn check_written(bench: &Bench, files: &[PathBuf]) -> Result<()> {
    let sources = sample(bench, files, "s");
    let mut series: BTreeMap<String, Vec<&PathBuf>> = BTreeMap::new();
    for &source in &sources {
        let stem = bench.title(&source.with_extension(""));
        if let Some(stem) = stem.strip_suffix(|last: char| last.is_ascii_digit()) {
            series.entry(format!("{stem}?.s")).or_default().push(source);
        }
    }
    let alone = sources
        .iter()
        .map(|&source| ("written", bench.title(source), vec![source]));
    let series = series.into_iter().filter(|(_, parts)| parts.len() > 1);
    let cases: Vec<_> = alone
        .chain(series.map(|(title, parts)| ("series", title, parts)))
        .collect();
    let prelude = bench.settings.prelude.as_ref().map(fs::read).transpose()?;
    let flags = ["-", "", "- -V"];
    let flags = &flags[..if bench.since(Tools::Bsd29) { 3 } else { 2 }];
    in_parallel(&cases, |(row, title, parts)| {
        let texts: Vec<Vec<u8>> = parts
            .iter()
            .map(|part| read_written(bench, part))
            .collect::<Result<_>>()?;
        let texts: Vec<&[u8]> = prelude.iter().chain(&texts).map(Vec::as_slice).collect();
        for flags in flags {
            let _ = bench.compare(&format!("as {flags} ({row})"), title, &job(flags, &texts))?;
        }
        Ok(())
    })?;
    Ok(())
}

/// A source with preprocessor lines goes through the genuine preprocessor, as its makefile would have it.
fn read_written(bench: &Bench, path: &Path) -> Result<Vec<u8>> {
    let text = fs::read(path)?;
    let directives = text
        .split(|&byte| byte == b'\n')
        .any(|line| line.starts_with(b"#"));
    let Some(cpp) = bench.find("cpp").filter(|_| directives) else {
        return Ok(text);
    };
    let flags = bench
        .settings
        .cflags
        .split_whitespace()
        .filter(|flag| *flag != "-O");
    let command = format!("{cpp} -P {}", flags.collect::<Vec<_>>().join(" "));
    Ok(generate(bench, path, |source, _| {
        format!("{command} {source} >/out/product")
    })?
    .unwrap_or(text))
}

/// Compiles each C source; with `check`, the two assemblers are compared on the results.
pub fn compile(bench: &Bench, files: &[PathBuf], check: bool) -> Result<Vec<Compiled>> {
    let sources = sample(bench, files, "c");
    let cflags = &bench.settings.cflags;
    let compiled = in_parallel(&sources, |&source| {
        let command =
            |path: &str, stem: &str| format!("cc {cflags} -S {path}; cp {stem}.s /out/product");
        let Some(text) = generate(bench, source, command)? else {
            return Ok(None);
        };
        let object = if check {
            bench
                .compare("as - (compiled)", &bench.title(source), &job("-", &[&text]))?
                .ok()
        } else {
            assemble(bench, &text)?
        };
        Ok(Some(object.map(|object| Compiled {
            source: source.clone(),
            object,
        })))
    })?;
    println!(
        "cc {cflags} gave output for {} of {} C sources",
        compiled.iter().flatten().count(),
        sources.len()
    );
    Ok(compiled.into_iter().flatten().flatten().collect())
}

/// Runs a guest shell command that turns a source into `/out/product`, unless the cache has it.
/// `command` is given the source's guest path and its bare name.
fn generate(
    bench: &Bench,
    source: &Path,
    command: impl Fn(&str, &str) -> String,
) -> Result<Option<Vec<u8>>> {
    let settings = &bench.settings;
    let (out, mut apsim) = (tempfile::tempdir()?, bench.apsim());
    apsim
        .arg("--mount")
        .arg(format!("{}:/out", out.path().display()));
    // The early compilers look for headers in the working directory alone.
    let path = if source.starts_with(&settings.root) {
        apsim.current_dir(source.with_file_name(""));
        source.file_name().unwrap_or_default().display().to_string()
    } else {
        apsim
            .current_dir(&out)
            .arg("--mount")
            .arg(format!("{}:/in:ro", settings.directory.display()));
        format!("/in/{}", bench.title(source))
    };
    if !path
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"/._-+,".contains(&byte))
    {
        println!(
            "skipped, since the guest's shell would misread its name: {}",
            source.display()
        );
        return Ok(None);
    }
    let command = command(
        &path,
        &source.file_stem().unwrap_or_default().display().to_string(),
    );
    let mut key = DefaultHasher::new();
    (&settings.root, source, &command, fs::read(source)?).hash(&mut key);
    let cached = settings
        .cache
        .as_ref()
        .map(|cache| cache.join(format!("{:016x}.s", key.finish())));
    let product = match cached.as_ref().and_then(|cached| fs::read(cached).ok()) {
        Some(product) => product,
        None => {
            apsim.args(["/bin/sh", "-c", &command]).output()?;
            let product = fs::read(out.path().join("product")).unwrap_or_default();
            if let (Some(cache), Some(cached)) = (&settings.cache, &cached) {
                fs::create_dir_all(cache)?;
                fs::write(cached, &product)?;
            }
            product
        }
    };
    Ok(Some(product).filter(|product| !product.is_empty()))
}
