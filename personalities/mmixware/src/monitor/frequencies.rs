//! How often each instruction has run.

use rustc_hash::FxHashMap;

const TETRAS: usize = 256;
const BLOCK_BYTES: u64 = 4 * TETRAS as u64;

#[derive(Default)]
pub struct Frequencies {
    blocks: Vec<[u64; TETRAS]>,
    /// Indices in `blocks`, by their first addresses.
    places: FxHashMap<u64, usize>,
    latest: Option<(u64, usize)>,
}

fn split(address: u64) -> (u64, usize) {
    (address & !(BLOCK_BYTES - 1), address as usize / 4 % TETRAS)
}

impl Frequencies {
    /// Returns the new count.
    #[inline]
    pub fn count(&mut self, address: u64) -> u64 {
        let (start, index) = split(address);
        let place = match self.latest {
            Some((latest, place)) if latest == start => place,
            _ => self.find(start),
        };
        let count = &mut self.blocks[place][index];
        *count += 1;
        *count
    }

    fn find(&mut self, start: u64) -> usize {
        let place = *self.places.entry(start).or_insert_with(|| {
            self.blocks.push([0; TETRAS]);
            self.blocks.len() - 1
        });
        self.latest = Some((start, place));
        place
    }

    pub fn of(&self, address: u64) -> u64 {
        let (start, index) = split(address);
        self.places
            .get(&start)
            .map_or(0, |&place| self.blocks[place][index])
    }

    /// Of the instructions that have run, in order.
    pub fn addresses(&self) -> Vec<u64> {
        let tetras = |&start: &u64| {
            (0..BLOCK_BYTES)
                .step_by(4)
                .map(move |offset| start + offset)
        };
        let all = self.places.keys().flat_map(tetras);
        let mut addresses: Vec<u64> = all.filter(|&address| self.of(address) != 0).collect();
        addresses.sort_unstable();
        addresses
    }
}
