use oldiron::{options::say, p32emu};
use std::process::ExitCode;

fn main() -> ExitCode {
    let status = match p32emu::Options::from_words(std::env::args_os()) {
        Ok(options) => p32emu::run(options).unwrap_or_else(|error| {
            say(format_args!("p32emu: {error:#}"));
            p32emu::FAILURE_STATUS
        }),
        Err(error) => {
            error.print().ok();
            u8::from(error.use_stderr()) * p32emu::FAILURE_STATUS
        }
    };
    status.into()
}
