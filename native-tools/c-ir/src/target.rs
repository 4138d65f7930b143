//! What the front end knows of a machine.

use crate::{FloatFormat, Module, Type};

/// Called with a size and an address, it makes room on the stack just below that address, and frees
/// all that was there. The address is an earlier result, or 0 for the end of the frame.
pub const STACK_ARRAY: &str = "__stack_array";

/// A back end.
pub trait Target: Sync {
    fn layout(&self) -> &Layout;

    /// Optimises the module if asked, and returns assembler text.
    fn compile(&self, module: Module, options: &Options) -> Result<String, CompileError>;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// `-O`
    pub optimise: bool,
    /// `-p`: count each function's calls.
    pub profile: bool,
}

/// A program that the machine cannot hold, such as one with a frame larger than its memory.
#[derive(Debug, thiserror::Error)]
#[error("{symbol}: {reason}")]
pub struct CompileError {
    /// The function or variable at fault.
    pub symbol: String,
    pub reason: String,
}

/// The sizes and conventions of C on a machine. `char`, `short` and `double` are everywhere 1, 2
/// and 8 bytes.
#[derive(Clone, Debug)]
pub struct Layout {
    /// The signed types.
    pub int: Type,
    pub long: Type,
    pub long_long: Option<Type>,
    /// An unsigned type, also `size_t`.
    pub pointer: Type,
    pub float: Type,
    pub char_is_signed: bool,
    /// A scalar is aligned to its size or to this, whichever is less.
    pub max_align: u32,
    /// Every structure and union is aligned, and so padded, to at least this.
    pub struct_align: u32,
    pub byte_order: ByteOrder,
    /// Whether the first bit-field takes the least significant bits of its unit.
    pub bit_fields_from_low_end: bool,
    /// Whether a bit-field of plain `int` is signed.
    pub bit_fields_are_signed: bool,
    pub float_format: FloatFormat,
    /// Whether the front end should evaluate a call's last argument first.
    pub arguments_right_to_left: bool,
    /// Each argument takes a multiple of this many bytes, which `va_arg` must know.
    pub argument_unit: u32,
    /// A larger argument is passed as its address.
    pub largest_argument: u32,
    /// Whether the back end makes its own code for `alloca` and for [`STACK_ARRAY`].
    pub can_grow_stack: bool,
    /// The size of the largest object.
    pub max_object: u32,
    /// Whether arithmetic can take an operand from memory, so that loading it twice costs little.
    pub has_memory_operands: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
    /// Little-endian 16-bit words, the most significant word first.
    Pdp,
}

impl ByteOrder {
    /// The offset, in a scalar of `size` bytes, of the byte that is `rank` places from the least significant.
    pub fn position(self, size: u32, rank: u32) -> u32 {
        match self {
            ByteOrder::Little => rank,
            ByteOrder::Pdp if size > 1 => (size - 1 - rank) ^ 1,
            ByteOrder::Big | ByteOrder::Pdp => size - 1 - rank,
        }
    }
}

impl Layout {
    pub fn align_of(&self, ty: Type) -> u32 {
        ty.size().min(self.max_align)
    }

    /// The type of a register that holds a `ty`: `F64`, or a signed integer no narrower than `int`.
    #[inline]
    pub fn held(&self, ty: Type) -> Type {
        if ty.is_float() {
            Type::F64
        } else {
            Type::integer(ty.size().max(self.int.size()), true)
        }
    }

    /// Stores a constant at the start of `image`. `bits` is an integer, or the bits of a
    /// [`Value::Float`](crate::Value::Float).
    pub fn write(&self, ty: Type, bits: u64, image: &mut [u8]) {
        let bits = match ty {
            Type::F32 => self.float_format.single_bits(bits).into(),
            _ => bits,
        };
        for rank in 0..ty.size() {
            image[self.byte_order.position(ty.size(), rank) as usize] = (bits >> (8 * rank)) as u8;
        }
    }

    /// The bits of the integer at the start of `image`.
    pub fn read(&self, ty: Type, image: &[u8]) -> u64 {
        let byte = |rank| image[self.byte_order.position(ty.size(), rank) as usize];
        (0..ty.size()).fold(0, |bits, rank| bits | u64::from(byte(rank)) << (8 * rank))
    }
}
