//! The root that `apsim` uses when there is no other.
use crate::{Content, Entry};
use oldiron_media::{Report, Tree};

/// That of its programs.
pub const UNIVERSE: &str = "bsd211";

/// Differs between any two builds whose files do.
pub const EDITION: &str = include_str!(concat!(env!("OUT_DIR"), "/pdp11.edition"));

/// Each directory precedes what is in it.
pub static FILES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/pdp11.rs"));

pub fn tree() -> Tree {
    let (mut tree, report) = (Tree::default(), &mut Report::default());
    for entry in FILES {
        let id = match entry.content {
            Content::Link(old) => tree.get(old.as_bytes()).expect("a link follows its file"),
            _ => tree.add(entry.node()),
        };
        tree.link(entry.path.as_bytes(), id, report);
    }
    tree
}
