//! The `.mmo` format: a stream of tetras to load, with escapes to the loader among them.

mod describe;
mod reader;
mod trie;
mod writer;

pub use describe::{Detail, describe};
pub use reader::{Equivalent, Error, Item, Line, Reader, Symbol};
pub(crate) use trie::Trie;
pub(crate) use writer::Writer;

/// The first byte of a loader instruction. The second is one of the constants that follow.
pub const ESCAPE: u8 = 0x98;
pub const QUOTE: u8 = 0;
pub const LOCATION: u8 = 1;
pub const SKIP: u8 = 2;
pub const FIX_OCTA: u8 = 3;
pub const FIX_RELATIVE: u8 = 4;
pub const FIX_EXTENDED: u8 = 5;
pub const FILE: u8 = 6;
pub const LINE: u8 = 7;
pub const SPECIAL: u8 = 8;
pub const PREAMBLE: u8 = 9;
pub const POSTAMBLE: u8 = 10;
pub const SYMBOLS: u8 = 11;
pub const END: u8 = 12;

pub const VERSION: u8 = 1;

// The control byte of a node in the symbol trie.
const WIDE: u8 = 0x80;
const LEFT: u8 = 0x40;
const MIDDLE: u8 = 0x20;
const RIGHT: u8 = 0x10;
const KIND: u8 = 0x0f;
