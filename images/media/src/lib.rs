//! Vintage disks, tapes and archives behind one interface.
//!
//! [`Medium::open`] unwraps compression and tape records, and recognises what is inside by its
//! contents. Every format becomes a [`Tree`], which [`host`] moves to and from a host directory.
//! [`Image`] changes the [`filesystem`] on a disk image, all or nothing.
//!
//! Damage is not an error. Readers salvage what they can, and say what they could not in a
//! [`Report`] or on the [`Node`] concerned.

mod archive;
pub mod bytes;
pub mod command;
mod compression;
pub mod filesystem;
pub mod host;
mod image;
pub mod listing;
mod medium;
mod node;
pub mod p32fs;
mod recognise;
mod report;
mod tape;
mod tree;

pub use image::{Image, copy as copy_image};
pub use medium::{Medium, Part, Selection};
pub use node::{Content, Node, NodeId, Status};
pub use oldiron_hostfs::{Device, Kind};
pub use report::{Report, counted, shown};
pub use tree::{Tree, joined};
