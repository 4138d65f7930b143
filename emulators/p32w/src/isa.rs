//! The P32W as the engine sees it.

use crate::memory::PAGE;
use crate::predecoded::{self, Op};
use crate::programs::Program;
use crate::state::{SLOTS, State, program_page};
use crate::translator;
use oldiron_engine::{BlockBuilder, BlockExit, Emitter, Flow, Halt, Isa, Slot, Symbol, Val};

pub struct P32w;

/// The engine has come to something that only the [`Cpu`](crate::Cpu) can deal with.
pub struct Unusual;

impl Isa for P32w {
    type State = State;
    type Program = Program;
    type Op = Op;
    type Stop = Unusual;

    const ALIGNMENT_SHIFT: u32 = 2;
    const SLOTS: &'static [Slot] = &SLOTS;
    const FETCH_PAGE: Option<u64> = Some(PAGE as u64);

    fn pc(state: &State) -> u64 {
        state.registers.pc.into()
    }

    fn set_pc(state: &mut State, pc: u64) {
        state.registers.pc = pc as u32;
    }

    fn step(state: &mut State, _: &Program, pc: u64) -> Result<u64, Halt<Unusual>> {
        P32w::set_pc(state, pc);
        Err(Halt {
            stop: Unusual,
            retired: false,
        })
    }

    #[inline(always)]
    fn can_fetch(state: &State, pc: u64) -> bool {
        state.fetchable[state.registers.mode() as usize][program_page(pc as u32)] != 0
    }

    fn translate_can_fetch<'g>(
        program: &Program,
        emitter: &mut Emitter<'g>,
        pc: u64,
    ) -> Val<Symbol<'g>> {
        translator::can_fetch(program, emitter, pc as u32)
    }

    fn prepare(state: &mut State, program: &Program, pc: u64) {
        predecoded::prepare(state, program, pc as u32);
    }

    fn decode(program: &Program, pc: u64, block: &mut BlockBuilder<Op>) -> Op {
        predecoded::decode(program, pc as u32, block)
    }

    #[inline(always)]
    fn interpret(state: &mut State, ops: &[Op]) -> BlockExit {
        predecoded::interpret(state, ops)
    }

    fn translate<'g>(program: &Program, emitter: &mut Emitter<'g>, pc: u64) -> Flow<'g> {
        translator::translate(program, emitter, pc as u32)
    }

    fn identity(program: &Program) -> Vec<u8> {
        program.identity.clone()
    }

    fn assumptions(program: &Program) -> Vec<u8> {
        program.claims.to_bytes()
    }

    fn adopt(state: &mut State, program: &Program, assumptions: &[u8]) -> bool {
        program.adopt(state, assumptions)
    }
}
