//! Finding a symbol's number by its name.

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The caller keeps the names. With eight bytes for each, and no name read in order to grow, the
/// table of a large program stays in the processor's cache.
#[derive(Default)]
pub struct NameIndex(HashTable<(Digest, u32)>);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Digest(u32);

impl Digest {
    fn of(name: &[u8]) -> Self {
        Self(FxBuildHasher.hash_one(name) as u32)
    }

    /// The table uses both ends of a hash.
    fn hash(self) -> u64 {
        u64::from(self.0).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

impl NameIndex {
    /// `is_it` says whether the symbol of a number has this name.
    pub fn find(&self, name: &[u8], is_it: impl Fn(u32) -> bool) -> Option<u32> {
        let wanted = Digest::of(name);
        let matches = |&(digest, number): &_| digest == wanted && is_it(number);
        self.0.find(wanted.hash(), matches).map(|found| found.1)
    }

    /// The name must be new.
    pub fn add(&mut self, name: &[u8], number: u32) {
        let digest = Digest::of(name);
        (self.0).insert_unique(digest.hash(), (digest, number), |entry| entry.0.hash());
    }
}
