//! The interpreter's fast path: a handler for each instruction and mode, which calls the next.

use crate::machine::{Abort, Attempt, Jump, Machine, state_accessors};
use crate::meaning::execute;
use crate::memory::{Direction, PAGE};
use crate::programs::{Fetched, Program};
use crate::state::{Control, Mode, State};
use oldiron_engine::{BlockBuilder, BlockExit, Transfer, Val, Width};
use oldiron_p32w_isa::{Mnemonic, ROWS, Word, decode as row_of};

/// Takes the rest of the block, starting with its own op.
type Handler = fn(&mut State, &[Op]) -> BlockExit;

pub struct Op {
    handler: Handler,
    address: u32,
    word: Word,
    second_word: u32,
}

#[inline(always)]
pub fn interpret(state: &mut State, ops: &[Op]) -> BlockExit {
    (ops[0].handler)(state, ops)
}

/// Whether the instruction after this one may be reached only by a jump, and may be data.
fn ends_block(mnemonic: Mnemonic) -> Option<Transfer> {
    use Mnemonic::*;
    match mnemonic {
        Call | Callr => Some(Transfer::Call),
        Jr => Some(Transfer::Computed),
        Jmp | Ret | Halt | Rte | Syscall | Break => Some(Transfer::Plain),
        _ => None,
    }
}

/// Fixes the words from `pc` to the first that does not run on, within its page.
pub fn prepare(state: &State, program: &Program, pc: u32) {
    let mut is_operand = false;
    for address in (pc..=pc | (PAGE - 1)).step_by(4) {
        let word = state
            .fetch(program.mode, address)
            .expect("the engine has asked");
        let mnemonic = row_of(word).map(|row| row.mnemonic).filter(|_| !is_operand);
        let is_code = is_operand || mnemonic.is_some() || address == pc;
        if !(is_code && program.claims.fix(address.into(), word))
            || mnemonic.and_then(ends_block).is_some()
        {
            break;
        }
        is_operand = mnemonic == Some(Mnemonic::Li32);
    }
}

/// A block runs through untaken branches, to the end of its page at most.
pub fn decode(program: &Program, start: u32, block: &mut BlockBuilder<Op>) -> Op {
    let mut pc = start;
    while !block.is_full() && pc / PAGE == start / PAGE {
        let Some(Fetched {
            row,
            word,
            second_word,
        }) = program.instruction(pc)
        else {
            return closing(if pc == start { close_and_step } else { close }, pc);
        };
        let handler = HANDLERS[program.mode as usize][usize::from(row.opcode)];
        let op = Op {
            handler,
            address: pc,
            word,
            second_word,
        };
        let transfer = ends_block(row.mnemonic);
        block.push(
            op,
            pc.into(),
            row.cycles.into(),
            transfer.unwrap_or(Transfer::Plain),
        );
        pc = pc.wrapping_add(row.format.length());
        if transfer.is_some() {
            break;
        }
    }
    closing(close, pc)
}

fn closing(handler: Handler, address: u32) -> Op {
    Op {
        handler,
        address,
        word: Word(0),
        second_word: 0,
    }
}

fn close(_: &mut State, ops: &[Op]) -> BlockExit {
    BlockExit::to(ops.first().map_or(0, |op| op.address.into()), ops)
}

fn close_and_step(_: &mut State, ops: &[Op]) -> BlockExit {
    BlockExit::step(ops[0].address.into(), ops)
}

const fn handlers<const MODE: usize>() -> [Handler; 256] {
    let mut table: [Handler; 256] = [close_and_step; 256];
    oldiron_engine::for_each_byte!(ROW => if ROW < ROWS.len() {
        table[ROWS[ROW % ROWS.len()].opcode as usize] = handler::<{ ROW % ROWS.len() }, MODE>;
    });
    table
}

static HANDLERS: [[Handler; 256]; 2] = [handlers::<0>(), handlers::<1>()];

fn handler<const ROW: usize, const MODE: usize>(state: &mut State, ops: &[Op]) -> BlockExit {
    let [op, next, ..] = ops else {
        return close(state, ops);
    };
    let mode = const { [Mode::User, Mode::Supervisor][MODE] };
    let mut machine = Predecoded {
        state,
        op,
        mode,
        target: None,
    };
    if execute(&mut machine, const { &ROWS[ROW] }, op.word).is_err() {
        std::hint::cold_path();
        return BlockExit::step(op.address.into(), ops);
    }
    match machine.target {
        Some(pc) => BlockExit::to(pc, &ops[1..]),
        None => (next.handler)(state, &ops[1..]),
    }
}

struct Predecoded<'a> {
    state: &'a mut State,
    op: &'a Op,
    mode: Mode,
    target: Option<u64>,
}

impl Predecoded<'_> {
    #[inline(always)]
    fn reach(&self, direction: Direction, width: Width, address: Val<u64>) -> Attempt<u32> {
        let memory = &self.state.memory;
        (memory.follow(self.mode, direction, width, address.0 as u32)).ok_or(Abort)
    }
}

impl Machine for Predecoded<'_> {
    state_accessors!(state);

    #[inline(always)]
    fn pc(&self) -> u32 {
        self.op.address
    }

    #[inline(always)]
    fn second_word(&mut self) -> Attempt<Val<u64>> {
        Ok(Val(self.op.second_word.into()))
    }

    #[inline(always)]
    fn load(&mut self, width: Width, address: Val<u64>) -> Attempt<Val<u64>> {
        let physical = self.reach(Direction::Read, width, address)?;
        Ok(Val(self.state.memory.read(width, physical).into()))
    }

    #[inline(always)]
    fn store(&mut self, width: Width, address: Val<u64>, value: Val<u64>) -> Attempt {
        let physical = self.reach(Direction::Write, width, address)?;
        self.state.memory.write(width, physical, value.0 as u32);
        Ok(())
    }

    #[inline(always)]
    fn check_target(&mut self, target: Val<u64>) -> Attempt {
        target.0.is_multiple_of(4).then_some(()).ok_or(Abort)
    }

    #[inline(always)]
    fn jump(&mut self, _: Jump, target: Val<u64>) {
        self.target = Some(target.0);
    }
}
