//! The PDP-11 as the engine sees it.

use crate::eae;
use crate::predecoded::{self, Op};
use crate::state::{Registers, SLOTS, State};
use crate::stepper::{self, Event};
use crate::text::{Program, TextKind};
use crate::translator;
use oldiron_engine::{BlockBuilder, BlockExit, Emitter, Flow, Halt, Isa, Slot};
use oldiron_pdp11_isa::Register;

pub struct Pdp11;

impl Isa for Pdp11 {
    type State = State;
    type Program = Program;
    type Op = Op;
    type Stop = Event;

    const ALIGNMENT_SHIFT: u32 = 1;
    const SLOTS: &'static [Slot] = &SLOTS;
    const PROBES: bool = true;

    fn pc(state: &State) -> u64 {
        state.registers.general[Register::Pc as usize].into()
    }

    fn set_pc(state: &mut State, pc: u64) {
        state.registers.general[Register::Pc as usize] = pc as u16;
    }

    fn step(state: &mut State, program: &Program, pc: u64) -> Result<u64, Halt<Event>> {
        stepper::step(state, program, pc as u16)
    }

    fn decode(program: &Program, pc: u64, block: &mut BlockBuilder<Op>) -> Op {
        predecoded::decode(program, pc as u16, block)
    }

    #[inline(always)]
    fn interpret(state: &mut State, ops: &[Op]) -> BlockExit {
        predecoded::interpret(state, ops)
    }

    fn translate<'g>(program: &Program, emitter: &mut Emitter<'g>, pc: u64) -> Flow<'g> {
        translator::translate(program, emitter, pc as u16)
    }

    fn identity(program: &Program) -> Vec<u8> {
        program.identity()
    }

    fn assumptions(program: &Program) -> Vec<u8> {
        program.claims()
    }

    fn adopt(_: &mut State, program: &Program, assumptions: &[u8]) -> bool {
        program.adopt(assumptions)
    }

    fn checkpoint(state: &State, saved: &mut Vec<u8>) {
        saved.extend_from_slice(bytemuck::bytes_of(&state.registers));
        for range in state.memory.writable().into_iter().chain([eae::REGISTERS]) {
            saved.extend_from_slice(state.memory.bytes(range));
        }
    }

    /// Stray stores into unmapped memory can stay, since mapping clears it.
    fn roll_back(state: &mut State, program: &Program, saved: &[u8]) {
        let (registers, mut saved) = saved.split_at(size_of::<Registers>());
        state.registers = bytemuck::pod_read_unaligned(registers);
        for range in state.memory.writable().into_iter().chain([eae::REGISTERS]) {
            let bytes;
            (bytes, saved) = saved.split_at(range.len());
            state.memory.bytes_mut(range).copy_from_slice(bytes);
        }
        if program.kind == TextKind::Pure {
            state
                .memory
                .bytes_mut(program.range())
                .copy_from_slice(&program.bytes);
        }
    }
}
