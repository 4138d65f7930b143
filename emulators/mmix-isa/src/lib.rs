//! The MMIX instruction table: encoding, syntax and timing. The CPU, the tracer, the disassembler
//! and the assembler all read it, and it depends on nothing.

mod instruction;
mod names;
mod table;

pub use instruction::{Disassembly, Instruction, disassemble};
pub use names::{
    Call, DATA_SEGMENT, Event, POOL_SEGMENT, Rounding, STACK_SEGMENT, Special, TEXT_SEGMENT,
};
pub use table::{BAD_GUESS_OOPS, Format, Operation, ROWS, Row};
