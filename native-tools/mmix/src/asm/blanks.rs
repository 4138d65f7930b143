//! A blank ends the operands and starts a comment, so `SET $2,5 +1` is legal and loads 5. This
//! tells such slips from real comments.

use super::Assembler;
use super::expression::can_start;
use super::fields::{Fields, end_of_operands, is_blank, skip};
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
        if is_finished(comment) || is_finished(operands) || !can_start(operands[0]) {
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
        while !is_finished(&text[at..]) {
            let after = match text[at..] {
                [b'<', b'<', ..] | [b'>', b'>', ..] => at + 2,
                [b'<' | b'>', ..] | [b'-', b'-', ..] => break,
                [sign, ..] if is_operator(sign) => at + 1,
                _ => break,
            };
            let term = skip(text, after, is_blank);
            let end = end_of_operands(text, term).ok()?;
            let is_list = text[at] == b',' && end > term;
            if !is_list && !self.is_arithmetic(&text[term..end]) {
                break;
            }
            is_spaced |= term > after;
            at = skip(text, end, is_blank);
        }
        (at > start).then_some((at, is_spaced))
    }

    /// Whether a word of a comment holds only constants, symbols known by now, and operators.
    fn is_arithmetic(&self, word: &[u8]) -> bool {
        let is_value = |part: &[u8]| match part {
            [] | [b'0'..=b'9' | b'#' | b'\'' | b'"' | b'@', ..] => true,
            name => self.symbols.is_known(name),
        };
        let is_assignment = word.windows(2).any(|pair| pair == b"<-");
        let mut parts = word.split(|&byte| is_operator(byte) || b"%~$()".contains(&byte));
        word.first().copied().is_some_and(can_start) && !is_assignment && parts.all(is_value)
    }
}
