//! Instructions as text that `p32asm` turns back into the same words.

use crate::{CONTROL_REGISTERS, Format, Mnemonic, REGISTERS, Row, Word, decode};

/// One instruction in assembly language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembly {
    pub text: String,
    /// In bytes: 8 for `li32`, otherwise 4.
    pub length: u32,
    /// Where a branch, `jmp` or `call` leads.
    pub target: Option<u32>,
}

/// Disassembles `word`, found at `pc`. Only `li32` uses `next`, the word after it. An illegal
/// word becomes a `.word` directive.
pub fn disassemble(pc: u32, word: u32, next: u32) -> Disassembly {
    let Some(row) = decode(word) else {
        return Disassembly {
            text: format!(".word 0x{word:08X}"),
            length: 4,
            target: None,
        };
    };
    let word = Word(word);
    let target = match row.format {
        Format::Br => Some(word.branch_target(pc)),
        Format::J => Some(word.jump_target(pc)),
        _ => None,
    };
    let text = match row.format {
        Format::N => row.name.to_owned(),
        _ => format!(
            "{} {}",
            row.name,
            operands(row, word, target.unwrap_or(next))
        ),
    };
    Disassembly {
        text,
        length: row.format.length(),
        target,
    }
}

/// `wide` is the operand that the word alone does not give: a target, or the value of `li32`.
fn operands(row: &Row, word: Word, wide: u32) -> String {
    let [a, b, c] = [word.a(), word.b(), word.c()].map(|number| REGISTERS[usize::from(number)]);
    match row.format {
        Format::X if word.scale_shift() != 0 => {
            format!("{a}, {b}, {c}, {}", 1 << word.scale_shift())
        }
        Format::R | Format::X => format!("{a}, {b}, {c}"),
        Format::I => format!("{a}, {b}, {}", word.signed()),
        Format::Iu => format!("{a}, {b}, 0x{:X}", word.unsigned()),
        Format::Sh => format!("{a}, {b}, {}", word.shift()),
        Format::U => format!("{a}, 0x{:X}", word.unsigned()),
        Format::M => format!("{a}, {}({b})", word.signed()),
        Format::P => format!("{a}, {}({b}), {}", word.offset(), word.increment()),
        Format::Br => format!("{a}, {b}, 0x{wide:08X}"),
        Format::J => format!("0x{wide:08X}"),
        Format::Jr => b.to_owned(),
        Format::L32 => format!("{b}, 0x{wide:08X}"),
        Format::Cr => {
            let control = CONTROL_REGISTERS
                .get(usize::from(word.b()))
                .map_or_else(|| word.b().to_string(), |&name| name.to_owned());
            match row.mnemonic {
                Mnemonic::Mfcr => format!("{a}, {control}"),
                _ => format!("{control}, {a}"),
            }
        }
        Format::N => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case(0x1012_3000, "add r1, r2, r3")]
    #[case(0x1012_3001, ".word 0x10123001")]
    #[case(0x0000_0000, ".word 0x00000000")]
    #[case(0x4A9F_FFFC, "sw r9, -4(sp)")]
    #[case(0x5767_0003, "bgeu r6, r7, 0x00001010")]
    #[case(0x61FF_FFFF, "call 0x00001000")]
    #[case(0x7354_0000, "mtcr VBR, r5")]
    #[case(0x721C_0000, "mfcr r1, 12")]
    #[case(0x8A45_6003, "swx r4, r5, r6, 8")]
    #[case(0x983F_00FF, "sbp r3, 0(sp), -1")]
    #[case(0x2E09_0000, "li32 r9, 0xDEADBEEF")]
    #[case(0x6400_0000, "ret")]
    fn spells(#[case] word: u32, #[case] text: &str) {
        assert_eq!(super::disassemble(0x1000, word, 0xDEAD_BEEF).text, text);
    }
}
