//! Places the variables that stay in memory.

use crate::code::{Area, Code, Op, Operand, Place};
use crate::{Home, Signature};
use oldiron_c_ir::Function;

/// Spill slots come first and then the variables, the smallest first, so that most are near.
pub struct Frame {
    /// The bytes at the stack's end for the arguments of calls.
    pub outgoing: i64,
    /// The bytes of spill slots and variables.
    pub locals: i64,
    /// The bytes below the caller's arguments, where a variadic function puts those from registers.
    pub banked: i64,
    /// The function calls `alloca`, so the stack pointer cannot locate the frame.
    pub grows: bool,
    slots: Vec<i64>,
    word: i64,
}

impl Frame {
    pub(crate) fn new(code: &Code, function: &Function, signature: &Signature, word: u32) -> Frame {
        let mut used: Vec<_> = (code.ops())
            .filter_map(|op| match *op {
                Op::Move(_, Operand::Frame(Area::Slot(slot), _))
                | Op::Store(.., Place::Frame(Area::Slot(slot), _))
                | Op::Load {
                    place: Place::Frame(Area::Slot(slot), _),
                    ..
                } => Some((function.slots[slot.index()].shape.size(), slot)),
                _ => None,
            })
            .collect();
        used.sort_unstable();
        used.dedup();
        let mut slots = vec![0; function.slots.len()];
        let mut locals = i64::from(code.spills * word);
        for (size, slot) in used {
            slots[slot.index()] = locals;
            locals += i64::from(size.next_multiple_of(word));
        }
        let banked = signature.homes.values().map(|home| match *home {
            Home::Incoming(offset) => -i64::from(offset),
            _ => 0,
        });
        Frame {
            banked: banked.fold(0, i64::max),
            outgoing: signature.outgoing_size.next_multiple_of(word.into()) as i64,
            locals,
            grows: code.grows_stack,
            slots,
            word: word.into(),
        }
    }

    /// Where an area starts, given where the locals and the incoming arguments do.
    pub fn offset(&self, area: Area, locals: i64, incoming: i64) -> i64 {
        match area {
            Area::Slot(slot) => locals + self.slots[slot.index()],
            Area::Spill(number) => locals + i64::from(number) * self.word,
            Area::Incoming => incoming,
            Area::Outgoing => 0,
        }
    }
}
