//! Putting the value of an operand into its place, now or once the whole source has been read.

use super::cursor::{Cursor, Result, fault};
use super::symbols::{Base, Part, Value};
use super::{Assembler, Line};
use crate::{Kind, Section};

const MOST_DEFERRED: usize = 4_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Byte,
    Half,
    Word,
    Signed,
    /// As `Signed`, and the top 32 KB of memory count as negative.
    Displacement,
    Unsigned,
    /// That of `lui`.
    Upper,
    /// That of `ori`.
    Lower,
    Shift,
    Scale,
    Offset,
    Increment,
    Control,
    Branch,
    Jump,
}

impl Field {
    /// The least and greatest values, the width in bits, and the lowest bit.
    fn shape(self) -> (i128, i128, u32, u32) {
        match self {
            Self::Byte => (-0x80, 0xFF, 8, 0),
            Self::Half => (-0x8000, 0xFFFF, 16, 0),
            Self::Word => (-0x8000_0000, 0xFFFF_FFFF, 32, 0),
            Self::Signed | Self::Displacement | Self::Branch => (-0x8000, 0x7FFF, 16, 0),
            Self::Unsigned | Self::Upper | Self::Lower => (0, 0xFFFF, 16, 0),
            Self::Shift => (0, 31, 5, 0),
            Self::Scale => (0, 3, 2, 0),
            Self::Offset => (-0x80, 0x7F, 8, 8),
            Self::Increment => (-0x80, 0x7F, 8, 0),
            Self::Control => (0, 15, 4, 16),
            Self::Jump => (-0x80_0000, 0x7F_FFFF, 24, 0),
        }
    }

    /// How many bytes hold it.
    pub fn size(self) -> usize {
        match self {
            Self::Byte => 1,
            Self::Half => 2,
            _ => 4,
        }
    }

    /// The bits that stand for `number` in a word at `address`.
    pub fn encode(self, number: i128, address: u32, column: usize) -> Result<u32> {
        let (least, greatest, width, lowest) = self.shape();
        let number = match (self, number) {
            (Self::Displacement, 0xFFFF_8000..=0xFFFF_FFFF) => number - (1 << 32),
            (Self::Scale, 1 | 2 | 4 | 8) => number.trailing_zeros().into(),
            (Self::Scale, _) => return fault(column, "the scale must be 1, 2, 4 or 8"),
            (Self::Branch | Self::Jump, _) => {
                let target = Self::Word.encode(number, address, column)?;
                let distance = target.wrapping_sub(address + 4) as i32;
                if distance % 4 != 0 {
                    return fault(
                        column,
                        format!("the target 0x{target:X} is not word-aligned"),
                    );
                }
                let words = i128::from(distance / 4);
                if !(least..=greatest).contains(&words) {
                    return fault(
                        column,
                        format!("the target is out of range ({words} words away)"),
                    );
                }
                words
            }
            _ => number,
        };
        if !(least..=greatest).contains(&number) {
            return fault(
                column,
                format!("{number} is out of range ({least} to {greatest})"),
            );
        }
        Ok((number as u32 & u32::MAX >> (32 - width)) << lowest)
    }
}

/// An operand that is read again at the end, in source order, which is that of the relocations.
pub(super) struct Deferred {
    pub line: Line,
    pub column: u32,
    pub section: Section,
    /// The value of `.`.
    pub line_start: u32,
    pub address: u32,
    pub field: Field,
}

/// A relocation, whose target is still a `Base`.
pub(super) struct Reference {
    pub section: Section,
    pub address: u32,
    pub kind: Kind,
    pub target: Base,
    pub addend: i32,
}

impl Assembler<'_> {
    /// Reads an operand for the next thing emitted, and gives its bits, or 0 if they come later.
    pub(super) fn operand(&mut self, cursor: &mut Cursor, field: Field) -> Result<u32> {
        let (column, address) = (cursor.column, self.position());
        let value = self.expression(cursor)?;
        if let Some(bits) = self.settle(value, field, address, column)? {
            return Ok(bits);
        }
        if self.deferred.len() == MOST_DEFERRED {
            return fault(
                column,
                format!("there are more than {MOST_DEFERRED} references"),
            );
        }
        let (line, section, line_start) = (self.line, self.section, self.line_start);
        self.deferred.push(Deferred {
            line,
            column: column as u32,
            section,
            line_start,
            address,
            field,
        });
        Ok(0)
    }

    /// The bits for `value`, if no linker is needed to know them.
    fn settle(
        &self,
        value: Value,
        field: Field,
        address: u32,
        column: usize,
    ) -> Result<Option<u32>> {
        let origin = match field {
            Field::Branch | Field::Jump => self.address(self.section, 0).base,
            _ => Base::Absolute,
        };
        let settled = value.base == origin && value.part == Part::Whole;
        settled
            .then(|| field.encode(value.offset, address, column))
            .transpose()
    }

    pub(super) fn resolve(&mut self, deferred: &Deferred, text: &str) -> Result<()> {
        let &Deferred {
            section,
            address,
            field,
            ..
        } = deferred;
        (self.section, self.line_start) = (section, deferred.line_start);
        let column = deferred.column as usize;
        let value = self.expression(&mut Cursor::new(text, column))?;
        if let Some(bits) = self.settle(value, field, address, column)? {
            let place = &mut self.images[section as usize][address as usize..][..field.size()];
            place
                .iter_mut()
                .zip(bits.to_le_bytes())
                .for_each(|(byte, bits)| *byte |= bits);
            return Ok(());
        }
        let kind = match (field, value.part, value.base) {
            (.., Base::Absolute) => {
                return fault(
                    column,
                    "an object cannot jump to a fixed address; use li and jr",
                );
            }
            (Field::Word, Part::Whole, _) => Kind::Abs32,
            (Field::Jump, Part::Whole, _) => Kind::J24,
            (Field::Upper, Part::High, _) => Kind::Hi16,
            (Field::Lower, Part::Low, _) => Kind::Lo16,
            (.., Base::Undefined(symbol)) => return self.not_relocatable(symbol, column),
            (Field::Branch, ..) => {
                return fault(column, "a branch cannot leave its section; use jmp");
            }
            _ => {
                let rule =
                    "a relocatable value fits only .word, la, li, jmp, call, lui hi() and ori lo()";
                return fault(column, rule);
            }
        };
        let addend = Field::Word.encode(value.offset, address, column)? as i32;
        self.references.push(Reference {
            section,
            address,
            kind,
            target: value.base,
            addend,
        });
        Ok(())
    }
}
