//! Command lines. Every command takes `--universe`, `--help` and `--version`.

mod ar;
mod assemble;
mod dialect;
mod disassemble;
mod inspect;
mod link;
mod ranlib;
mod rewrite;
mod xstr;

pub use ar::AR;
pub use assemble::AS;
pub use disassemble::DAS;
pub use inspect::{NM, SIZE};
pub use link::LD;
pub use ranlib::RANLIB;
pub use rewrite::{OBJCOPY, STRIP};
pub use xstr::XSTR;

use anyhow::{Context, Result};
use lexopt::Parser;
use oldiron_toolkit::command::{self, Console, misuse};
use oldiron_universe::{DEFAULT_NAME, Universe};
use std::ffi::OsString;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const UNIVERSE_VARIABLE: &str = "PDP11_UNIVERSE";

pub struct Command {
    pub name: &'static str,
    usage: &'static str,
    run: fn(&mut Parser, &mut Invocation) -> Result<()>,
}

/// What a running command has besides its own arguments.
struct Invocation<'a> {
    /// `None` if the user named none.
    chosen: Option<&'static Universe>,
    console: &'a mut Console,
}

impl Deref for Invocation<'_> {
    type Target = Console;

    fn deref(&self) -> &Console {
        self.console
    }
}

impl DerefMut for Invocation<'_> {
    fn deref_mut(&mut self) -> &mut Console {
        self.console
    }
}

impl Invocation<'_> {
    fn universe(&self) -> &'static Universe {
        self.chosen
            .unwrap_or_else(|| Universe::named(DEFAULT_NAME).expect("it is in the table"))
    }

    /// Runs `action` on the bytes of each file.
    fn for_each_file(
        &mut self,
        paths: &[PathBuf],
        mut action: impl FnMut(&mut Self, &Path, &[u8]) -> Result<()>,
    ) {
        for path in paths {
            let act = |bytes: Vec<u8>| {
                action(self, path, &bytes).with_context(|| path.display().to_string())
            };
            let result = crate::files::read(path).and_then(act);
            self.check(result);
        }
    }
}

impl Command {
    pub fn main(&self) -> ExitCode {
        let usage = format_args!(
            "{}\n  --universe NAME  the release to imitate (default: ${UNIVERSE_VARIABLE}, or {DEFAULT_NAME})",
            self.usage
        );
        command::main(self.name, usage, |arguments, console| {
            self.start(arguments, console)
        })
    }

    fn start(&self, arguments: Vec<OsString>, console: &mut Console) -> Result<()> {
        let mut universe = std::env::var_os(UNIVERSE_VARIABLE).filter(|name| !name.is_empty());
        let (mut arguments, mut rest) = (arguments.into_iter(), Vec::new());
        while let Some(argument) = arguments.next() {
            match argument.to_str().unwrap_or_default() {
                "--universe" => universe = Some(arguments.next().unwrap_or_default()),
                other => match other.strip_prefix("--universe=") {
                    Some(name) => universe = Some(name.into()),
                    None => rest.push(argument),
                },
            }
        }
        let chosen = universe
            .map(|name| Universe::named(&name.to_string_lossy()))
            .transpose()?;
        (self.run)(
            &mut Parser::from_args(rest),
            &mut Invocation { chosen, console },
        )
    }
}
