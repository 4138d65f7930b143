//! The usual case of each instruction, for the pre-decoded and translating tiers alike.
//!
//! Both tiers supply the few raw operations of [`Tier`]. On those, [`Fast`] builds the register
//! stack, memory and events, and gives up to the stepper at the first sign of anything unusual.
//!
//! Spills to the stack segment are put off until a `POP` or the stepper needs them, since these
//! tiers never reach that segment. A program whose stack lies elsewhere has them made on time.

mod float;
pub mod isa;
mod predecoded;
pub mod program;
pub mod tally;
mod translator;

use crate::machine::{Attempt, Field, Jump, Machine};
use crate::meaning::{claims_x, execute};
use crate::memory::FLAT_BYTES;
use crate::reach::{CODE_SPAN, REACH_SHIFT, Reaches};
use crate::stack::{HEADROOM, LOCALS};
use crate::state::{ENABLE_SHIFT, State};
use crate::step::Operands;
use oldiron_engine::Width::{self, Bits64};
use oldiron_engine::{Bits, Val};
use oldiron_mmix_isa::{Event, Instruction, Operation, ROWS, Special};
use program::Assumed;
use std::mem::offset_of;

const GLOBALS_AT: usize = offset_of!(State, globals);
const LOCALS_AT: usize = offset_of!(State, locals);
/// Just below a window.
const HOLE_AT: usize = LOCALS_AT - size_of::<u64>();
const FLAT_AT: usize = offset_of!(State, memory.flat);
const OCTA_SHIFT: u64 = 3;
/// The bits of an index into the locals, and of rL.
const INDEX_MASK: u64 = LOCALS as u64 - 1;
const COUNT_MASK: u64 = 0xff;

/// Where an octa of the state is kept.
#[derive(Clone, Copy)]
enum Place {
    /// Or a special register.
    Global(u8),
    Local(u8),
    Tally,
}

type Value<T> = Val<<T as Tier>::Bits>;

trait Tier {
    type Bits: Bits;
    type Rarely;

    fn constant(&self, value: u64) -> Value<Self>;
    fn get(&mut self, place: Place) -> Value<Self>;
    fn set(&mut self, place: Place, value: Value<Self>);
    /// The state's bytes at `offset + index`, little-endian.
    fn peek(&mut self, width: Width, offset: usize, index: Value<Self>) -> Value<Self>;
    fn poke(&mut self, width: Width, offset: usize, index: Value<Self>, value: Value<Self>);
    /// May clear a little more.
    fn clear(&mut self, offset: usize, index: Value<Self>, bytes: Value<Self>);
    /// Copies one or more octas between the host's order of bytes and MMIX's.
    fn copy_reversed(&mut self, to: Span<Self::Bits>, from: Span<Self::Bits>, octas: Value<Self>);
    /// `None` if what lies between this and `end_rarely` is to be skipped.
    fn begin_rarely(&mut self, condition: Value<Self>) -> Option<Self::Rarely>;
    fn end_rarely(&mut self, start: Self::Rarely, condition: Value<Self>);
    /// Allowed only while nothing has been changed.
    fn give_up_if(&mut self, condition: Value<Self>) -> Attempt;

    fn window(&mut self) -> Value<Self>;
    /// Makes the locals readable by `peek`, and safe to `poke`.
    fn save_window(&mut self);
    fn move_window(&mut self, window: Value<Self>);

    fn jump(&mut self, kind: Jump, target: Value<Self>);
    fn branch(&mut self, condition: Value<Self>, target: Value<Self>, is_probable: bool);
}

/// An offset in the state, and an index from there.
type Span<B> = (usize, Val<B>);

struct Fast<T> {
    tier: T,
    assumed: Assumed,
    instruction: Instruction,
    address: u64,
}

impl<T: Tier> Fast<T> {
    #[inline(always)]
    fn run(&mut self, opcode: u8) -> Attempt {
        let (row, x) = (&ROWS[usize::from(opcode)], self.instruction.x());
        if self.assumed.spills_on_time && claims_x(row.operation) {
            let count = match self.place(x) {
                Place::Local(_) => self.constant(u64::from(x) + 1),
                _ => self.special(Special::L) + 1,
            };
            let held = self.tier.window() + count - self.spilled();
            self.tier
                .give_up_if(held.above(u64::from(self.assumed.ring) - 1))?;
        }
        execute(self, opcode)?;
        let tally = self.tier.get(Place::Tally);
        self.tier.set(Place::Tally, tally + tally::of(row));
        Ok(())
    }

