//! Our own Unix, as the build script compiled it from the sources beside this file. `stock.txt`
//! says what goes where.

pub mod p32w;

/// One file of a stock system.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// From the root, with its slash.
    pub path: &'a str,
    pub mode: u16,
    pub uid: u16,
    pub gid: u16,
    pub content: Content<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Content<'a> {
    Directory,
    File(&'a [u8]),
    /// A further name for an earlier entry, whose mode and owner it has.
    Link(&'a str),
    /// A device's major and minor numbers.
    Block(u8, u8),
    Character(u8, u8),
}
