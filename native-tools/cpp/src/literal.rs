//! The values of constants, for `#if` and for the front end.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub value: u64,
    pub is_decimal: bool,
    pub is_unsigned: bool,
    /// How many times the suffix says `l`.
    pub longs: usize,
    /// An octal constant has an 8 or a 9, which the oldest compilers took at face value.
    pub has_wide_digit: bool,
}

pub fn is_floating(spelling: &[u8]) -> bool {
    let marks: &[u8] = match spelling {
        [b'0', b'x' | b'X', ..] => b".pP",
        _ => b".eE",
    };
    spelling.iter().any(|byte| marks.contains(byte))
}

pub fn integer(spelling: &[u8]) -> Result<Integer, &'static str> {
    let (radix, digits) = match spelling {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', ..] => (8, spelling),
        _ => (10, spelling),
    };
    let (mut value, mut length, mut has_wide_digit) = (0u64, 0, false);
    for digit in leading_digits(digits, if radix == 8 { 10 } else { radix }) {
        let next = u128::from(value) * u128::from(radix) + u128::from(digit);
        value = u64::try_from(next).map_err(|_| "this integer constant is too large")?;
        has_wide_digit |= digit >= radix;
        length += 1;
    }
    let (is_unsigned, longs) = match &digits[length..] {
        [b'u' | b'U', longs @ ..] | [longs @ .., b'u' | b'U'] => (true, longs),
        longs => (false, longs),
    };
    if length == 0 || !matches!(longs, b"" | b"l" | b"L" | b"ll" | b"LL") {
        return Err("malformed integer constant");
    }
    Ok(Integer {
        value,
        is_decimal: radix == 10,
        is_unsigned,
        longs: longs.len(),
        has_wide_digit,
    })
}

fn leading_digits(text: &[u8], radix: u32) -> impl Iterator<Item = u32> {
    (text.iter()).map_while(move |&byte| char::from(byte).to_digit(radix))
}

pub fn is_wide(spelling: &[u8]) -> bool {
    spelling[0] == b'L'
}

/// The characters between the quotes of a string or a character constant. A wide one is UTF-8.
pub fn characters(spelling: &[u8]) -> impl Iterator<Item = u32> {
    let mut rest = &spelling[1 + usize::from(is_wide(spelling))..spelling.len() - 1];
    std::iter::from_fn(move || {
        let number = |digits, radix: u32, most, prefix| {
            let digits = leading_digits(digits, radix).take(most);
            digits.fold((0u32, prefix), |(value, length), digit| {
                (value.wrapping_mul(radix) + digit, length + 1)
            })
        };
        let (value, length) = match rest {
            [] => return None,
            [b'\\', b'0'..=b'7', ..] => number(&rest[1..], 8, 3, 1),
            [b'\\', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                number(&rest[2..], 16, usize::MAX, 2)
            }
            [b'\\', letter, ..] => match memchr::memchr(*letter, b"abtnvfr") {
                Some(index) => (7 + index as u32, 2),
                None => (u32::from(*letter), 2),
            },
            [0xc0..=0xff, ..]
                if is_wide(spelling)
                    && let Some(chunk) = rest[..rest.len().min(4)].utf8_chunks().next()
                    && let Some(character) = chunk.valid().chars().next() =>
            {
                (character.into(), character.len_utf8())
            }
            [byte, ..] => (u32::from(*byte), 1),
        };
        rest = &rest[length..];
        Some(value)
    })
}

/// Appends `text` as it would be written inside a string.
pub(crate) fn escape_into(out: &mut Vec<u8>, text: &[u8]) {
    for &byte in text {
        if matches!(byte, b'"' | b'\\') {
            out.push(b'\\');
        }
        out.push(byte);
    }
}

pub(crate) fn quote(text: &[u8]) -> Vec<u8> {
    let mut quoted = vec![b'"'];
    escape_into(&mut quoted, text);
    quoted.push(b'"');
    quoted
}
