//! The layout of one directory in one era's format.
//!
//! As on a real disk, an entry keeps its offset for as long as it exists, a removed one leaves a
//! record with inode 0, and a new one fills such a hole. That is what lets `rm -r`, and `find`
//! with its closing and reopening, read on while entries go. The first layout is in name order.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use crate::DirFormat;
use crate::host::Entry;
use crate::node::Name;

/// No 2.11BSD record crosses a multiple of this.
const BLOCK: usize = 512;
/// 2.11BSD's `d_ino`, `d_reclen` and `d_namlen`.
const BSD_HEADER: usize = 6;

#[derive(Debug)]
struct Record {
    offset: usize,
    shown: Name,
    /// `None` in a hole.
    host: Option<Name>,
    entry: Entry,
}

#[derive(Debug)]
pub struct Listing {
    pub format: DirFormat,
    /// The host's change time for the directory when the two last agreed.
    pub agreed: Option<(i64, i64)>,
    /// Whether the guest has changed the directory since then.
    pub changed_by_guest: bool,
    records: Vec<Record>,
    end: usize,
    by_host_name: FxHashMap<Name, usize>,
    by_short_name: FxHashMap<Name, usize>,
    /// Room and index.
    holes: BTreeSet<(usize, usize)>,
    directories: usize,
}

/// Whether a name has the shape of those that stand for long ones.
pub fn may_be_short_name(name: &[u8], format: DirFormat) -> bool {
    name.len() == format.name_max() && name.contains(&b'~')
}

/// `a-very-long-name.c` becomes `a-very-l~k3x.c`. Merely cutting it would not do: `creat` of
/// `a-very-long-name.o`, cut to the same name, would overwrite the source.
fn short_name(long: &[u8], length: usize, attempt: usize) -> Name {
    // FNV-1a, spelled out because these names must not change from one release to the next.
    let bytes = long.iter().copied().chain((attempt as u32).to_le_bytes());
    let mut hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    let digits = (3 + attempt / 4).min(length - 2);
    let dot = long.iter().rposition(|&byte| byte == b'.');
    let extension = dot.map(|dot| &long[dot..]);
    let extension = extension.filter(|text| text.len() <= (length - digits - 2).min(5));
    let extension = extension.unwrap_or_default();
    let mut name = long[..length - extension.len() - digits - 1].to_vec();
    name.push(b'~');
    for _ in 0..digits {
        name.push(b"0123456789abcdefghijklmnopqrstuvwxyz"[(hash % 36) as usize]);
        hash /= 36;
    }
    name.extend(extension);
    name.into()
}

impl Listing {
    pub fn new(format: DirFormat) -> Self {
        let mut listing = Self {
            format,
            agreed: None,
            changed_by_guest: false,
            records: Vec::new(),
            end: 0,
            by_host_name: FxHashMap::default(),
            by_short_name: FxHashMap::default(),
            holes: BTreeSet::new(),
            directories: 0,
        };
        for dots in [".", ".."] {
            listing.add(dots.as_bytes().into(), Entry::unnumbered(true));
        }
        listing
    }

    pub fn size(&self) -> usize {
        match self.format {
            DirFormat::Bsd211 => self.end.next_multiple_of(BLOCK),
            _ => self.end,
        }
    }

    pub fn entries(&self) -> usize {
        self.by_host_name.len()
    }

    /// The directory's link count: `.`, `..` and each subdirectory.
    pub fn links(&self) -> usize {
        self.directories
    }

    pub fn long_name(&self, short: &[u8]) -> Option<Name> {
        self.records[*self.by_short_name.get(short)?].host.clone()
    }

    fn room_for(&self, name: &[u8]) -> usize {
        match self.format {
            DirFormat::Bsd211 => (BSD_HEADER + name.len() + 1).next_multiple_of(4),
            fixed => 2 + fixed.name_max(),
        }
    }

    fn unused_short_name(&self, long: &[u8]) -> Name {
        let mut attempt = 0;
        loop {
            let name = short_name(long, self.format.name_max(), attempt);
            if !self.by_host_name.contains_key(&name) && !self.by_short_name.contains_key(&name) {
                return name;
            }
            attempt += 1;
        }
    }

