//! Source text as editors save it.

use std::ops::Range;

/// The text without its byte-order mark, or why it cannot be read.
pub fn plain(bytes: &[u8]) -> Result<&[u8], &'static str> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Ok(rest),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Err("the text is UTF-16; save it as ASCII or UTF-8"),
        _ => Ok(bytes),
    }
}

/// Where each line lies, less its LF, CR LF or CR.
pub fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let end = start + length.unwrap_or(rest.len());
        next = end
            + if text[end..].starts_with(b"\r\n") {
                2
            } else {
                1
            };
        Some(start..end)
    })
}

/// Describes the character that `text` starts with, naming what an editor may not show.
pub fn describe_start(text: &[u8]) -> String {
    let start = String::from_utf8_lossy(&text[..text.len().min(4)]);
    match start.chars().next() {
        None => "the end of the line".into(),
        Some(' ') => "a blank".into(),
        Some('\t') => "a tab".into(),
        Some('\u{A0}') => "a no-break space (type an ordinary one)".into(),
        Some(quote @ '\u{2018}'..='\u{201F}') => {
            format!("the curly quote {quote} (type a straight one)")
        }
        Some(char::REPLACEMENT_CHARACTER) => "a byte that is not ASCII or UTF-8".into(),
        Some(plain) if plain.is_ascii_graphic() => format!("'{plain}'"),
        Some(other) => format!("the character U+{:04X}", u32::from(other)),
    }
}