    #[inline(always)]
    fn place(&self, number: u8) -> Place {
        match number >= self.assumed.first_global {
            true => Place::Global(number),
            false => Place::Local(number),
        }
    }

    #[inline(always)]
    fn field(&mut self, offset: usize) -> Value<T> {
        self.tier.peek(Bits64, offset, self.constant(0))
    }

    /// Where an address lies in the flat windows, if it is within this table's reach.
    #[inline(always)]
    fn reach(&mut self, table: usize, width: Width, address: Value<T>) -> Attempt<Value<T>> {
        let entry = (address >> REACH_SHIFT) << OCTA_SHIFT;
        let mut column = |offset| self.tier.peek(Bits64, table + offset, entry);
        let distance = address - column(offset_of!(Reaches, start));
        let is_beyond = distance
            .below(column(offset_of!(Reaches, length)))
            .inverted();
        let index = distance + column(offset_of!(Reaches, index));
        self.tier.give_up_if(is_beyond)?;
        Ok(index & (FLAT_BYTES - width.bytes()))
    }

    /// Whether raising the event would trip, or change rA.
    #[inline(always)]
    fn matters(&mut self, event: Event) -> Value<T> {
        let bit = event as u64;
        (self.special(Special::A) & (bit << ENABLE_SHIFT | bit)).differs(bit)
    }

    #[inline(always)]
    fn spilled(&mut self) -> Value<T> {
        self.field(offset_of!(State, spilled)) & INDEX_MASK
    }

    /// Copies registers from the stack in memory to the locals, or else back.
    #[inline(always)]
    fn transfer(&mut self, first: Value<T>, end: Value<T>, is_fill: bool) {
        let (origin, distance) = (
            self.field(offset_of!(State, flat_stack_origin)),
            first << OCTA_SHIFT,
        );
        let (stored, held) = (
            (FLAT_AT, (origin + distance) & (FLAT_BYTES - 1)),
            (LOCALS_AT, distance),
        );
        let (to, from) = if is_fill {
            (held, stored)
        } else {
            (stored, held)
        };
        self.tier
            .copy_reversed(to, from, (end - first) & INDEX_MASK);
    }

    #[inline(always)]
    fn set_spilled(&mut self, index: Value<T>) {
        self.tier
            .poke(Bits64, offset_of!(State, spilled), self.constant(0), index);
    }

    #[inline(always)]
    fn seldom(&mut self, condition: Value<T>, action: impl FnOnce(&mut Self)) {
        if let Some(start) = self.tier.begin_rarely(condition) {
            action(self);
            self.tier.end_rarely(start, condition);
        }
    }

    /// Makes the spills that are due. Returns how many registers the caller kept.
    #[inline(always)]
    fn find_hole(&mut self, window: Value<T>, count: Value<T>) -> Value<T> {
        let (spilled, room) = (self.spilled(), u64::from(self.assumed.ring) - 1);
        let is_due = (window + count - spilled).above(room);
        self.seldom(is_due, |this| {
            let end = window + count - room;
            this.transfer(spilled, end, false);
            this.set_spilled(end);
        });
        // Below `spilled` the locals are stale, so this copy changes nothing.
        self.seldom(spilled.below(window).inverted(), |this| {
            this.transfer((window - 1) & INDEX_MASK, window, true);
        });
        self.tier.peek(Width::Bits8, HOLE_AT, window << OCTA_SHIFT)
    }
}

impl<T: Tier> Machine for Fast<T> {
    type Bits = T::Bits;

    #[inline(always)]
    fn constant(&self, value: u64) -> Value<T> {
        self.tier.constant(value)
    }

    #[inline(always)]
    fn instruction(&self) -> Instruction {
        self.instruction
    }

    #[inline(always)]
    fn address(&self) -> u64 {
        self.address
    }

    #[inline(always)]
    fn register(&mut self, field: Field) -> Value<T> {
        self.tier.get(self.place(field.of(self.instruction)))
    }

    #[inline(always)]
    fn set_result(&mut self, value: Value<T>) {
        let place = self.place(self.instruction.x());
        if let Place::Local(number) = place {
            let count = self.special(Special::L).at_least(u64::from(number) + 1);
            self.set_special(Special::L, count);
        }
        self.tier.set(place, value);
    }

    #[inline(always)]
    fn special(&mut self, special: Special) -> Value<T> {
        self.tier.get(Place::Global(special as u8))
    }

