//! The interpreter's fast path: a handler for each opcode, which calls the next.

use super::program::{Assumed, Program};
use super::{Fast, Place, Span, Tier};
use crate::machine::{Abort, Attempt, Jump};
use crate::state::State;
use oldiron_engine::{BlockBuilder, BlockExit, Transfer, Val, Width};
use oldiron_mmix_isa::{BAD_GUESS_OOPS, Instruction, Operation};

/// Takes the rest of the block, starting with its own op.
type Handler = fn(&mut State, &[Op]) -> BlockExit;

pub struct Op {
    handler: Handler,
    address: u32,
    instruction: Instruction,
    assumed: Assumed,
}

#[inline(always)]
pub fn interpret(state: &mut State, ops: &[Op]) -> BlockExit {
    (ops[0].handler)(state, ops)
}

/// Whether what follows this instruction may be reached only by a jump, and may be data.
pub fn ends_block(instruction: Instruction) -> Option<Transfer> {
    use Operation::*;
    match instruction.row().operation {
        Pushj | Pushgo => Some(Transfer::Call),
        Go => Some(Transfer::Computed),
        Jmp | Pop | Trap | Trip | Resume => Some(Transfer::Plain),
        _ => None,
    }
}

/// A block runs through untaken branches.
pub fn decode(program: &Program, start: u64, block: &mut BlockBuilder<Op>) -> Op {
    let assumed = program.assumed;
    let op = |handler, pc: u64, instruction| Op {
        handler,
        address: pc as u32,
        instruction,
        assumed,
    };
    let mut pc = start;
    while !block.is_full() {
        let Some(instruction) = program.claims.fixed(pc).map(Instruction) else {
            return op(
                if pc == start { close_and_step } else { close },
                pc,
                Instruction(0),
            );
        };
        let (handler, transfer) = (
            HANDLERS[usize::from(instruction.opcode())],
            ends_block(instruction),
        );
        let oops = instruction.row().oops.into();
        block.push(
            op(handler, pc, instruction),
            pc,
            oops,
            transfer.unwrap_or(Transfer::Plain),
        );
        pc += 4;
        if transfer.is_some() {
            break;
        }
    }
    op(close, pc, Instruction(0))
}

fn close(_: &mut State, ops: &[Op]) -> BlockExit {
    BlockExit::to(ops.first().map_or(0, |op| op.address.into()), ops)
}

fn close_and_step(_: &mut State, ops: &[Op]) -> BlockExit {
    BlockExit::step(ops[0].address.into(), ops)
}

static HANDLERS: [Handler; 256] = {
    let mut table: [Handler; 256] = [close_and_step; 256];
    oldiron_engine::for_each_byte!(OPCODE => table[OPCODE] = handler::<{ OPCODE as u8 }>);
    table
};

fn handler<const OPCODE: u8>(state: &mut State, ops: &[Op]) -> BlockExit {
    let [op, next, ..] = ops else {
        return close(state, ops);
    };
    let mut machine = Fast {
        tier: Direct {
            state,
            target: None,
        },
        assumed: op.assumed,
        instruction: Instruction(u32::from(OPCODE) << 24 | op.instruction.xyz()),
        address: op.address.into(),
    };
    if machine.run(OPCODE).is_err() {
        std::hint::cold_path();
        return BlockExit::step(op.address.into(), ops);
    }
    match machine.tier.target {
        Some(pc) => BlockExit::to(pc, &ops[1..]),
        None => (next.handler)(state, &ops[1..]),
    }
}

/// The tier whose values are numbers.
struct Direct<'a> {
    state: &'a mut State,
    target: Option<u64>,
}

impl Direct<'_> {
    #[inline(always)]
    fn octa(&mut self, place: Place) -> &mut u64 {
        let state = &mut *self.state;
        match place {
            Place::Global(number) => &mut state.globals[usize::from(number)],
            Place::Local(number) => {
                &mut state.locals[((state.window + u64::from(number)) & super::INDEX_MASK) as usize]
            }
            Place::Tally => &mut state.tally,
        }
    }

    #[inline(always)]
    fn bytes(&mut self, offset: usize, index: Val<u64>, length: u64) -> &mut [u8] {
        &mut bytemuck::bytes_of_mut(self.state)[offset + index.0 as usize..][..length as usize]
    }
}

impl Tier for Direct<'_> {
    type Bits = u64;
    type Rarely = ();

    #[inline(always)]
    fn constant(&self, value: u64) -> Val<u64> {
        Val(value)
    }

    #[inline(always)]
    fn get(&mut self, place: Place) -> Val<u64> {
        Val(*self.octa(place))
    }

    #[inline(always)]
    fn set(&mut self, place: Place, value: Val<u64>) {
        *self.octa(place) = value.0;
    }

    #[inline(always)]
    fn peek(&mut self, width: Width, offset: usize, index: Val<u64>) -> Val<u64> {
        let mut value = [0; 8];
        value[..width.bytes() as usize].copy_from_slice(self.bytes(offset, index, width.bytes()));
        Val(u64::from_le_bytes(value))
    }

    #[inline(always)]
    fn poke(&mut self, width: Width, offset: usize, index: Val<u64>, value: Val<u64>) {
        let value = &value.0.to_le_bytes()[..width.bytes() as usize];
        self.bytes(offset, index, width.bytes())
            .copy_from_slice(value);
    }

    #[inline(always)]
    fn clear(&mut self, offset: usize, index: Val<u64>, bytes: Val<u64>) {
        self.bytes(offset, index, bytes.0).fill(0);
    }

    #[inline(always)]
    fn copy_reversed(&mut self, to: Span<u64>, from: Span<u64>, octas: Val<u64>) {
        for offset in (0..octas.0 * 8).step_by(8) {
            let octa = self.peek(Width::Bits64, from.0, from.1 + offset);
            self.poke(
                Width::Bits64,
                to.0,
                to.1 + offset,
                octa.reverse_bytes(Width::Bits64),
            );
        }
    }

    #[inline(always)]
    fn begin_rarely(&mut self, condition: Val<u64>) -> Option<()> {
        (condition.0 != 0).then_some(())
    }

    #[inline(always)]
    fn end_rarely(&mut self, (): (), _: Val<u64>) {}

    #[inline(always)]
    fn give_up_if(&mut self, condition: Val<u64>) -> Attempt {
        (condition.0 == 0).then_some(()).ok_or(Abort)
    }

    #[inline(always)]
    fn window(&mut self) -> Val<u64> {
        Val(self.state.window)
    }

    #[inline(always)]
    fn save_window(&mut self) {}

    #[inline(always)]
    fn move_window(&mut self, window: Val<u64>) {
        self.state.window = window.0;
    }

    #[inline(always)]
    fn jump(&mut self, _: Jump, target: Val<u64>) {
        self.target = Some(target.0);
    }

    #[inline(always)]
    fn branch(&mut self, condition: Val<u64>, target: Val<u64>, is_probable: bool) {
        self.state.unmetered_oops += (condition.0 ^ u64::from(is_probable)) * BAD_GUESS_OOPS;
        if condition.0 != 0 {
            self.target = Some(target.0);
        }
    }
}
