//! Our own Unix, as the build script compiled it from the sources beside this file. `stock.txt`
//! says what goes where.

pub mod p32w;
pub mod pdp11;

use oldiron_media::{Device, Kind, Node, Status};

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

impl Entry<'_> {
    /// The file itself. A link has none of its own, and gives an empty one.
    fn node(&self) -> Node {
        let status = |kind, major, minor| Status {
            uid: self.uid,
            gid: self.gid,
            device: Device { major, minor },
            ..Status::new(kind, self.mode)
        };
        match self.content {
            Content::Directory => Node::empty(status(Kind::Directory, 0, 0)),
            Content::File(bytes) => Node::inline(status(Kind::Regular, 0, 0), bytes.into()),
            Content::Link(_) => Node::empty(status(Kind::Regular, 0, 0)),
            Content::Block(major, minor) => Node::empty(status(Kind::Block, major, minor)),
            Content::Character(major, minor) => Node::empty(status(Kind::Character, major, minor)),
        }
    }
}
