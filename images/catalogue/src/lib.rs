//! Genuine systems as roots for `apsim`: installed from the catalogue or from the user's own media,
//! or unpacked on the fly from one medium.

mod assemble;
mod bundled;
pub mod command;
mod download;
mod finish;
mod manifest;
mod offer;
mod seal;
mod store;
pub mod table;
mod unpacked;

use std::io::Write;
use std::path::PathBuf;

pub use bundled::keep_current;
pub use offer::offer_to_install;
pub use unpacked::Unpacked;

/// Where our files are kept.
#[derive(Clone, Debug)]
pub struct Places {
    pub data: PathBuf,
    /// Safe to delete.
    pub cache: PathBuf,
}

/// A closed stderr is no reason to stop.
fn say(text: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}
