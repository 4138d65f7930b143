//! Relative addresses.

/// How many bits of an instruction hold a relative address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Reach {
    Branch = 16,
    Jump = 24,
}

impl Reach {
    /// What to add to an instruction at `from` so that it leads to `to`. Going backwards sets the
    /// low bit of the opcode too.
    pub fn bits(self, from: u64, to: u64) -> Option<u32> {
        let (tetras, span) = (to.wrapping_sub(from) as i64 >> 2, 1 << self as u32);
        let bits = (tetras & (span - 1)) as u32 | u32::from(tetras < 0) << 24;
        (-span..span).contains(&tetras).then_some(bits)
    }
}
