//! What the assemblers, linkers and archivers of every machine share.

pub mod ar;
pub mod archive;
pub mod command;
pub mod diagnostic;
pub mod draft;
pub mod files;
pub mod names;
pub mod records;
pub mod select;
pub mod text;

/// A file's contents, and what to call it in messages.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}
