//! A blank ends the operands and starts a comment, so `SET $2,5 +1` is legal and loads 5. This
//! tells such slips from real comments.

use super::Assembler;
use super::fields::{Fields, end_of_operands, is_blank, is_in_name, skip};
use super::report::{Result, fault, quote};

fn is_operator(byte: u8) -> bool {
    b"+-*/<>&|^,".contains(&byte)
}

/// Whether nothing is left but another statement or a marked comment.
pub(super) fn is_finished(rest: &[u8]) -> bool {
    matches!(rest, [] | [b';' | b'%', ..] | [b'/', b'/', ..])
}

/// The message for the blank that ends a statement's operands.
pub(super) fn blank_message(text: &[u8], fields: &Fields) -> String {
    let lost = quote(text[fields.rest..].trim_ascii_end());
    format!(
        "this blank ends the operands, so {lost} is a comment; write the operands with no space between them"
    )
}

impl Assembler<'_> {
    pub(super) fn check_blank(&mut self, text: &[u8], fields: &Fields) -> Result<()> {
        let (operands, comment) = (&text[fields.operands.clone()], &text[fields.rest..]);
        if is_finished(comment)
            || is_finished(operands)
            || !super::expression::can_start(operands[0])
        {
            return Ok(());
        }
        let blank = fields.operands.end;
        if operands
            .last()
            .is_some_and(|&last| is_operator(last) || b"($#".contains(&last))
        {
            return fault(blank, blank_message(text, fields));
        }
        let Some((end, is_spaced)) = self.continuation(text, fields.rest) else {
            return Ok(());
        };
        // One blank and nothing but arithmetic is a slip. With only one of the signs, it may be
        // a remark such as `-1 means none`.
        let (is_close, is_whole) = (text[blank..fields.rest] == *b" ", is_finished(&text[end..]));
        if is_close && is_whole {
            return fault(blank, blank_message(text, fields));
        }
        if is_whole || is_close && !is_spaced {
            self.warn(blank, blank_message(text, fields));
        }
        Ok(())
    }

    /// If a comment at `start` goes on with the operands: where that stops, and whether it has
    /// blanks of its own.
    fn continuation(&self, text: &[u8], start: usize) -> Option<(usize, bool)> {
        let (mut at, mut is_spaced) = (start, false);
        while text.get(at).is_some_and(|&byte| is_operator(byte)) && !is_finished(&text[at..]) {
            let signs = skip(text, at, is_operator);
            let term = skip(text, signs, is_blank);
            let end = end_of_operands(text, term).ok()?;
            let name = &text[term..skip(text, term, is_in_name)];
            let is_value = match text.get(term)? {
                b'0'..=b'9' | b'$' | b'#' | b'\'' | b'"' | b'@' | b'(' => true,
                _ => !name.is_empty() && (text[at] == b',' || self.symbols.is_known(name)),
            };
            if !is_value || signs - at > 2 {
                break;
            }
            is_spaced |= term > signs;
            at = skip(text, end, is_blank);
        }
        (at > start).then_some((at, is_spaced))
    }
}
