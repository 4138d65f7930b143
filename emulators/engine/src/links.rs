//! The table by which one region calls another without going through the dispatcher.
//!
//! It is direct-mapped, and the first routine to claim a link keeps it. Regions hold no host
//! addresses, so they read the link each time.

use std::mem::offset_of;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

const LINKS: usize = 512;

#[derive(Default)]
#[repr(C)]
struct Link {
    /// The complement of the routine's address, set once `entry` is.
    tag: AtomicU64,
    entry: AtomicUsize,
}

#[repr(transparent)]
pub(crate) struct Links([Link; LINKS]);

fn index(routine: u64) -> usize {
    (routine.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - LINKS.ilog2())) as usize
}

impl Links {
    pub fn new() -> Links {
        Links(std::array::from_fn(|_| Link::default()))
    }

    /// `entry` must be the host address of the routine's region, and live as long as this table.
    #[inline]
    pub fn offer(&self, routine: u64, entry: usize) {
        let link = &self.0[index(routine)];
        let is_free = link.entry.load(Relaxed) == 0;
        if is_free
            && link
                .entry
                .compare_exchange(0, entry, Relaxed, Relaxed)
                .is_ok()
        {
            link.tag.store(!routine, Release);
        }
    }

    /// The offsets in the table of the routine's tag and entry.
    pub fn offsets(routine: u64) -> [usize; 2] {
        let link = index(routine) * size_of::<Link>();
        [link + offset_of!(Link, tag), link + offset_of!(Link, entry)]
    }
}
