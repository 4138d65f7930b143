//! The C compiler's P32W back end: from the intermediate form to text for `p32asm`.

mod convention;
mod increments;
mod pairs;
mod print;
mod select;

use oldiron_c_ir::*;
use oldiron_c_risc::{Finished, Machine, Registers, Signature, Syntax, Unit, code::Code};

/// An object that may print a `double` names this.
pub const FLOATING_PRINTF: &str = "__printf_fp";

/// Reaches the far parts of a large frame.
const FAR: u8 = 7;

#[derive(Clone, Copy, Debug, Default)]
pub struct P32w;

pub const LAYOUT: Layout = Layout {
    int: Type::I32,
    long: Type::I32,
    long_long: Some(Type::I64),
    pointer: Type::U32,
    float: Type::F64,
    char_is_signed: true,
    max_align: 4,
    struct_align: 1,
    byte_order: ByteOrder::Little,
    bit_fields_from_low_end: true,
    bit_fields_are_signed: true,
    float_format: FloatFormat::Ieee,
    arguments_right_to_left: false,
    argument_unit: 4,
    largest_argument: u32::MAX,
    can_grow_stack: true,
    max_object: 1 << 28,
    has_memory_operands: false,
};

impl Target for P32w {
    fn layout(&self) -> &Layout {
        &LAYOUT
    }

    fn compile(&self, module: Module, options: &Options) -> Result<String, CompileError> {
        oldiron_c_risc::compile::<Self>(module, options)
    }
}

impl Machine for P32w {
    const LAYOUT: &'static Layout = &LAYOUT;
    const REGISTERS: &'static Registers = &Registers {
        all: &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13],
        preserved: &[8, 9, 10, 11, 12, 13],
        is_stack: false,
        first: 1,
        callee: 5,
        buffer: None,
        far_frame: Some((32_000, FAR)),
        exclusive_or: "xor",
    };
    const SYNTAX: &'static Syntax = &print::SYNTAX;
    // A branch spans 32,767 words, and a line is at most three.
    const BRANCH_REACH: usize = 10_000;
    type Select = select::Choice;

    fn lower(function: &mut Function, unit: &mut Unit) -> Signature {
        convention::lower(function, unit)
    }

    fn legalise(function: &mut Function, signature: &mut Signature, unit: &mut Unit) {
        pairs::split(function, signature, unit);
    }

    fn improve(code: &mut Code) {
        increments::combine(code);
    }

    fn print_function(unit: &mut Unit, function: &Finished) {
        print::function(unit, function);
    }

    fn print_data(unit: &mut Unit, data: &[Data]) {
        print::data(unit, data);
    }
}
