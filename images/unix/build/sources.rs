//! Finding the sources, and compiling them with any toolchain.
use anyhow::{Context, Result};
use oldiron_cc::{Input, Toolchain, in_parallel};
use std::{
    fs,
    path::{Path, PathBuf},
};
use walkdir::WalkDir;

/// In these, each C file is a command, and so is each directory.
const GROUPS: [&str; 6] = ["basic", "editors", "files", "login", "system", "text"];
/// Each of these is one command.
const LARGE_COMMANDS: [&str; 3] = ["bc", "make", "sh"];
/// What the commands share, headers included.
pub const LIBRARY: &str = "lib";

pub struct Command {
    pub name: String,
    pub sources: Vec<PathBuf>,
}

pub struct Object {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A linked command.
pub struct Program {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn inputs(objects: &[Object]) -> Vec<Input<'_>> {
    let inputs = objects
        .iter()
        .map(|Object { name, bytes }| Input { name, bytes });
    inputs.collect()
}

/// Every file under `path`, in order of name. Cargo is told to watch them.
pub fn files_under(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", path.as_ref().display());
    let mut files = Vec::new();
    for entry in WalkDir::new(path).sort_by_file_name() {
        let entry = entry?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.file_type().is_file() && !is_hidden {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The C and assembly language under `path`.
pub fn sources_under(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
    let mut files = files_under(path)?;
    files.retain(|file| file.extension().is_some_and(|end| end == "c" || end == "s"));
    Ok(files)
}

pub fn commands() -> Result<Vec<Command>> {
    let mut commands: Vec<Command> = Vec::new();
    let tops = GROUPS.map(|top| (top, 1)).into_iter();
    for (top, depth) in tops.chain(LARGE_COMMANDS.map(|top| (top, 0))) {
        for source in sources_under(top)? {
            let part = source.iter().nth(depth).map(Path::new);
            let name = part.and_then(Path::file_stem).unwrap_or_default();
            match commands.last_mut().filter(|last| *last.name == *name) {
                Some(command) => command.sources.push(source),
                None => commands.push(Command {
                    name: name.to_string_lossy().into(),
                    sources: vec![source],
                }),
            }
        }
    }
    Ok(commands)
}

pub fn compile(tools: &dyn Toolchain, sources: &[PathBuf]) -> Result<Vec<Object>> {
    let object = |source: &PathBuf| {
        let name = source
            .with_extension("o")
            .to_string_lossy()
            .replace('/', "-");
        let bytes = tools.object(source, &fs::read(source)?);
        let bytes = bytes.with_context(|| source.display().to_string())?;
        Ok(Object { name, bytes })
    };
    in_parallel(sources, object)?.into_iter().collect()
}

/// Compiles the commands, and has `link` make a program of each one's objects.
pub fn build(
    tools: &dyn Toolchain,
    commands: &[Command],
    link: impl Fn(&[Object]) -> Result<Vec<u8>> + Sync,
) -> Result<Vec<Program>> {
    let sources = commands.iter().flat_map(|command| command.sources.clone());
    let mut objects = compile(tools, &sources.collect::<Vec<_>>())?.into_iter();
    let jobs = commands.iter().map(|Command { name, sources }| {
        (name, Vec::from_iter(objects.by_ref().take(sources.len())))
    });
    let program = |(name, objects): &(&String, Vec<Object>)| {
        let bytes = link(objects).with_context(|| format!("cannot link {name}"))?;
        let name = name.to_string();
        Ok(Program { name, bytes })
    };
    let programs = in_parallel(&jobs.collect::<Vec<_>>(), program)?;
    programs.into_iter().collect()
}
