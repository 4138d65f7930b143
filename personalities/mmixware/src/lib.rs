//! What Knuth's simple simulator puts around MMIX.
//!
//! `program` loads an object file and its arguments. `calls` serves the `TRAP`s, with the handles
//! of `streams` and the host files that `files` allows. A [`Session`] runs the program under the
//! `monitor`, which traces, profiles and takes commands.

mod calls;
mod files;
mod monitor;
mod program;
mod session;
mod streams;

pub use files::Reach;
pub use monitor::{Float, OPTION_HELP, Options, Summary};
pub use program::Program;
pub use session::{Ending, Session, Setup};
pub use streams::{Attention, Console, Stream};
