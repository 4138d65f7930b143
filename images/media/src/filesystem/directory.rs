//! The contents of directories.

use super::Number;
use crate::bytes::{is_zero, set_word, until_nul, word};

/// A 2.11BSD record never crosses a multiple of this.
const SECTION: usize = 512;
/// Its inode number, its length and its name's length.
const RECORD_HEADER: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectoryFormat {
    /// An inode number, then a name padded with NULs.
    Fixed {
        number: Number,
        name: usize,
    },
    Bsd211,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: Vec<u8>,
    pub inode: u32,
}

impl Entry {
    pub fn is_dot_or_dot_dot(&self) -> bool {
        self.name == b"." || self.name == b".."
    }
}

impl DirectoryFormat {
    pub const V7: Self = Self::Fixed {
        number: Number::Word,
        name: 14,
    };

    pub fn longest_name(self) -> usize {
        match self {
            Self::Fixed { name, .. } => name,
            Self::Bsd211 => 63,
        }
    }

    pub fn slot_width(self) -> Option<usize> {
        match self {
            Self::Fixed { number, name } => Some(number.width() + name),
            Self::Bsd211 => None,
        }
    }

    /// Adds the entries in whole blocks of a directory, and says whether all could be read.
    pub fn decode(self, data: &[u8], entries: &mut Vec<Entry>) -> bool {
        let mut add = |inode, name: &[u8]| {
            let name = until_nul(name).into();
            entries.extend((inode != 0).then_some(Entry { name, inode }));
        };
        if let Self::Fixed { number, name } = self {
            for record in data.chunks_exact(number.width() + name) {
                add(number.get(record), &record[number.width()..]);
            }
            return true;
        }
        let mut is_sound = true;
        for mut section in data.chunks(SECTION).filter(|section| !is_zero(section)) {
            while section.len() >= RECORD_HEADER {
                let [inode, length, name] = [0, 2, 4].map(|at| usize::from(word(section, at)));
                let name = if inode == 0 { 0 } else { name };
                let fits = (RECORD_HEADER + name + 1..=section.len()).contains(&length);
                if !fits || length % 4 != 0 || name > self.longest_name() {
                    is_sound = false;
                    break;
                }
                add(inode as u32, &section[RECORD_HEADER..][..name]);
                section = &section[length..];
            }
        }
        is_sound
    }

    /// A directory of at least `size` bytes: `lost+found` is kept roomy on purpose.
    pub fn encode<'a>(self, entries: impl Iterator<Item = &'a Entry>, size: usize) -> Vec<u8> {
        let mut data = Vec::new();
        if let Self::Fixed { number, name } = self {
            let width = number.width() + name;
            for entry in entries {
                let at = data.len();
                data.resize(at + width, 0);
                number.set(&mut data[at..], entry.inode);
                data[at + number.width()..][..entry.name.len()].copy_from_slice(&entry.name);
            }
            data.resize(data.len().max(size.next_multiple_of(width)), 0);
            return data;
        }
        // The last record of a section reaches to its end; `last` is where it starts.
        let (mut last, mut end) = (0, 0);
        for entry in entries {
            let length = (RECORD_HEADER + entry.name.len() + 1).next_multiple_of(4);
            if end + length > data.len() {
                end = data.len();
                data.resize(end + SECTION, 0);
            } else {
                set_word(&mut data, last + 2, (end - last) as u16);
            }
            let header = [entry.inode as usize, data.len() - end, entry.name.len()];
            for (index, value) in header.into_iter().enumerate() {
                set_word(&mut data, end + 2 * index, value as u16);
            }
            data[end + RECORD_HEADER..][..entry.name.len()].copy_from_slice(&entry.name);
            (last, end) = (end, end + length);
        }
        for at in (data.len()..size).step_by(SECTION) {
            data.resize(at + SECTION, 0);
            set_word(&mut data, at + 2, SECTION as u16);
        }
        data
    }
}
