//! The `p32emu` command.
mod bell;
mod debug;
mod disks;
mod ending;
mod line;
mod live;
mod options;
mod probe;
mod prompts;
mod real_time;
mod replay;
mod session;
mod stream;
mod symbols;

pub use options::Options;

/// The status for everything but a HALT or a request to quit, as in the original.
pub const FAILURE_STATUS: u8 = 255;

/// Does what the options ask, and returns the exit status.
pub fn run(options: Options) -> anyhow::Result<u8> {
    if options.emulator.transcripts.transcript.is_empty() {
        live::run(&options)
    } else {
        replay::run(&options)
    }
}
