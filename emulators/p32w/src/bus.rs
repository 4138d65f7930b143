//! What answers at the physical addresses that are neither ROM nor RAM.

use oldiron_engine::Width;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    /// Unused for a write.
    pub value: u32,
    pub wait_states: u8,
}

/// `now` is the count of instructions attempted, the present one included. `None` is a bus error.
pub trait Bus {
    fn read(&mut self, now: u64, address: u32, width: Width) -> Option<Reply>;
    fn write(&mut self, now: u64, address: u32, width: Width, value: u32) -> Option<Reply>;
    /// The acknowledge cycle of an interrupt on `line`.
    fn vector(&mut self, line: u8) -> u8;
}
