//! The tier whose values are symbols: running an instruction on it emits the instruction.

use super::program::Program;
use super::{COUNT_MASK, Fast, GLOBALS_AT, INDEX_MASK, LOCALS_AT, OCTA_SHIFT, Place, Span, Tier};
use crate::machine::{Abort, Attempt, Jump};
use crate::state::State;
use oldiron_engine::{Emitter, Flow, Rarely, Slot, SlotClass, Symbol, Val, Width};
use oldiron_mmix_isa::{BAD_GUESS_OOPS, Instruction, Special};
use std::mem::offset_of;

type Value<'g> = Val<Symbol<'g>>;

// The slots: the first locals, the last globals, some special registers, the tally and the window.
const LOCAL_SLOTS: u8 = 32;
const FIRST_SLOTTED_GLOBAL: u8 = 232;
const SLOTTED_SPECIALS: [(Special, u64, SlotClass); 4] = [
    (Special::L, COUNT_MASK, SlotClass::Counter),
    (Special::J, u64::MAX, SlotClass::Memory),
    (Special::H, u64::MAX, SlotClass::Memory),
    (Special::R, u64::MAX, SlotClass::Memory),
];
const FIRST_SPECIAL_SLOT: usize = LOCAL_SLOTS as usize + 256 - FIRST_SLOTTED_GLOBAL as usize;
const TALLY_SLOT: usize = FIRST_SPECIAL_SLOT + SLOTTED_SPECIALS.len();
const WINDOW_SLOT: usize = TALLY_SLOT + 1;

pub const SLOTS: [Slot; WINDOW_SLOT + 1] = oldiron_engine::slot_table!(slot);

const fn slot(number: usize) -> Slot {
    let (offset, mask, class) = match number {
        WINDOW_SLOT => (offset_of!(State, window), INDEX_MASK, SlotClass::WindowBase),
        TALLY_SLOT => (offset_of!(State, tally), u64::MAX, SlotClass::Counter),
        FIRST_SPECIAL_SLOT.. => {
            let (special, mask, class) = SLOTTED_SPECIALS[number - FIRST_SPECIAL_SLOT];
            (GLOBALS_AT + 8 * special as usize, mask, class)
        }
        _ if number < LOCAL_SLOTS as usize => {
            (LOCALS_AT + 8 * number, u64::MAX, SlotClass::Windowed)
        }
        _ => (
            GLOBALS_AT + 8 * (number + 256 - FIRST_SPECIAL_SLOT),
            u64::MAX,
            SlotClass::Register,
        ),
    };
    Slot {
        offset,
        width: Width::Bits64,
        mask,
        class,
    }
}

pub fn translate<'g>(program: &Program, emitter: &mut Emitter<'g>, address: u64) -> Flow<'g> {
    let Some(instruction) = program.claims.fixed(address).map(Instruction) else {
        return program.claims.refusal(address);
    };
    emitter.charge(emitter.constant(instruction.row().oops.into()));
    let next = address + 4;
    let flow = Flow::Jump(emitter.constant(next));
    let tier = Translator {
        emitter,
        next,
        flow,
    };
    let mut machine = Fast {
        tier,
        assumed: program.assumed,
        instruction,
        address,
    };
    match machine.run(instruction.opcode()) {
        Ok(()) => machine.tier.flow,
        Err(Abort) => Flow::Decline,
    }
}

struct Translator<'a, 'g> {
    emitter: &'a mut Emitter<'g>,
    next: u64,
    flow: Flow<'g>,
}

impl<'g> Translator<'_, 'g> {
    /// The place's slot, or else where it lies.
    fn find(&mut self, place: Place) -> Result<usize, Span<Symbol<'g>>> {
        match place {
            Place::Tally => Ok(TALLY_SLOT),
            Place::Local(number @ ..LOCAL_SLOTS) => Ok(number.into()),
            Place::Local(number) => Err((
                LOCALS_AT + 8 * usize::from(number),
                self.window() << OCTA_SHIFT,
            )),
            Place::Global(number @ FIRST_SLOTTED_GLOBAL..) => {
                Ok(usize::from(number - FIRST_SLOTTED_GLOBAL + LOCAL_SLOTS))
            }
            Place::Global(number) => (SLOTTED_SPECIALS.iter())
                .position(|(special, ..)| *special as u8 == number)
                .map(|position| FIRST_SPECIAL_SLOT + position)
                .ok_or((GLOBALS_AT + 8 * usize::from(number), self.constant(0))),
        }
    }
}

impl<'g> Tier for Translator<'_, 'g> {
    type Bits = Symbol<'g>;
    type Rarely = Rarely;

    fn constant(&self, value: u64) -> Value<'g> {
        self.emitter.constant(value)
    }

    fn get(&mut self, place: Place) -> Value<'g> {
        match self.find(place) {
            Ok(slot) => self.emitter.get(slot),
            Err((offset, index)) => self.peek(Width::Bits64, offset, index),
        }
    }

    fn set(&mut self, place: Place, value: Value<'g>) {
        match self.find(place) {
            Ok(slot) => self.emitter.set(slot, value),
            Err((offset, index)) => self.poke(Width::Bits64, offset, index, value),
        }
    }

    fn peek(&mut self, width: Width, offset: usize, index: Value<'g>) -> Value<'g> {
        self.emitter.load(width, offset, index)
    }

    fn poke(&mut self, width: Width, offset: usize, index: Value<'g>, value: Value<'g>) {
        self.emitter.store(width, offset, index, value);
    }

    fn clear(&mut self, offset: usize, index: Value<'g>, bytes: Value<'g>) {
        self.emitter.clear(offset, index, bytes);
    }

    fn copy_reversed(&mut self, to: Span<Symbol<'g>>, from: Span<Symbol<'g>>, octas: Value<'g>) {
        self.emitter.copy_reversed(to, from, octas);
    }

    fn begin_rarely(&mut self, _: Value<'g>) -> Option<Rarely> {
        Some(self.emitter.begin_rarely())
    }

    fn end_rarely(&mut self, start: Rarely, condition: Value<'g>) {
        self.emitter.end_rarely(start, condition);
    }

    fn give_up_if(&mut self, condition: Value<'g>) -> Attempt {
        self.emitter.step_if(condition);
        Ok(())
    }

    fn window(&mut self) -> Value<'g> {
        self.emitter.get(WINDOW_SLOT)
    }

    fn save_window(&mut self) {
        self.emitter.save_window();
    }

    fn move_window(&mut self, window: Value<'g>) {
        self.emitter.move_window(window);
    }

    fn jump(&mut self, kind: Jump, target: Value<'g>) {
        self.flow = kind.flow(target, self.next);
    }

    fn branch(&mut self, condition: Value<'g>, target: Value<'g>, is_probable: bool) {
        let penalty = BAD_GUESS_OOPS as i64;
        if is_probable {
            self.emitter.charge(self.constant(BAD_GUESS_OOPS));
        }
        self.flow = Flow::Branch {
            condition,
            target: target.as_constant().expect("a branch is relative"),
            next: self.next,
            extra_cycles: if is_probable { -penalty } else { penalty },
        };
    }
}
