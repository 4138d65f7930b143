//! An instruction's fields, and its text.

use crate::{Call, Format, Operation, ROWS, Row, Special};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Instruction(pub u32);

impl Instruction {
    #[inline(always)]
    pub const fn new(opcode: u8, x: u8, y: u8, z: u8) -> Self {
        Self(u32::from_be_bytes([opcode, x, y, z]))
    }

    #[inline(always)]
    pub const fn opcode(self) -> u8 {
        (self.0 >> 24) as u8
    }

    #[inline(always)]
    pub const fn row(self) -> &'static Row {
        &ROWS[self.opcode() as usize]
    }

    #[inline(always)]
    pub const fn x(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    pub const fn y(self) -> u8 {
        (self.0 >> 8) as u8
    }

    #[inline(always)]
    pub const fn z(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    pub const fn yz(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub const fn xyz(self) -> u32 {
        self.0 & 0xff_ffff
    }

    /// Where a `Relative` or `Jump` instruction at `address` points.
    #[inline(always)]
    pub const fn target(self, address: u64) -> u64 {
        let (field, bits) = match self.row().format {
            Format::Jump => (self.xyz() as u64, 24),
            _ => (self.yz() as u64, 16),
        };
        let tetras = field.wrapping_sub((self.opcode() as u64 & 1) << bits);
        address.wrapping_add(tetras << 2)
    }
}

/// Displays as MMIXAL.
#[derive(Clone, Copy, Debug)]
pub struct Disassembly {
    instruction: Instruction,
    address: u64,
}

pub fn disassemble(instruction: Instruction, address: u64) -> Disassembly {
    Disassembly {
        instruction,
        address,
    }
}

impl fmt::Display for Disassembly {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let word = self.instruction;
        let Row {
            mnemonic,
            operation,
            format,
            immediate,
            ..
        } = *word.row();
        let (x, y, z, yz) = (word.x(), word.y(), word.z(), word.yz());
        let target = word.target(self.address);
        let sigil = if immediate { "" } else { "$" };
        let special = |number| Special::from_number(number).filter(|_| y == 0);
        let operands = match format {
            Format::General | Format::Registers => Some(format!("${x},${y},{sigil}{z}")),
            Format::ByteX => Some(format!("{x},${y},{sigil}{z}")),
            Format::ByteY | Format::Rounded => Some(format!("${x},{y},{sigil}{z}")),
            Format::Wyde => Some(format!("${x},#{yz:x}")),
            Format::Relative => Some(format!("${x},#{target:x}")),
            Format::Jump => Some(format!("#{target:x}")),
            Format::Put => special(x).map(|name| format!("{},{sigil}{z}", name.name())),
            Format::Get => special(z).map(|name| format!("${x},{}", name.name())),
            Format::Pop => Some(format!("{x},{yz}")),
            Format::Save => (yz == 0).then(|| format!("${x},0")),
            Format::Unsave => (x == 0 && y == 0).then(|| format!("0,${z}")),
            Format::Number => Some(word.xyz().to_string()),
            Format::Bytes => Some(match Call::from_number(y) {
                Some(call) if operation == Operation::Trap && x == 0 => {
                    format!("0,{},{z}", call.name())
                }
                _ => format!("{x},{y},{z}"),
            }),
        };
        match operands {
            Some(operands) => write!(f, "{mnemonic} {operands}"),
            None => write!(f, "TETRA #{:08x}", word.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case(0x2001_0203, "ADD", "ADD $1,$2,$3")]
    #[case(0x2f01_0203, "16ADDUI", "16ADDU $1,$2,3")]
    #[case(0x3501_0005, "NEGI", "NEG $1,0,5")]
    #[case(0x5b07_fffe, "PBNZB", "PBNZ $7,#f8")]
    #[case(0xf001_0000, "JMP", "JMP #40100")]
    #[case(0xf1ff_ffff, "JMPB", "JMP #fc")]
    #[case(0xb509_fe08, "STCOI", "STCO 9,$254,8")]
    #[case(0xe2ff_f700, "SETML", "SETML $255,#f700")]
    #[case(0xf604_0003, "PUT", "PUT rJ,$3")]
    #[case(0xfe03_001f, "GET", "GET $3,rZZ")]
    #[case(0xfe03_0020, "GET", "TETRA #fe030020")]
    #[case(0x0000_0701, "TRAP", "TRAP 0,Fputs,1")]
    #[case(0xfb00_00ff, "UNSAVE", "UNSAVE 0,$255")]
    fn names_and_text(#[case] word: u32, #[case] name: &str, #[case] text: &str) {
        assert_eq!(Instruction(word).row().name, name);
        assert_eq!(disassemble(Instruction(word), 0x100).to_string(), text);
    }
}
