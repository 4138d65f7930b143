//! Running a guest from a Rust program.
mod mmix;
mod p32w;
mod pdp11;
#[cfg(test)]
mod tests;

pub use {mmix::Mmix, p32w::P32w, pdp11::Pdp11};

use oldiron_hostfs::NewFile;
use oldiron_pdp11::Tier;
use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek, Write},
};

/// A program for the machine `M`, with what it is given. It may be run any number of times, and
/// each run starts afresh.
#[derive(Clone, Debug)]
#[must_use = "a guest does nothing until it is run"]
pub struct Guest<M> {
    machine: M,
    stdin: Vec<u8>,
    files: Vec<NewFile>,
    limit: Option<u64>,
    engine: Tier,
}

impl<M> Guest<M> {
    fn on(machine: M) -> Self {
        Self {
            machine,
            stdin: Vec::new(),
            files: Vec::new(),
            limit: None,
            engine: Tier::default(),
        }
    }

    /// Sets its standard input, which is otherwise empty.
    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.stdin = bytes.into();
        self
    }

    /// Gives it a file, which it may also execute. A relative path starts where the guest does.
    pub fn file(mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        self.files.push(NewFile {
            path: path.into(),
            mode: 0o755,
            contents: contents.into(),
        });
        self
    }

    /// Stops it after so many instructions, with [`Ending::LimitReached`].
    pub fn limit(mut self, instructions: u64) -> Self {
        self.limit = Some(instructions);
        self
    }

    /// Chooses how its code is run. The output and the counts are the same in each tier.
    pub fn engine(mut self, tier: Tier) -> Self {
        self.engine = tier;
        self
    }
}

/// What a run came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub instructions: u64,
    /// An 11/70's cycles, a P32W's microcycles, or MMIX's oops.
    pub cycles: u64,
}

impl Output {
    /// The standard output, with U+FFFD for what is not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// With this status.
    Exited(u8),
    LimitReached,
    /// It waited for something that could never come.
    Stuck,
    /// A signal or an exception ended it. The text says which.
    Fault(String),
}

/// A file with no name, ready to be read.
fn file_of(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
