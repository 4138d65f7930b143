//! The frame of a command: `--help`, `--version`, error messages and the exit status.

use crate::diagnostic::Diagnostics;
use anyhow::Result;
use lexopt::Parser;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

pub struct Command {
    pub name: &'static str,
    /// What `--help` prints after the name.
    pub usage: &'static str,
    pub run: fn(&mut Parser, &mut Console) -> Result<()>,
}

impl Command {
    pub fn main(&self) -> ExitCode {
        main(self.name, self.usage, |arguments, console| {
            (self.run)(&mut Parser::from_args(arguments), console)
        })
    }
}

/// Where a running command's output and complaints go.
pub struct Console {
    name: &'static str,
    pub out: Box<dyn Write>,
    /// A failure makes this 1, unless the command has set it.
    pub status: u8,
}

/// Marks its errors, so that they are not blamed on the file being listed.
struct StandardOutput(io::StdoutLock<'static>);

#[derive(Debug, thiserror::Error)]
#[error("standard output: {0}")]
struct OutputFailure(io::Error);

fn mark(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), OutputFailure(error))
}

fn output_failure(error: &anyhow::Error) -> Option<&OutputFailure> {
    (error.chain()).find_map(|cause| cause.downcast_ref::<io::Error>()?.get_ref()?.downcast_ref())
}

impl Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(mark)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(mark)
    }
}

impl Console {
    pub fn warn(&mut self, message: impl Display) {
        let name = self.name;
        self.report(format_args!("{name}: {message:#}"));
    }

    /// Complains without the command's name: editors look for a file's at the start of the line.
    pub fn report(&mut self, message: impl Display) {
        // With nowhere left to complain to, the exit status has to do.
        let _ = self.out.flush();
        let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
    }

    /// Reports a failure, and lets the command go on to its next operand.
    pub fn check(&mut self, result: Result<()>) {
        let Err(error) = result else { return };
        self.status = self.status.max(1);
        let closed = |error: &io::Error| error.kind() == ErrorKind::BrokenPipe;
        match error.downcast_ref::<lexopt::Error>() {
            Some(misuse) => self.warn(format!("{misuse}; see {} --help", self.name)),
            None if error.downcast_ref().is_some_and(closed) => {}
            None if let Some(failure) = output_failure(&error) => self.warn(failure),
            None if error.is::<Diagnostics>() => self.report(error),
            None => self.warn(error),
        }
    }
}

/// An error in the command line, whose message points to `--help`.
pub fn misuse(message: impl Into<String>) -> anyhow::Error {
    lexopt::Error::from(message.into()).into()
}

/// Calls `run` with the process's arguments, unless they ask for help or the version.
pub fn main(
    name: &'static str,
    usage: impl Display,
    run: impl FnOnce(Vec<OsString>, &mut Console) -> Result<()>,
) -> ExitCode {
    let out = Box::new(BufWriter::new(StandardOutput(io::stdout().lock())));
    let mut console = Console {
        name,
        out,
        status: 0,
    };
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let answer = arguments
        .iter()
        .find_map(|argument| match argument.to_str()? {
            "--help" => Some(format!("usage: {name} {usage}")),
            "--version" => Some(format!("{name} {}", env!("CARGO_PKG_VERSION"))),
            _ => None,
        });
    let result = match answer {
        Some(answer) => writeln!(console.out, "{answer}").map_err(Into::into),
        None => run(arguments, &mut console),
    };
    let has_output_failed = result.as_ref().err().and_then(output_failure).is_some();
    console.check(result);
    if !has_output_failed {
        let flushed = console.out.flush();
        console.check(flushed.map_err(Into::into));
    }
    ExitCode::from(console.status)
}
