//! Instructions, real and pseudo.

use super::Assembler;
use super::cursor::{Cursor, Result, fault, keyword, register_named};
use super::field::Field;
use super::symbols::Base;
use oldiron_p32w_isa::Mnemonic::{self, *};
use oldiron_p32w_isa::{CONTROL_REGISTERS, Format, ROWS, SP};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy)]
pub(super) enum Instruction {
    Real(Mnemonic),
    Nop,
    /// `d, s` stands for `d, s, r0`.
    ZeroLast(Mnemonic),
    Neg,
    Push,
    Pop,
    /// `a, target` stands for `a, r0, target`.
    AgainstZero(Mnemonic),
    /// `a, b, target` stands for `b, a, target`.
    Swapped(Mnemonic),
    La,
    Li,
}

const PSEUDO: [(&str, Instruction); 14] = [
    ("nop", Instruction::Nop),
    ("mov", Instruction::ZeroLast(Add)),
    ("not", Instruction::ZeroLast(Nor)),
    ("neg", Instruction::Neg),
    ("push", Instruction::Push),
    ("pop", Instruction::Pop),
    ("beqz", Instruction::AgainstZero(Beq)),
    ("bnez", Instruction::AgainstZero(Bne)),
    ("bgt", Instruction::Swapped(Blt)),
    ("ble", Instruction::Swapped(Bge)),
    ("bgtu", Instruction::Swapped(Bltu)),
    ("bleu", Instruction::Swapped(Bgeu)),
    ("la", Instruction::La),
    ("li", Instruction::Li),
];

impl Instruction {
    pub fn named(name: &str) -> Option<Self> {
        static BY_NAME: LazyLock<FxHashMap<u64, Instruction>> = LazyLock::new(|| {
            let real = ROWS
                .iter()
                .map(|row| (row.name, Instruction::Real(row.mnemonic)));
            real.chain(PSEUDO)
                .map(|(name, meaning)| (keyword(name), meaning))
                .collect()
        });
        BY_NAME.get(&keyword(name)).copied()
    }
}

pub(super) fn control_register(name: &str) -> Option<u32> {
    let number = CONTROL_REGISTERS
        .iter()
        .position(|each| each.eq_ignore_ascii_case(name))?;
    Some(number as u32)
}

/// An instruction with its fields A and B, and the bits below them.
fn word(mnemonic: Mnemonic, a: u32, b: u32, rest: u32) -> u32 {
    (mnemonic as u32) << 24 | a << 20 | b << 16 | rest
}

