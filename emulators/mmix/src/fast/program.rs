//! The decoded program, and its replacement when code or the machine's shape changes.

use super::isa::Mmix;
use super::predecoded::ends_block;
use crate::memory::FLAT_BELOW;
use crate::reach::CODE_SPAN;
use crate::state::State;
use oldiron_engine::{Claims, Code, Engine, Tier, Width};
use oldiron_mmix_isa::Instruction;
use std::path::PathBuf;
use std::sync::Arc;

/// How much of the text names a program in the cache. The rest is checked when it is read.
const FINGERPRINT_BYTES: usize = 16 << 10;
/// In instructions, and more than a block holds.
const LONGEST_CLAIM: usize = 64;

/// What decoded code takes for granted, besides its own words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assumed {
    pub first_global: u8,
    /// Whether the stack is where the fast tiers could read it.
    pub spills_on_time: bool,
    pub has_variables_among_code: bool,
    pub ring: u32,
}

impl Assumed {
    pub fn of(state: &State) -> Assumed {
        Assumed {
            first_global: state.first_global() as u8,
            spills_on_time: state.flat_stack_origin == 0,
            has_variables_among_code: state.memory.guards.has_variables_among_code(),
            ring: state.ring as u32,
        }
    }
}

pub struct Program {
    pub claims: Arc<Claims>,
    pub assumed: Assumed,
    fingerprint: Vec<u8>,
}

fn word(state: &State, address: u64) -> u32 {
    state.memory.load(Width::Bits32, address) as u32
}

/// Those of the words lately stored that differ from what was decoded.
fn rewritten(claims: &Claims, state: &State) -> impl Iterator<Item = u64> {
    (state.memory.guards.changed().step_by(4)).filter(|&address| {
        claims
            .fixed(address)
            .is_some_and(|old| old != word(state, address))
    })
}

impl Program {
    /// Fixes the words from `pc` to the first that does not run on.
    pub fn fix_from(&self, state: &mut State, pc: u64) {
        for address in (pc..).step_by(4).take(LONGEST_CLAIM) {
            let word = word(state, address);
            if !self.claims.fix(address, word) {
                break;
            }
            state.memory.guards.cover_code(address);
            if ends_block(Instruction(word)).is_some() {
                break;
            }
        }
    }

    /// If not, the stores are forgotten.
    pub fn has_been_rewritten(&self, state: &mut State) -> bool {
        let has_been = rewritten(&self.claims, state).next().is_some();
        if !has_been {
            state.memory.guards.forget_changes();
        }
        has_been
    }

    pub fn identity(&self) -> Vec<u8> {
        [format!("{:?}", self.assumed).as_bytes(), &self.fingerprint].concat()
    }

    pub fn adopt(&self, state: &mut State, claims: &[u8]) -> bool {
        let is_adopted =
            (self.claims).adopt(claims, |address, fixed| fixed == word(state, address));
        for (address, _) in self.claims.all() {
            state.memory.guards.cover_code(address);
        }
        is_adopted
    }
}

/// One text, decoded under each set of assumptions that it has run with.
pub struct Editions {
    engine: Arc<Engine<Mmix>>,
    claims: Arc<Claims>,
    codes: Vec<Arc<Code<Mmix>>>,
}

impl Editions {
    pub fn new(tier: Tier, cache: Option<PathBuf>) -> Editions {
        Editions {
            engine: Engine::new(tier, cache),
            claims: Arc::new(Claims::new(0..CODE_SPAN)),
            codes: Vec::new(),
        }
    }

    pub fn current(&mut self, state: &mut State) -> &Code<Mmix> {
        let variables = Vec::from_iter(rewritten(&self.claims, state));
        state.memory.guards.forget_changes();
        if !variables.is_empty() {
            self.claims = Arc::new(self.claims.successor(variables));
            self.codes.clear();
        }
        let assumed = Assumed::of(state);
        let known = self
            .codes
            .iter()
            .position(|code| code.program().assumed == assumed);
        let index = known.unwrap_or_else(|| {
            let program = Program {
                claims: Arc::clone(&self.claims),
                assumed,
                fingerprint: state.memory.flat[FLAT_BELOW as usize..][..FINGERPRINT_BYTES].to_vec(),
            };
            self.codes
                .push(Code::new(&self.engine, program, 0..CODE_SPAN));
            self.codes.len() - 1
        });
        &self.codes[index]
    }
}

impl Drop for Editions {
    fn drop(&mut self) {
        self.codes.iter().for_each(|code| code.save());
    }
}
