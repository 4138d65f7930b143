//! Where a function finds its arguments, and leaves those of its calls.

use oldiron_c_ir::*;
use rustc_hash::FxHashMap;

/// Where a slot is, if not at the start of a place of its own in the frame.
#[derive(Clone, Copy, Debug)]
pub enum Home {
    /// It is only ever loaded, and stands for what arrives in this register.
    Register(u8),
    Incoming(i32),
    Outgoing,
    /// So many bytes into another slot.
    Within(SlotId, i32),
}

pub struct Signature {
    pub homes: FxHashMap<SlotId, Home>,
    outgoing: SlotId,
    pub(crate) outgoing_size: u64,
    /// Eight bytes through which a value can pass.
    pub scratch: SlotId,
}

impl Signature {
    pub fn new(function: &mut Function) -> Signature {
        let [outgoing, scratch] =
            [0, 8].map(|size| function.new_slot(Shape::Aggregate(Extent { size, align: 8 })));
        Signature {
            homes: [(outgoing, Home::Outgoing)].into_iter().collect(),
            outgoing,
            outgoing_size: 0,
            scratch,
        }
    }

    /// What arrives in a register. Only code at the function's start may ask.
    pub fn receive(&mut self, builder: &mut Builder, ty: Type, register: u8) -> Value {
        let slot = builder.parameter(Shape::Scalar(ty));
        self.homes.insert(slot, Home::Register(register));
        builder.load(ty, slot.address(), false)
    }

    /// The address of a place among the arguments that the caller left in memory.
    pub fn incoming(&mut self, builder: &mut Builder, offset: i32) -> Value {
        let slot = builder.local(Shape::Aggregate(Extent { size: 0, align: 1 }));
        self.homes.insert(slot, Home::Incoming(offset));
        slot.address()
    }

    /// The address of `size` bytes among the arguments that the next call takes in memory.
    pub fn outgoing(&mut self, offset: u64, size: u32) -> Value {
        self.outgoing_size = self.outgoing_size.max(offset + u64::from(size));
        Value::Slot(self.outgoing, offset as i32)
    }
}
