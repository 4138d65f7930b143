//! The P32W instruction table: encoding, syntax and timing. The CPU, the disassembler and the
//! assembler all read it, and it depends on nothing.

mod disassemble;
mod table;
mod word;

pub use disassemble::{Disassembly, disassemble};
pub use table::{Mnemonic, ROWS, Row, decode};
pub use word::{CONTROL_REGISTERS, Format, REGISTERS, SP, Word};
