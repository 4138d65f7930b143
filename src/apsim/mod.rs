//! The `apsim` command.
mod bundled;
mod config;
mod live;
mod options;
mod replay;
mod root;

pub use options::Options;
pub(crate) use root::Root;

/// Does what the options ask, and returns the exit status.
pub fn run(options: Options) -> anyhow::Result<u8> {
    keep_freed_memory();
    if options.emulator.transcripts.transcript.is_empty() {
        live::run(options)
    } else {
        replay::run(&options)
    }
}

/// glibc gives memory back to the system once twice its largest freed block is spare. Freeing one
/// large, untouched block first saves `exec` from faulting in every address space anew, which
/// would be most of its cost.
fn keep_freed_memory() {
    std::hint::black_box(Vec::<u8>::with_capacity(4 << 20));
}
