//! The frame of a command that clap reads: its answers, its complaints and its exit status.
use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

/// The usual status for a mistake on the command line, or a program that cannot be loaded.
pub const USAGE_STATUS: u8 = 2;
/// The status when `--limit` ends a run.
pub const LIMIT_STATUS: u8 = 125;
/// As after SIGPIPE.
pub const OUTPUT_CLOSED_STATUS: u8 = 141;

/// Says something on the host's stderr. If that is closed, the exit status must do.
pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// The status of a command whose whole job was to print.
pub fn after_printing(command: &str, failure: u8, printed: io::Result<()>) -> ExitCode {
    match printed.and_then(|()| io::stdout().flush()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => OUTPUT_CLOSED_STATUS.into(),
        Err(error) => {
            say(format_args!("{command}: standard output: {error}"));
            failure.into()
        }
    }
}

/// Calls `run`, unless the command line was wrong or asked for help or the version.
pub fn main<Options>(
    command: &str,
    failure: u8,
    options: Result<Options, clap::Error>,
    run: impl FnOnce(Options) -> ExitCode,
) -> ExitCode {
    match options {
        Ok(options) => run(options),
        Err(mistake) if mistake.use_stderr() => {
            mistake.print().ok();
            failure.into()
        }
        Err(answer) => after_printing(command, failure, answer.print()),
    }
}
