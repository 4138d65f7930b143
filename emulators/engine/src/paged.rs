//! A table over a range of instruction addresses, whose pages are made when first needed.

use once_cell::race::OnceBox;
use std::ops::Range;

/// Entries to a page.
pub const PAGE_LENGTH: usize = 1024;

pub(crate) struct Paged<Page> {
    origin: u64,
    length: u64,
    pages: Box<[OnceBox<Page>]>,
}

impl<Page> Paged<Page> {
    /// An entry for every address in `addresses` that is a multiple of two to the power `shift`.
    pub fn new(addresses: Range<u64>, shift: u32) -> Self {
        let length = (addresses.end - addresses.start) >> shift;
        let pages = 0..length.div_ceil(PAGE_LENGTH as u64);
        Paged {
            origin: addresses.start,
            length,
            pages: pages.map(|_| OnceBox::new()).collect(),
        }
    }

    /// A misaligned address rotates out of range.
    #[inline(always)]
    fn index(&self, address: u64, shift: u32) -> usize {
        address.wrapping_sub(self.origin).rotate_right(shift) as usize
    }

    #[inline(always)]
    pub fn covers(&self, address: u64, shift: u32) -> bool {
        (self.index(address, shift) as u64) < self.length
    }

    /// The page of `address`, and its place there.
    #[inline(always)]
    pub fn get(&self, address: u64, shift: u32) -> Option<(&Page, usize)> {
        let index = self.index(address, shift);
        let page = self.pages.get(index / PAGE_LENGTH)?.get()?;
        Some((page, index % PAGE_LENGTH))
    }

    /// `None` only outside the range.
    pub fn get_or_make(&self, address: u64, shift: u32) -> Option<(&Page, usize)>
    where
        Page: Default,
    {
        let index = self.index(address, shift);
        self.covers(address, shift).then(|| {
            let page = self.pages[index / PAGE_LENGTH].get_or_init(Box::default);
            (page, index % PAGE_LENGTH)
        })
    }

    /// Every entry of the pages made so far: its address, page and place.
    pub fn entries(&self, shift: u32) -> impl Iterator<Item = (u64, &Page, usize)> {
        let made = (self.pages.iter().enumerate()).filter_map(|(n, page)| Some((n, page.get()?)));
        made.flat_map(move |(number, page)| {
            let address = move |place| ((number * PAGE_LENGTH + place) as u64) << shift;
            (0..PAGE_LENGTH).map(move |place| (self.origin + address(place), page, place))
        })
    }
}