    #[inline(always)]
    fn set_special(&mut self, special: Special, value: Value<T>) {
        self.tier.set(Place::Global(special as u8), value);
    }

    #[inline(always)]
    fn load(&mut self, width: Width, address: Value<T>) -> Attempt<Value<T>> {
        let index = self.reach(offset_of!(State, memory.guards.readable), width, address)?;
        Ok(self.tier.peek(width, FLAT_AT, index).reverse_bytes(width))
    }

    #[inline(always)]
    fn store(&mut self, width: Width, address: Value<T>, value: Value<T>) -> Attempt {
        let table = if self.assumed.has_variables_among_code {
            let octa = (address & (CODE_SPAN - 1)) >> OCTA_SHIFT;
            let mark = self.tier.peek(
                Width::Bits8,
                offset_of!(State, memory.guards.code_octas),
                octa,
            );
            self.tier
                .give_up_if(mark.differs(0) & address.below(CODE_SPAN))?;
            offset_of!(State, memory.guards.readable)
        } else {
            offset_of!(State, memory.guards.writable)
        };
        let index = self.reach(table, width, address)?;
        self.tier
            .poke(width, FLAT_AT, index, value.reverse_bytes(width));
        Ok(())
    }

    #[inline(always)]
    fn check_target(&mut self, target: Value<T>) -> Attempt {
        self.tier.give_up_if(target.is_negative(Bits64))
    }

    #[inline(always)]
    fn jump(&mut self, kind: Jump, target: Value<T>) {
        self.tier.jump(kind, target);
    }

    #[inline(always)]
    fn branch(&mut self, condition: Value<T>, target: Value<T>, is_probable: bool) {
        self.tier.branch(condition, target, is_probable);
    }

    #[inline(always)]
    fn push(&mut self) -> Attempt {
        let (window, count) = (self.tier.window(), self.special(Special::L));
        self.tier
            .give_up_if(window.above(LOCALS as u64 - HEADROOM))?;
        let hole = match self.place(self.instruction.x()) {
            Place::Local(number) => self.constant(number.into()),
            _ => count,
        };
        self.tier.save_window();
        self.tier
            .poke(Bits64, LOCALS_AT, (window + hole) << OCTA_SHIFT, hole);
        self.set_special(Special::L, count.at_least(hole + 1) - (hole + 1));
        self.tier.move_window(window + hole + 1);
        Ok(())
    }

    #[inline(always)]
    fn pop(&mut self) -> Attempt {
        let (window, count) = (self.tier.window(), self.special(Special::L));
        let (results, here) = (self.instruction.x(), window << OCTA_SHIFT);
        let wanted = self.constant(results.into());
        let hole = self.find_hole(window, count);
        let new_count = hole + wanted;
        self.tier
            .give_up_if(new_count.above(u64::from(self.assumed.first_global)))?;
        if results > 1 {
            self.tier.give_up_if((count + 1).below(wanted))?;
        }
        let new_window = (window - hole - 1) & INDEX_MASK;
        let (floor, spilled) = (self.field(offset_of!(State, stack_floor)), self.spilled());
        self.tier.give_up_if(new_window.below(floor))?;
        self.seldom(new_window.below(spilled), |this| {
            this.transfer(new_window, spilled, true);
            this.set_spilled(new_window);
        });
        if results > 1 {
            self.tier.save_window();
        }
        if let Some(main) = results.checked_sub(1) {
            let result = self.tier.get(Place::Local(main));
            self.tier.poke(Bits64, HOLE_AT, here, result);
        }
        let given_up = ((count + 1 - wanted) & (2 * COUNT_MASK + 1)) << OCTA_SHIFT;
        self.tier.clear(
            HOLE_AT + usize::from(results) * size_of::<u64>(),
            here,
            given_up,
        );
        self.set_special(Special::L, new_count);
        self.tier.move_window(new_window);
        Ok(())
    }

    #[inline(always)]
    fn rarely(&mut self, condition: Value<T>) -> Attempt<bool> {
        self.tier.give_up_if(condition).map(|()| false)
    }

    #[inline(always)]
    fn event(&mut self, event: Event, condition: Value<T>) -> Attempt {
        let matters = self.matters(event);
        self.tier.give_up_if(condition & matters)
    }

    #[inline(always)]
    fn uncommon(&mut self, operation: Operation, operands: Operands<Value<T>>) -> Attempt {
        self.floating(operation, operands)
    }
}
