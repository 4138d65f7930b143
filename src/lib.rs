//! What the commands of oldiron are made of.
pub mod apsim;
pub mod mmix;
mod observe;
pub mod options;
pub mod p32emu;
pub mod paths;
mod replay;
mod scratch;
mod variables;
pub mod vintage_cc;