    pub fn add(&mut self, name: Name, entry: Entry) {
        if let Some(&index) = self.by_host_name.get(&name) {
            let was = std::mem::replace(&mut self.records[index].entry, entry);
            self.directories += usize::from(entry.is_directory);
            self.directories -= usize::from(was.is_directory);
            return;
        }
        let is_long = name.len() > self.format.name_max();
        let shown = match is_long {
            true => self.unused_short_name(&name),
            false => name.clone(),
        };
        let index = self.take_room(self.room_for(&shown));
        self.by_host_name.insert(name.clone(), index);
        if is_long {
            self.by_short_name.insert(shown.clone(), index);
        } else if let Some(long) = self.long_name(&name) {
            // A real name wins over a made-up one.
            let other = self.unused_short_name(&long);
            let other_index = self.by_host_name[&long];
            self.by_short_name.remove(&name);
            self.by_short_name.insert(other.clone(), other_index);
            self.records[other_index].shown = other;
        }
        self.directories += usize::from(entry.is_directory);
        let record = &mut self.records[index];
        (record.shown, record.host, record.entry) = (shown, Some(name), entry);
    }

    /// The index of a hole that is large enough, made at the end if there is none.
    fn take_room(&mut self, room: usize) -> usize {
        if let Some(&hole) = self.holes.range((room, 0)..).next() {
            self.holes.remove(&hole);
            return hole.1;
        }
        if self.format == DirFormat::Bsd211 && self.end % BLOCK + room > BLOCK {
            self.end = self.size();
        }
        self.records.push(Record {
            offset: self.end,
            shown: Name::default(),
            host: None,
            entry: Entry::unnumbered(false),
        });
        self.end += room;
        self.records.len() - 1
    }

    pub fn remove(&mut self, name: &[u8]) {
        let Some(index) = self.by_host_name.remove(name) else {
            return;
        };
        let next = self.records.get(index + 1);
        let next = next.map_or(self.end, |next| next.offset);
        let record = &mut self.records[index];
        record.host = None;
        self.by_short_name.remove(&record.shown);
        self.directories -= usize::from(record.entry.is_directory);
        self.holes.insert((next - record.offset, index));
    }

    /// Makes it list exactly these entries, moving none that it has already.
    pub fn reconcile(&mut self, entries: BTreeMap<Name, Entry>) {
        let listed = self.records[2..].iter().filter_map(|r| r.host.clone());
        let gone: Vec<_> = listed.filter(|name| !entries.contains_key(name)).collect();
        for name in gone {
            self.remove(&name);
        }
        for (name, entry) in entries {
            self.add(name, entry);
        }
    }

    /// Fills `buffer` from `offset` on. `inode_of` is given the host name of each entry in reach.
    pub fn read(
        &self,
        offset: usize,
        buffer: &mut [u8],
        mut inode_of: impl FnMut(&[u8], Entry) -> u16,
    ) -> usize {
        let end = self.size().min(offset.saturating_add(buffer.len()));
        if offset >= end {
            return 0;
        }
        let first = self.records.partition_point(|r| r.offset <= offset) - 1;
        let start = self.records[first].offset;
        let mut bytes = Vec::new();
        for (index, record) in self.records.iter().enumerate().skip(first) {
            if record.offset >= end {
                break;
            }
            let next = self.records.get(index + 1);
            let next = next.map_or(self.size(), |next| next.offset);
            let inode = (record.host.as_ref()).map_or(0, |name| inode_of(name, record.entry));
            bytes.extend(inode.to_le_bytes());
            if self.format == DirFormat::Bsd211 {
                bytes.extend(((next - record.offset) as u16).to_le_bytes());
                bytes.extend((record.shown.len() as u16).to_le_bytes());
            }
            bytes.extend(&*record.shown);
            bytes.resize(next - start, 0);
        }
        buffer[..end - offset].copy_from_slice(&bytes[offset - start..end - start]);
        end - offset
    }
}
