//! The machine whose values are symbols: running an instruction on it emits the instruction.

use crate::machine::{Abort, Attempt, Jump, Machine, TAKEN_CYCLES};
use crate::meaning::execute;
use crate::memory::{BIAS, Direction, PAGE, physical_mask};
use crate::programs::{Fetched, Program};
use crate::state::{Control, Mode, State, program_page};
use oldiron_engine::{Emitter, Flow, Symbol, Val, Width};
use std::mem::offset_of;

type Value<'g> = Val<Symbol<'g>>;

const MEMORY: usize = offset_of!(State, memory.bytes);
const SHORTCUTS: usize = offset_of!(State, memory.shortcuts);
const FETCHABLE: usize = offset_of!(State, fetchable);
/// The size of the table for one mode and direction.
const SHORTCUT_TABLE: usize = (MEMORY - SHORTCUTS) / 4;
const FETCHABLE_TABLE: usize = (SHORTCUTS - FETCHABLE) / 2;

struct Translator<'a, 'g> {
    emitter: &'a mut Emitter<'g>,
    mode: Mode,
    pc: u32,
    next: u64,
    second_word: u32,
    flow: Option<Flow<'g>>,
}

pub fn translate<'g>(program: &Program, emitter: &mut Emitter<'g>, pc: u32) -> Flow<'g> {
    let Some(Fetched {
        row,
        word,
        second_word,
    }) = program.instruction(pc)
    else {
        return program.claims.refusal(pc.into());
    };
    let next = pc.wrapping_add(row.format.length()).into();
    let onward = Flow::Jump(emitter.constant(next));
    let mode = program.mode;
    let mut translator = Translator {
        emitter,
        mode,
        pc,
        next,
        second_word,
        flow: None,
    };
    translator.charge(row.cycles.into());
    match execute(&mut translator, row, word) {
        Ok(()) => translator.flow.unwrap_or(onward),
        Err(Abort) => Flow::Decline,
    }
}

pub fn can_fetch<'g>(program: &Program, emitter: &mut Emitter<'g>, pc: u32) -> Value<'g> {
    let table = FETCHABLE + program.mode as usize * FETCHABLE_TABLE;
    let entry = emitter.constant((program_page(pc) * size_of::<u16>()) as u64);
    emitter.load(Width::Bits16, table, entry).differs(0)
}

impl<'g> Translator<'_, 'g> {
    /// [`Memory::follow`](crate::memory::Memory::follow), translated.
    fn reach(&mut self, direction: Direction, width: Width, address: Value<'g>) -> Value<'g> {
        let table = SHORTCUTS + (self.mode as usize * 2 + direction as usize) * SHORTCUT_TABLE;
        let entry = (address >> u64::from(PAGE.ilog2())) << u64::from(size_of::<u64>().ilog2());
        let shortcut = self.emitter.load(Width::Bits64, table, entry);
        self.emitter
            .within(shortcut + address + BIAS, physical_mask(width))
    }

    fn control_entry(&self, control: Control) -> (usize, Value<'g>) {
        let entry = self.constant((control as usize * size_of::<u32>()) as u64);
        (offset_of!(State, registers.control), entry)
    }
}

impl<'g> Machine for Translator<'_, 'g> {
    type Bits = Symbol<'g>;

    fn constant(&self, value: u64) -> Value<'g> {
        self.emitter.constant(value)
    }

    fn pc(&self) -> u32 {
        self.pc
    }

    fn register(&mut self, number: u8) -> Value<'g> {
        match number {
            0 => self.constant(0),
            _ => self.emitter.get(number.into()),
        }
    }

    fn set_register(&mut self, number: u8, value: Value<'g>) {
        if number != 0 {
            self.emitter.set(number.into(), value);
        }
    }

    fn control(&mut self, control: Control) -> Value<'g> {
        let (table, entry) = self.control_entry(control);
        self.emitter.load(Width::Bits32, table, entry)
    }

    fn store_control(&mut self, control: Control, value: Value<'g>) {
        let (table, entry) = self.control_entry(control);
        self.emitter.store(Width::Bits32, table, entry, value);
    }

    fn second_word(&mut self) -> Attempt<Value<'g>> {
        Ok(self.constant(self.second_word.into()))
    }

    fn load(&mut self, width: Width, address: Value<'g>) -> Attempt<Value<'g>> {
        let physical = self.reach(Direction::Read, width, address);
        Ok(self.emitter.load(width, MEMORY, physical))
    }

    fn store(&mut self, width: Width, address: Value<'g>, value: Value<'g>) -> Attempt {
        let physical = self.reach(Direction::Write, width, address);
        self.emitter.store(width, MEMORY, physical, value);
        Ok(())
    }

    fn check_target(&mut self, target: Value<'g>) -> Attempt {
        self.emitter.step_if(target & 3);
        Ok(())
    }

    fn jump(&mut self, kind: Jump, target: Value<'g>) {
        self.flow = Some(kind.flow(target, self.next));
    }

    fn branch(&mut self, condition: Value<'g>, target: u32) {
        self.flow = Some(Flow::Branch {
            condition,
            target: target.into(),
            next: self.next,
            extra_cycles: TAKEN_CYCLES as i64,
        });
    }

    fn charge(&mut self, cycles: u64) {
        self.emitter.charge(self.constant(cycles));
    }
}
