//! The 32-bit words that decoded code relies on, for a machine whose code lies in writable memory.
//!
//! A word is *fixed* when a block is first decoded from it, and keeps that value for good. When
//! memory comes to differ, the CPU moves to a successor in which the word is a *variable*, which is
//! never fixed and so is fetched each time that it runs.

use crate::Flow;
use crate::paged::{PAGE_LENGTH, Paged};
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

const WORD_SHIFT: u32 = 2;
const FIXED: u64 = 1 << 32;
const VARIABLE: u64 = 1 << 33;

pub struct Claims {
    addresses: Range<u64>,
    pages: Paged<Page>,
}

struct Page {
    words: [AtomicU64; PAGE_LENGTH],
    fixed_count: AtomicU32,
}

impl Default for Page {
    fn default() -> Self {
        Page {
            words: bytemuck::Zeroable::zeroed(),
            fixed_count: AtomicU32::new(0),
        }
    }
}

fn fixed_value(claim: &AtomicU64) -> Option<u32> {
    let claim = claim.load(Acquire);
    (claim & FIXED != 0).then_some(claim as u32)
}

impl Claims {
    /// `addresses` starts on a multiple of 4,096, which is the size of a page here.
    pub fn new(addresses: Range<u64>) -> Claims {
        let pages = Paged::new(addresses.clone(), WORD_SHIFT);
        Claims { addresses, pages }
    }

    /// Claims with no word fixed, and with these variables as well as the present ones.
    pub fn successor(&self, variables: impl IntoIterator<Item = u64>) -> Claims {
        let successor = Claims::new(self.addresses());
        let present = (self.pages.entries(WORD_SHIFT))
            .filter(|(_, page, place)| page.words[*place].load(Relaxed) == VARIABLE)
            .map(|(address, ..)| address);
        for address in present.chain(variables) {
            if let Some((page, place)) = successor.pages.get_or_make(address, WORD_SHIFT) {
                page.words[place].store(VARIABLE, Relaxed);
            }
        }
        successor
    }

    pub fn addresses(&self) -> Range<u64> {
        self.addresses.clone()
    }

    /// Fixes the word at `address`. False if it is a variable or out of range.
    pub fn fix(&self, address: u64, word: u32) -> bool {
        let Some((page, place)) = self.pages.get_or_make(address, WORD_SHIFT) else {
            return false;
        };
        let claim = &page.words[place];
        if claim.load(Relaxed) == 0 {
            claim.store(FIXED | u64::from(word), Release);
            page.fixed_count.fetch_add(1, Relaxed);
        }
        fixed_value(claim).is_some()
    }

    #[inline]
    pub fn fixed(&self, address: u64) -> Option<u32> {
        let (page, place) = self.pages.get(address, WORD_SHIFT)?;
        fixed_value(&page.words[place])
    }

    /// What a translator answers when it has no instruction for `address`.
    pub fn refusal<'g>(&self, address: u64) -> Flow<'g> {
        match self.claim(address) {
            0 => Flow::Unknown,
            _ => Flow::Decline,
        }
    }

    /// How many words of the page at `start` are fixed. It only grows.
    pub fn count_in_page(&self, start: u64) -> u32 {
        let page = self.pages.get(start, WORD_SHIFT);
        page.map_or(0, |(page, _)| page.fixed_count.load(Relaxed))
    }

    /// The fixed words of the page at `start`, each with its offset in bytes.
    pub fn in_page(&self, start: u64) -> impl Iterator<Item = (usize, u32)> {
        let page = self.pages.get(start, WORD_SHIFT);
        let claims = page.map_or(&[][..], |(page, _)| &page.words);
        (claims.iter().enumerate())
            .filter_map(|(place, claim)| Some((place << WORD_SHIFT, fixed_value(claim)?)))
    }

    /// The fixed words, for the cache on disk.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_allocvec(&Vec::from_iter(self.all())).unwrap_or_default()
    }

    /// Fixes the words that `to_bytes` gave, if all of them can be fixed and are `true_to_memory`.
    pub fn adopt(&self, bytes: &[u8], true_to_memory: impl Fn(u64, u32) -> bool) -> bool {
        let Ok(words) = postcard::from_bytes::<Vec<(u64, u32)>>(bytes) else {
            return false;
        };
        let is_possible = |&(address, word): &(u64, u32)| {
            [0, FIXED | u64::from(word)].contains(&self.claim(address))
                && true_to_memory(address, word)
        };
        words.iter().all(is_possible)
            && words.iter().all(|&(address, word)| self.fix(address, word))
    }

    fn claim(&self, address: u64) -> u64 {
        let entry = self.pages.get(address, WORD_SHIFT);
        entry.map_or(0, |(page, place)| page.words[place].load(Relaxed))
    }

    /// Every fixed word, with its address.
    pub fn all(&self) -> impl Iterator<Item = (u64, u32)> {
        (self.pages.entries(WORD_SHIFT))
            .filter_map(|(address, page, place)| Some((address, fixed_value(&page.words[place])?)))
    }
}
