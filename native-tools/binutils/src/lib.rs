//! The commands that make and inspect PDP-11 object files. Each `pdp11-*` binary is one `Command`.
//!
//! The modules outside `command` work on bytes in memory and touch no file.

pub mod command;
pub mod das;
pub mod nm;
pub mod size;
mod sort;
pub mod strip;
pub mod xstr;

pub use oldiron_toolkit::files;
