//! Carries a text's translations and profile from one run of the emulator to the next.
//!
//! A file is the regions, end to end, then an `Index`, then the offset of the index.

use crate::native::Native;
use crate::store::Store;
use crate::translate::Modes;
use crate::{Code, Isa};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

/// Enough for a region's constants, and the start of a cache line.
const ALIGNMENT: usize = 64;
/// A file is rewritten once the translations have grown by one part in this many.
const WORTH_SAVING: usize = 32;

#[derive(Serialize, Deserialize)]
struct Index {
    assumptions: Vec<u8>,
    addresses_run: Vec<u64>,
    targets: Vec<(u64, Vec<u64>)>,
    heads: Vec<Head>,
    regions: Vec<Range<usize>>,
}

/// The block at which a region is entered.
#[derive(Serialize, Deserialize)]
struct Head {
    pc: u64,
    modes: Modes,
    starts_routine: bool,
}

impl<I: Isa> Code<I> {
    fn key(&self) -> Vec<u8> {
        [
            std::any::type_name::<I>().as_bytes(),
            &I::identity(&self.program),
        ]
        .concat()
    }

    /// Consults the cache, the first time that it is called. Returns whether it did so now.
    pub(crate) fn restore(&self, state: &mut I::State) -> bool {
        let Some(store) = self
            .engine
            .store
            .as_ref()
            .filter(|_| self.restored_bytes.get().is_none())
        else {
            return false;
        };
        self.restored_bytes
            .get_or_init(|| self.read(store, state).unwrap_or(0));
        true
    }

    fn read(&self, store: &Store, state: &mut I::State) -> Option<usize> {
        let file = store.read(&self.key())?;
        let (body, offset) = file.bytes().split_last_chunk()?;
        let index: Index = postcard::from_bytes(&body[usize::from_le_bytes(*offset)..]).ok()?;
        I::adopt(state, &self.program, &index.assumptions).then_some(())?;
        for pc in index.addresses_run {
            self.record_run(pc);
        }
        self.targets.lock().extend(index.targets);
        let mut size = 0;
        for (head, native) in index
            .heads
            .iter()
            .zip(Native::restored(file, index.regions).ok()?)
        {
            size += native.bytes().len();
            let block = self.install(head.pc, head.modes, head.starts_routine);
            block.native.get_or_init(|| Some(native));
        }
        self.native_bytes.fetch_add(size, Relaxed);
        Some(size)
    }

    /// Writes to the cache, if there is one and enough is new. A failure only costs time.
    pub fn save(&self) {
        let (Some(store), Some(&restored)) = (&self.engine.store, self.restored_bytes.get()) else {
            return;
        };
        if self.native_bytes() <= restored + restored / WORTH_SAVING {
            return;
        }
        let mut file = Vec::with_capacity(self.native_bytes() * 5 / 4);
        let (mut heads, mut regions) = (Vec::new(), Vec::new());
        for (pc, block) in self.blocks() {
            if let Some(native) = block.native() {
                let start = file.len().next_multiple_of(ALIGNMENT);
                file.resize(start, 0);
                file.extend_from_slice(native.bytes());
                regions.push(start..file.len());
                heads.push(Head {
                    pc,
                    modes: block.modes,
                    starts_routine: block.starts_routine,
                });
            }
        }
        let index = Index {
            // Taken after the regions, since the translator may still be adding to both.
            assumptions: I::assumptions(&self.program),
            addresses_run: self.addresses_run().collect(),
            targets: self.targets.lock().clone().into_iter().collect(),
            heads,
            regions,
        };
        let offset = file.len().to_le_bytes();
        if let Ok(mut file) = postcard::to_extend(&index, file) {
            file.extend(offset);
            store.write(&self.key(), &file).ok();
        }
    }
}
