//! The C compiler's MMIX back end: from the intermediate form to text for `mmixal -c`.

mod convention;
mod extension;
mod print;
mod select;

use oldiron_c_ir::*;
use oldiron_c_risc::{Finished, Machine, Registers, Signature, Syntax, Unit};

/// Carries the address for an aggregate result.
const BUFFER: u8 = 251;

#[derive(Clone, Copy, Debug, Default)]
pub struct Mmix;

pub const LAYOUT: Layout = Layout {
    int: Type::I32,
    long: Type::I64,
    long_long: Some(Type::I64),
    pointer: Type::U64,
    float: Type::F32,
    char_is_signed: true,
    max_align: 8,
    struct_align: 1,
    byte_order: ByteOrder::Big,
    bit_fields_from_low_end: false,
    bit_fields_are_signed: true,
    float_format: FloatFormat::Ieee,
    arguments_right_to_left: false,
    argument_unit: 8,
    largest_argument: 8,
    can_grow_stack: true,
    max_object: 1 << 30,
    has_memory_operands: false,
};

impl Target for Mmix {
    fn layout(&self) -> &Layout {
        &LAYOUT
    }

    fn compile(&self, module: Module, options: &Options) -> Result<String, CompileError> {
        oldiron_c_risc::compile::<Self>(module, options).map(print::within_reach)
    }
}

/// Every program has at least these.
const LOCALS: &[u8] = &[
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
    26, 27, 28, 29, 30, 31,
];

impl Machine for Mmix {
    const LAYOUT: &'static Layout = &LAYOUT;
    const REGISTERS: &'static Registers = &Registers {
        all: LOCALS,
        // The rest are for a call's result and its arguments.
        preserved: LOCALS.split_at(31 - convention::IN_REGISTERS).0,
        is_stack: true,
        first: 0,
        callee: 255,
        buffer: Some(BUFFER),
        far_frame: None,
        exclusive_or: "XOR %d,%a,%b",
    };
    const SYNTAX: &'static Syntax = &print::SYNTAX;
    // A branch spans 65,535 instructions, and a line is at most five.
    const BRANCH_REACH: usize = 13_000;
    type Select = select::Choice;

    fn lower(function: &mut Function, _: &mut Unit) -> Signature {
        convention::lower(function)
    }

    fn print_function(unit: &mut Unit, function: &Finished) {
        print::function(unit, function);
    }

    fn print_data(unit: &mut Unit, data: &[Data]) {
        print::data(unit, data);
    }
}
