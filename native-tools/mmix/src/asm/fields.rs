//! Cutting a statement into its label, opcode and operand fields.

use super::operations::Opcode;
use super::report::{Result, fault, quote};
use oldiron_toolkit::text::describe_start;
use std::ops::Range;

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0B | 0x0C)
}

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | 0x7F..)
}

/// The offset of the first byte from `start` on that fails `test`.
pub(super) fn skip(text: &[u8], start: usize, test: impl Fn(u8) -> bool) -> usize {
    start + text[start..].iter().take_while(|&&byte| test(byte)).count()
}

/// Where the parts of a statement lie in the source.
pub(super) struct Fields {
    pub label: Range<usize>,
    pub name: Range<usize>,
    /// `None` for a comment, and for a label that stands alone.
    pub opcode: Option<Opcode>,
    pub operands: Range<usize>,
    /// Where a comment starts, or the semicolon before another statement.
    pub rest: usize,
}

impl Fields {
    /// Reads the statement at `start`. `text` is the source up to the end of the line.
    pub fn read(text: &[u8], start: usize, relocatable: bool) -> Result<Self> {
        let label = start..skip(text, start, is_in_name);
        let name = skip(text, label.end, is_blank);
        let name = name..skip(text, name, is_in_name);
        let end = text.len();
        let mut fields = Self {
            label,
            name,
            opcode: None,
            operands: end..end,
            rest: end,
        };
        if fields.label.is_empty() && fields.name.is_empty() {
            return Ok(fields);
        }
        let (label, name) = (&text[fields.label.clone()], &text[fields.name.clone()]);
        let opcode = Opcode::named(name).filter(|opcode| relocatable || !opcode.is_for_objects());
        let follows_semicolon = text[..start].ends_with(b";");
        if opcode.is_none()
            && Opcode::named(label).is_some_and(|own| relocatable || !own.is_for_objects())
        {
            let (label, after) = (
                quote(label),
                if follows_semicolon {
                    "after ';'"
                } else {
                    "at the start of a line"
                },
            );
            return fault(
                start,
                format!("a word {after} is a label; put a blank before {label}"),
            );
        }
        let comments = if follows_semicolon {
            "; a comment starts with %, not with ';'"
        } else {
            ""
        };
        for (field, what) in [(&fields.label, "label"), (&fields.name, "opcode")] {
            if !field.is_empty() && text.get(field.end).is_some_and(|&byte| !is_blank(byte)) {
                let (word, found) = (
                    quote(&text[field.clone()]),
                    describe_start(&text[field.end..]),
                );
                let comments = if text[field.end] == b';' {
                    ""
                } else {
                    comments
                };
                return fault(
                    field.end,
                    format!("expected a blank after the {what} {word}, found {found}{comments}"),
                );
            }
        }
        if label.first().is_some_and(u8::is_ascii_digit) && !matches!(label, [_, b'H']) {
            return fault(
                start,
                "only the local labels 0H to 9H can start with a digit",
            );
        }
        if !name.is_empty() {
            if opcode.is_none() {
                let hint = fields.hint(text).unwrap_or_else(|| comments.into());
                return fault(
                    fields.name.start,
                    format!("{} is not an operation{hint}", quote(name)),
                );
            }
            let start = skip(text, fields.name.end, is_blank);
            fields.opcode = opcode;
            fields.operands = start..end_of_operands(text, start)?;
            fields.rest = skip(text, fields.operands.end, is_blank);
        }
        Ok(fields)
    }

    /// What an unknown opcode may have been meant as.
    fn hint(&self, text: &[u8]) -> Option<String> {
        let name = &text[self.name.clone()];
        let (capitals, stem) = (name.to_ascii_uppercase(), &name[..name.len() - 1]);
        let next = skip(text, self.name.end, is_blank);
        Some(if Opcode::named(name).is_some() {
            " here; it is for objects, which mmixal -c makes".into()
        } else if self.label.is_empty()
            && Opcode::named(&text[next..skip(text, next, is_in_name)]).is_some()
        {
            "; if it is a label, it must have no blank before it".into()
        } else if Opcode::named(&capitals).is_some() {
            format!("; write it in capitals: {}", quote(&capitals))
        } else if matches!(name, [.., b'I' | b'B']) && Opcode::named(stem).is_some() {
            format!(
                "; write {}, and the assembler picks the immediate or backward form",
                quote(stem)
            )
        } else {
            return None;
        })
    }
}

/// The operand field runs to the first blank or semicolon outside quotes.
pub(super) fn end_of_operands(text: &[u8], start: usize) -> Result<usize> {
    let mut at = start;
    loop {
        at += match text[at..] {
            [] | [b';', ..] => return Ok(at),
            [byte, ..] if is_blank(byte) => return Ok(at),
            [b'\'', _, b'\'', ..] => 3,
            [b'\'', ..] => {
                return fault(
                    at,
                    "single quotes hold exactly one byte, and there are no escapes (a newline is #a)",
                );
            }
            [b'"', ref rest @ ..] => match rest.iter().position(|&byte| byte == b'"') {
                Some(length) => length + 2,
                None => return fault(at, "this string has no closing quote"),
            },
            _ => 1,
        };
    }
}