impl Assembler<'_> {
    pub(super) fn instruction(
        &mut self,
        instruction: Instruction,
        cursor: &mut Cursor,
    ) -> Result<()> {
        let sp = u32::from(SP);
        if !self.position().is_multiple_of(4) {
            return fault(
                self.statement_column,
                "an instruction must be word-aligned; use .align 4",
            );
        }
        let last = match instruction {
            Instruction::Real(mnemonic) => self.real(mnemonic, cursor)?,
            Instruction::La => self.real(Li32, cursor)?,
            Instruction::Li => self.load_immediate(cursor)?,
            Instruction::Nop => word(Add, 0, 0, 0),
            Instruction::ZeroLast(real) => {
                word(real, cursor.register_and_comma()?, cursor.register()?, 0)
            }
            Instruction::Neg => word(
                Sub,
                cursor.register_and_comma()?,
                0,
                cursor.register()? << 12,
            ),
            Instruction::Push => {
                self.emit(&word(Addi, sp, sp, 0xFFFC).to_le_bytes())?;
                word(Sw, cursor.register()?, sp, 0)
            }
            Instruction::Pop => {
                self.emit(&word(Lw, cursor.register()?, sp, 0).to_le_bytes())?;
                word(Addi, sp, sp, 4)
            }
            Instruction::AgainstZero(real) => word(
                real,
                cursor.register_and_comma()?,
                0,
                self.operand(cursor, Field::Branch)?,
            ),
            Instruction::Swapped(real) => {
                let (b, a) = (cursor.register_and_comma()?, cursor.register_and_comma()?);
                word(real, a, b, self.operand(cursor, Field::Branch)?)
            }
        };
        self.emit(&last.to_le_bytes())
    }

    /// Gives the last word of the instruction, having emitted any other.
    fn real(&mut self, mnemonic: Mnemonic, cursor: &mut Cursor) -> Result<u32> {
        let format = mnemonic.row().format;
        let (a, b, rest) = match format {
            Format::N => (0, 0, 0),
            Format::Jr => (0, cursor.register()?, 0),
            Format::J => (0, 0, self.operand(cursor, Field::Jump)?),
            Format::U => (
                cursor.register_and_comma()?,
                0,
                self.operand(cursor, Field::Upper)?,
            ),
            Format::L32 => {
                self.emit(&word(mnemonic, 0, cursor.register_and_comma()?, 0).to_le_bytes())?;
                return self.operand(cursor, Field::Word);
            }
            Format::Cr if mnemonic == Mfcr => {
                (cursor.register_and_comma()?, 0, self.control(cursor)?)
            }
            Format::Cr => {
                let control = self.control(cursor)?;
                cursor.expect(b',')?;
                (cursor.register()?, 0, control)
            }
            Format::M => {
                let a = cursor.register_and_comma()?;
                let (displacement, base) = self.memory(cursor, Field::Displacement)?;
                (a, base, displacement)
            }
            Format::P => {
                let a = cursor.register_and_comma()?;
                let (offset, base) = self.memory(cursor, Field::Offset)?;
                cursor.expect(b',')?;
                (a, base, offset | self.operand(cursor, Field::Increment)?)
            }
            Format::R | Format::X | Format::I | Format::Iu | Format::Sh | Format::Br => {
                let (a, b) = (cursor.register_and_comma()?, cursor.register_and_comma()?);
                (a, b, self.third(mnemonic, format, cursor)?)
            }
        };
        Ok(word(mnemonic, a, b, rest))
    }

    /// What follows two registers.
    fn third(&mut self, mnemonic: Mnemonic, format: Format, cursor: &mut Cursor) -> Result<u32> {
        let field = match format {
            Format::I => Field::Signed,
            Format::Iu if mnemonic == Ori => Field::Lower,
            Format::Iu => Field::Unsigned,
            Format::Sh => Field::Shift,
            Format::Br => Field::Branch,
            _ => {
                let c = cursor.register()? << 12;
                let scaled = format == Format::X && cursor.eat(b',');
                return Ok(if scaled {
                    c | self.operand(cursor, Field::Scale)?
                } else {
                    c
                });
            }
        };
        self.operand(cursor, field)
    }

    /// `expression(register)` or `(register)`.
    fn memory(&mut self, cursor: &mut Cursor, field: Field) -> Result<(u32, u32)> {
        let mut ahead = *cursor;
        let bare = ahead.eat(b'(') && register_named(ahead.word()).is_some() && ahead.eat(b')');
        let bits = if bare {
            0
        } else {
            self.operand(cursor, field)?
        };
        cursor.expect(b'(')?;
        let base = cursor.register()?;
        cursor.expect(b')')?;
        Ok((bits, base))
    }

    fn control(&mut self, cursor: &mut Cursor) -> Result<u32> {
        let mut ahead = *cursor;
        let Some(number) = control_register(ahead.word()) else {
            return self.operand(cursor, Field::Control);
        };
        *cursor = ahead;
        Ok(number << 16)
    }

    /// The shortest instruction that loads a number known by now; otherwise `li32`.
    fn load_immediate(&mut self, cursor: &mut Cursor) -> Result<u32> {
        let mut ahead = *cursor;
        let register = ahead.register_and_comma()?;
        let (column, value) = (ahead.column, self.expression(&mut ahead)?);
        if value.base != Base::Absolute {
            return self.real(Li32, cursor);
        }
        let (mnemonic, bits) = match Field::Word.encode(value.offset, 0, column)? {
            number @ (..0x8000 | 0xFFFF_8000..) => (Addi, number & 0xFFFF),
            number @ 0x8000..=0xFFFF => (Ori, number),
            number if number & 0xFFFF == 0 => (Lui, number >> 16),
            _ => return self.real(Li32, cursor),
        };
        *cursor = ahead;
        Ok(word(mnemonic, register, 0, bits))
    }
}
