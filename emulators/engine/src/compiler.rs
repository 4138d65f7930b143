//! Decides what to translate and when, and does it beside the running guest.

use crate::native::Native;
use crate::store::Store;
use crate::translate::Translator;
use crate::{Code, Isa};
use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, Weak};

/// Entries to a block before it is offered to the translator. A power of two.
const HOT: u32 = 256;
/// Entries to a routine before it is translated whole, rather than from its hot block on.
const OFTEN_CALLED: u32 = 4;
/// Past this much native code, the rest of a program stays interpreted.
const MOST_NATIVE_BYTES: usize = 8 << 20;

/// Which execution tiers run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    Interp,
    /// Translates everything before it first runs.
    Jit,
    /// Interprets, and translates what turns out hot on another thread.
    #[default]
    Auto,
}

impl FromStr for Tier {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "interp" => Ok(Tier::Interp),
            "jit" => Ok(Tier::Jit),
            "auto" => Ok(Tier::Auto),
            _ => Err("the engines are interp, jit and auto".into()),
        }
    }
}

type Request<I> = (Weak<Code<I>>, u64);

/// What all the programs of one emulator share.
pub struct Engine<I: Isa> {
    pub(crate) tier: Tier,
    /// A block is hot each time its heat has none of these bits.
    pub(crate) heat_mask: u32,
    pub(crate) spare_buffers: Mutex<Vec<Vec<u8>>>,
    pub(crate) store: Option<Store>,
    pub(crate) decoded_instructions: AtomicUsize,
    /// Short jobs never start the thread behind this.
    requests: OnceLock<Sender<Request<I>>>,
    translator: Mutex<Option<Translator>>,
}

impl<I: Isa> Engine<I> {
    /// With a `cache` directory, `Tier::Auto` starts from what [`Code::save`] left there.
    pub fn new(tier: Tier, cache: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Engine {
            tier,
            heat_mask: match tier {
                Tier::Interp => u32::MAX,
                Tier::Jit => 0,
                Tier::Auto => HOT - 1,
            },
            spare_buffers: Mutex::default(),
            store: cache.filter(|_| tier == Tier::Auto).map(Store::new),
            decoded_instructions: AtomicUsize::new(0),
            requests: OnceLock::new(),
            translator: Mutex::default(),
        })
    }

    /// Reports a hot block. Returns whether it may have just gained a translation.
    #[cold]
    pub(crate) fn is_hot(&self, code: &Code<I>, state: &mut I::State, pc: u64) -> bool {
        match self.tier {
            Tier::Interp => false,
            Tier::Jit => self.translate(code, pc),
            Tier::Auto if code.restore(state) => true,
            Tier::Auto => {
                // Should the host refuse a thread, the guest stays interpreted.
                let requests = self.requests.get_or_init(|| {
                    let (sender, receiver) = crossbeam_channel::unbounded();
                    let thread = std::thread::Builder::new().name("translator".into());
                    drop(thread.spawn(|| serve(receiver)));
                    sender
                });
                drop(requests.send((Weak::clone(&code.this), pc)));
                false
            }
        }
    }

    fn translate(&self, code: &Code<I>, pc: u64) -> bool {
        let Some(block) = code.block(pc).filter(|block| block.native.get().is_none()) else {
            return false;
        };
        let native = block.native.get_or_init(|| {
            if code.native_bytes() > MOST_NATIVE_BYTES {
                return None;
            }
            let mut translator = self.translator.lock();
            if translator.is_none() {
                *translator = Translator::for_host();
            }
            let machine_code = translator.as_mut()?.translate(code, pc, block.modes)?;
            let native = Native::translated(&machine_code).ok()?;
            code.native_bytes.fetch_add(native.bytes().len(), Relaxed);
            machine_code
                .addresses()
                .for_each(|inside| code.record_translation(inside));
            Some(native)
        });
        native.is_some()
    }
}

/// Translates the hottest waiting block, again and again, until the engine is dropped.
fn serve<I: Isa>(requests: Receiver<Request<I>>) {
    let mut waiting = FxHashMap::default();
    loop {
        let first = match waiting.is_empty() {
            true => requests.recv().ok(),
            false => None,
        };
        for (code, pc) in first.into_iter().chain(requests.try_iter()) {
            waiting.insert((code.as_ptr(), pc), code);
        }
        if waiting.is_empty() {
            return;
        }
        let mut hottest = None;
        let mut most_heat = 0;
        waiting.retain(|&(_, pc), code: &mut Weak<Code<I>>| {
            let Some(code) = code.upgrade() else {
                return false;
            };
            let untried = code.block(pc).filter(|block| block.native.get().is_none());
            let heat = untried.map_or(0, |block| block.heat.load(Relaxed));
            if heat >= HOT.max(most_heat) {
                (hottest, most_heat) = (Some((code, pc)), heat);
            }
            heat >= HOT
        });
        if let Some((code, pc)) = hottest {
            code.engine.translate(&code, best_entry(&code, pc));
        }
    }
}

/// Starting from the head of the routine saves translating its tail once for each hot block.
fn best_entry<I: Isa>(code: &Code<I>, pc: u64) -> u64 {
    match code.routine_around(pc) {
        Some((start, head))
            if head.native.get().is_none() && head.heat.load(Relaxed) >= OFTEN_CALLED =>
        {
            start
        }
        _ => pc,
    }
}
