use std::process::ExitCode;

use clap::Parser;
use oldiron_media::p32fs::{AFTER_HELP, Verb, run};

/// Makes, reads, changes and checks the disk images of P32W Unix
#[derive(Parser)]
#[command(name = "p32fs", version, after_help = AFTER_HELP)]
enum Command {
    #[command(flatten)]
    Verb(Verb),
}

fn main() -> ExitCode {
    match Command::try_parse() {
        Ok(Command::Verb(verb)) => run(&verb),
        Err(message) => {
            message.print().ok();
            u8::from(message.use_stderr()).into()
        }
    }
}
