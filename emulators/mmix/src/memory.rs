//! 2^64 bytes of big-endian memory, of which the host pays for the pages that are touched.
//!
//! Around the base of each segment lies a flat window. It reaches below the base as well, since
//! GCC's stack grows down from the stack segment. Pages elsewhere are found by hashing.

use crate::reach::Guards;
use bytemuck::{Pod, Zeroable};
use oldiron_engine::Width;

pub const PAGE: usize = 4096;
const WINDOW: u64 = 256 << 20;
/// How far a flat window reaches below its segment's base, and how far above.
pub const FLAT_BELOW: u64 = 64 << 20;
pub const FLAT_ABOVE: u64 = WINDOW - FLAT_BELOW;
/// The most that can be written outside the windows, counted in whole pages.
pub const SCATTERED_BYTES: usize = 448 << 20;

const SEGMENTS: usize = 4;
pub const FLAT_BYTES: u64 = SEGMENTS as u64 * WINDOW;
const SEGMENT_SHIFT: u32 = 61;
const SCATTERED_PAGES: usize = SCATTERED_BYTES / PAGE;
const BUCKETS: usize = (2 * SCATTERED_PAGES).next_power_of_two();

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Memory {
    pub guards: Guards,
    /// Indexed by [`flat_index`].
    pub flat: [u8; FLAT_BYTES as usize],
    pages: [[u8; PAGE]; SCATTERED_PAGES],
    buckets: [Bucket; BUCKETS],
    pages_used: u64,
    /// Where a store goes when there is no page left for it.
    overflow: [u8; PAGE],
    exhausted: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Bucket {
    /// The last address of the page, so that only an empty bucket has zero.
    tag: u64,
    page: u64,
}

/// Where an address lies in the flat windows, if it does. A negative one never does.
#[inline(always)]
pub fn flat_index(address: u64) -> Option<usize> {
    const OUTSIDE: u64 = !((SEGMENTS as u64 - 1) << SEGMENT_SHIFT | (WINDOW - 1));
    let biased = address.wrapping_add(FLAT_BELOW);
    let index = (biased >> SEGMENT_SHIFT) * WINDOW + biased % WINDOW;
    (biased & OUTSIDE == 0 && address as i64 >= 0).then_some(index as usize)
}

fn tag(address: u64) -> u64 {
    address | (PAGE as u64 - 1)
}

fn offset(address: u64) -> usize {
    address as usize % PAGE
}

impl Memory {
    /// The bucket that holds an address's page, or else the empty one where it would go.
    fn bucket(&self, address: u64) -> usize {
        let mixed = (tag(address) ^ address >> 32 << 12).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut index = (mixed >> (64 - BUCKETS.ilog2())) as usize;
        while ![0, tag(address)].contains(&self.buckets[index].tag) {
            index = (index + 1) % BUCKETS;
        }
        index
    }

    /// The bytes from `address` to the end of its page.
    #[inline(always)]
    pub fn rest_of_page(&self, address: u64) -> &[u8] {
        match flat_index(address) {
            Some(index) => &self.flat[index..=index | (PAGE - 1)],
            None => &self.scattered(address)[offset(address)..],
        }
    }

    #[cold]
    fn scattered(&self, address: u64) -> &[u8; PAGE] {
        match self.buckets[self.bucket(address)] {
            Bucket { tag: 0, .. } => &[0; PAGE],
            Bucket { page, .. } => &self.pages[page as usize],
        }
    }

    #[cold]
    fn scattered_mut(&mut self, address: u64) -> &mut [u8; PAGE] {
        let bucket = &mut self.buckets[self.bucket(address)];
        if bucket.tag == 0 {
            if self.pages_used == SCATTERED_PAGES as u64 {
                self.exhausted = 1;
                return &mut self.overflow;
            }
            (bucket.tag, bucket.page) = (tag(address), self.pages_used);
            self.pages_used += 1;
        }
        &mut self.pages[bucket.page as usize]
    }

    /// Whether a store has been lost for want of a page.
    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.exhausted != 0
    }

    /// Every change to memory outside the fast tiers is made here. It must lie within a page.
    #[inline(always)]
    pub fn write_in_page(&mut self, address: u64, bytes: &[u8]) {
        self.guards.note_store(address, bytes.len());
        let place = match flat_index(address) {
            Some(index) => &mut self.flat[index..],
            None => &mut self.scattered_mut(address)[offset(address)..],
        };
        place[..bytes.len()].copy_from_slice(bytes);
    }

    /// Like the machine, this ignores the address's low bits.
    #[inline(always)]
    pub fn load(&self, width: Width, address: u64) -> u64 {
        let octa = self.rest_of_page(address & !7).first_chunk();
        let octa = u64::from_be_bytes(*octa.expect("a page holds whole octas"));
        let skipped = address & 7 & !(width.bytes() - 1);
        octa << (8 * skipped) >> (64 - width.bits())
    }

    #[inline(always)]
    pub fn store(&mut self, width: Width, address: u64, value: u64) {
        let bytes = &value.to_be_bytes()[8 - width.bytes() as usize..];
        self.write_in_page(address & !(width.bytes() - 1), bytes);
    }
}
