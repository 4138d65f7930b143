//! Octas on which arithmetic is likely to go wrong.

use fastrand::Rng;

/// Exponent fields at the edges of subnormals, short floats, integers and the whole range.
const EXPONENTS: [u64; 16] = [
    0, 0, 1, 53, 0x1ff, 0x369, 0x380, 0x3fe, 0x3ff, 0x400, 0x433, 0x43e, 0x47e, 0x5ff, 0x7fe, 0x7ff,
];

fn pattern(random: &mut Rng) -> u64 {
    let bit = 1u64 << random.u32(..64);
    match random.u8(..8) {
        0 => 0,
        1 => bit,
        2 => bit - 1,
        3 => bit.wrapping_neg(),
        4 => bit ^ random.u64(..4),
        5 => random.u64(..) & bit.wrapping_neg(),
        6 => random.u64(..bit),
        _ => random.u64(..),
    }
}

fn float(random: &mut Rng) -> u64 {
    let near = EXPONENTS[random.usize(..EXPONENTS.len())];
    let exponent = match random.u8(..4) {
        0 => near,
        1 => near.saturating_add_signed(random.i64(-3..=3)),
        2 => near.saturating_add_signed(random.i64(-56..=56)),
        _ => random.u64(0x3f8..0x408),
    };
    u64::from(random.bool()) << 63 | exponent.min(0x7ff) << 52 | pattern(random) >> 12
}

/// Some are close to the one before, or to its negative, so that they cancel.
pub fn table(random: &mut Rng, length: usize) -> Vec<u64> {
    let mut last = 0u64;
    let next = |_| {
        last = match random.u8(..10) {
            0 => random.i64(-70..70) as u64,
            1 | 2 => pattern(random),
            3 | 4 => last.wrapping_add_signed(random.i64(-2..=2)) ^ u64::from(random.bool()) << 63,
            _ => float(random),
        };
        last
    };
    (0..length).map(next).collect()
}
