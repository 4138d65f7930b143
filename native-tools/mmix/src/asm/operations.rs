//! What may stand in the opcode field, and the operands that each instruction takes.

use crate::object::Section;
use oldiron_mmix_isa::{Format, Operation, ROWS};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opcode {
    Machine(Operation),
    Set,
    Lda,
    Is,
    Loc,
    Prefix,
    Greg,
    Local,
    Bspec,
    Espec,
    /// `BYTE` to `OCTA`, by size.
    Data(u8),
    Section(Section),
    Global,
    Common,
    Align,
}

const PSEUDO: [(&str, Opcode); 19] = [
    ("SET", Opcode::Set),
    ("LDA", Opcode::Lda),
    ("IS", Opcode::Is),
    ("LOC", Opcode::Loc),
    ("PREFIX", Opcode::Prefix),
    ("GREG", Opcode::Greg),
    ("LOCAL", Opcode::Local),
    ("BSPEC", Opcode::Bspec),
    ("ESPEC", Opcode::Espec),
    ("BYTE", Opcode::Data(1)),
    ("WYDE", Opcode::Data(2)),
    ("TETRA", Opcode::Data(4)),
    ("OCTA", Opcode::Data(8)),
    ("TEXT", Opcode::Section(Section::Text)),
    ("DATA", Opcode::Section(Section::Data)),
    ("BSS", Opcode::Section(Section::Bss)),
    ("GLOBAL", Opcode::Global),
    ("COMMON", Opcode::Common),
    ("ALIGN", Opcode::Align),
];

impl Opcode {
    pub fn named(name: &[u8]) -> Option<Self> {
        static BY_NAME: LazyLock<FxHashMap<&[u8], Opcode>> = LazyLock::new(|| {
            let real = ROWS
                .iter()
                .map(|row| (row.mnemonic, Opcode::Machine(row.operation)));
            real.chain(PSEUDO)
                .map(|(name, opcode)| (name.as_bytes(), opcode))
                .collect()
        });
        BY_NAME.get(name).copied()
    }

    pub fn is_for_objects(self) -> bool {
        matches!(
            self,
            Self::Section(_) | Self::Global | Self::Common | Self::Align
        )
    }

    pub fn is_instruction(self) -> bool {
        matches!(self, Self::Machine(_) | Self::Set | Self::Lda)
    }

    pub fn takes_label(self) -> bool {
        self.is_instruction()
            || matches!(
                self,
                Self::Is | Self::Loc | Self::Greg | Self::Data(_) | Self::Common
            )
    }

    pub fn alignment(self) -> u64 {
        match self {
            Self::Data(size) => size.into(),
            _ if self.is_instruction() => 4,
            _ => 1,
        }
    }

    /// Whether `$X,address` may stand for `$X,$Y,Z`.
    pub fn refers_to_memory(self) -> bool {
        self == Self::Lda
            || matches!(self, Self::Machine(operation) if (Operation::Ldb..=Operation::Pushgo).contains(&operation))
    }

    /// How many operands it may have, and a sample of them.
    #[inline]
    pub fn usage(self) -> (std::ops::RangeInclusive<usize>, &'static str) {
        let operation = match self {
            Self::Machine(operation) => operation,
            Self::Set => return (2..=2, "$X,$Y or $X,number"),
            Self::Lda => Operation::Ldo,
            Self::Data(_) | Self::Global => return (1..=usize::MAX, ""),
            _ => return (1..=1, "one operand"),
        };
        match operation.row().format {
            Format::General if self.refers_to_memory() => {
                (2..=3, "$X,$Y,$Z or $X,$Y,Z or $X,address")
            }
            Format::ByteX => (2..=3, "X,$Y,$Z or X,$Y,Z or X,address"),
            Format::General => (3..=3, "$X,$Y,$Z or $X,$Y,Z"),
            Format::Registers => (3..=3, "$X,$Y,$Z"),
            Format::ByteY | Format::Rounded => (2..=3, "$X,$Z or $X,Y,$Z"),
            Format::Wyde => (2..=2, "$X,number"),
            Format::Relative => (2..=2, "$X,address"),
            Format::Jump => (1..=1, "an address"),
            Format::Put => (2..=2, "a special register, then $Z or Z"),
            Format::Get => (2..=2, "$X, then a special register"),
            Format::Pop => (1..=2, "X,YZ"),
            Format::Save => (2..=2, "$X,0"),
            Format::Unsave => (1..=2, "$Z"),
            Format::Number => (1..=1, "a number"),
            Format::Bytes => (1..=3, "X,Y,Z"),
        }
    }
}

/// What belongs in a field. Anything else draws a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Register,
    Number,
    Either,
}

/// What belongs in X, in Y, and in the last field: Z, YZ or XYZ.
pub(super) fn wanted(operation: Operation) -> [Wanted; 3] {
    use Wanted::*;
    match (operation, operation.row().format) {
        (Operation::Pushgo, _) => [Either, Register, Either],
        (Operation::Pushj, _) => [Either, Number, Number],
        (_, Format::General) => [Register, Register, Either],
        (_, Format::ByteX) => [Number, Register, Either],
        (_, Format::ByteY) => [Register, Number, Either],
        (_, Format::Registers) => [Register; 3],
        (_, Format::Rounded) => [Register, Number, Register],
        (_, Format::Wyde | Format::Relative | Format::Get | Format::Save) => {
            [Register, Number, Number]
        }
        (_, Format::Put) => [Number, Number, Either],
        (_, Format::Unsave) => [Number, Number, Register],
        (_, Format::Jump | Format::Pop | Format::Number) => [Number; 3],
        (_, Format::Bytes) => [Either; 3],
    }
}
