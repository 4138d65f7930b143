#![doc = include_str!("../docs/embedding.md")]
mod embed;

pub use embed::{Ending, Guest, Mmix, Output, P32w, Pdp11};
pub use oldiron_pdp11::Tier;

// What the commands are made of. It is public only for them.
#[doc(hidden)]
pub mod apsim;
#[doc(hidden)]
pub mod command;
#[doc(hidden)]
pub mod emulator;
#[doc(hidden)]
pub mod mmix;
#[doc(hidden)]
pub mod p32emu;
#[doc(hidden)]
pub mod paths;
#[doc(hidden)]
pub mod vintage_cc;

mod address_space;
mod files;
mod manual;
mod observe;
mod options;
mod replay;
mod scratch;
mod statistics;
mod variables;
