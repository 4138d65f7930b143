//! MMIX as the engine sees it.

use super::predecoded::{self, Op};
use super::program::{Assumed, Program};
use super::translator;
use crate::state::State;
use crate::step::Stop;
use crate::stepper;
use oldiron_engine::{BlockBuilder, BlockExit, Emitter, Flow, Halt, Isa, Slot, Width};
use oldiron_mmix_isa::{Instruction, Operation, Special};

pub struct Mmix;

pub enum Pause {
    Stop(Stop),
    /// The next instruction needs the counts to be up to date.
    ForStepper,
    /// The program, or the address at which it goes on, may no longer suit the engine.
    ToLookAgain,
}

fn needs_counts(instruction: Instruction) -> bool {
    match instruction.row().operation {
        Operation::Get => [Special::I as u8, Special::U as u8].contains(&instruction.z()),
        operation => operation == Operation::Resume,
    }
}

impl Isa for Mmix {
    type State = State;
    type Program = Program;
    type Op = Op;
    type Stop = Pause;

    const ALIGNMENT_SHIFT: u32 = 2;
    const SLOTS: &'static [Slot] = &translator::SLOTS;

    fn pc(state: &State) -> u64 {
        state.pc
    }

    fn set_pc(state: &mut State, pc: u64) {
        state.pc = pc;
    }

    fn step(state: &mut State, program: &Program, pc: u64) -> Result<u64, Halt<Pause>> {
        state.pc = pc;
        if needs_counts(Instruction(state.memory.load(Width::Bits32, pc) as u32)) {
            return Err(Halt {
                stop: Pause::ForStepper,
                retired: false,
            });
        }
        let stop = stepper::advance(state).map(Pause::Stop);
        // The meter counts it.
        state.counts.instructions = state.counts.instructions.wrapping_sub(1);
        state.locate_stack();
        let must_look = (state.pc as i64) < 0
            || Assumed::of(state) != program.assumed
            || program.has_been_rewritten(state);
        match stop.or(must_look.then_some(Pause::ToLookAgain)) {
            Some(stop) => Err(Halt {
                stop,
                retired: true,
            }),
            None => Ok(state.pc),
        }
    }

    fn prepare(state: &mut State, program: &Program, pc: u64) {
        program.fix_from(state, pc);
    }

    fn decode(program: &Program, pc: u64, block: &mut BlockBuilder<Op>) -> Op {
        predecoded::decode(program, pc, block)
    }

    #[inline(always)]
    fn interpret(state: &mut State, ops: &[Op]) -> BlockExit {
        predecoded::interpret(state, ops)
    }

    fn translate<'g>(program: &Program, emitter: &mut Emitter<'g>, pc: u64) -> Flow<'g> {
        translator::translate(program, emitter, pc)
    }

    fn identity(program: &Program) -> Vec<u8> {
        program.identity()
    }

    fn assumptions(program: &Program) -> Vec<u8> {
        program.claims.to_bytes()
    }

    fn adopt(state: &mut State, program: &Program, assumptions: &[u8]) -> bool {
        program.adopt(state, assumptions)
    }
}
