//! The five counts, kept by the fast tiers with two additions.
//!
//! The engine's meter counts instructions and oops. The *tally* packs three more fields: mems,
//! branches, and the oops that there would be with no bad guess. The last may wrap, since only its
//! difference from the meter's is wanted.

use crate::state::Counts;
use oldiron_mmix_isa::{BAD_GUESS_OOPS, Operation, Row};

const FIELD_BITS: u32 = 21;
const FIELD: u64 = (1 << FIELD_BITS) - 1;
/// In instructions, so that no field overflows.
pub const LONGEST_RUN: u64 = FIELD - 1;

#[inline(always)]
pub fn of(row: &Row) -> u64 {
    let is_branch = (Operation::Bn..=Operation::Pbev).contains(&row.operation);
    u64::from(row.mems)
        | u64::from(is_branch) << FIELD_BITS
        | u64::from(row.oops) << (2 * FIELD_BITS)
}

pub fn add(counts: &mut Counts, metered: oldiron_engine::Counts, tally: u64) {
    let penalties =
        (metered.cycles << (2 * FIELD_BITS)).wrapping_sub(tally & !0 << (2 * FIELD_BITS));
    let bad_guesses = (penalties >> (2 * FIELD_BITS)) / BAD_GUESS_OOPS;
    counts.instructions = counts.instructions.wrapping_add(metered.instructions);
    counts.oops += metered.cycles;
    counts.mems += tally & FIELD;
    counts.good_guesses += (tally >> FIELD_BITS & FIELD) - bad_guesses;
    counts.bad_guesses += bad_guesses;
}
