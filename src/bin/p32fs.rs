use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use oldiron::command::{self, say};
use oldiron_guest::p32w::{USUAL_MEBIBYTES, create_card};
use oldiron_media::p32fs::{AFTER_HELP, Verb, run};

/// Makes, reads, changes and checks the disk images of P32W Unix
#[derive(Parser)]
#[command(name = "p32fs", version, after_help = AFTER_HELP)]
enum Command {
    /// Make a boot card with the stock system, ready for p32emu -d
    New {
        image: PathBuf,
        /// Its size. The file takes only the room that is used
        #[arg(value_name = "MiB", default_value_t = USUAL_MEBIBYTES)]
        mebibytes: u32,
        /// Replace a file that exists
        #[arg(short, long)]
        force: bool,
    },
    #[command(flatten)]
    Verb(Verb),
}

fn main() -> ExitCode {
    command::main("p32fs", 1, Command::try_parse(), |command| match command {
        Command::New {
            image,
            mebibytes,
            force,
        } => match create_card(&image, mebibytes, force) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                say(format_args!("p32fs: {}: {error:#}", image.display()));
                ExitCode::FAILURE
            }
        },
        Command::Verb(verb) => run(&verb),
    })
}
