//! The eight ways to spell a decimal string of up to 31 digits.
//!
//! -12 in three digits is `01r` zoned, `01K` or `}12` overpunched, `012-` or `-012` with a separate
//! sign, and the bytes 0x01 0x2d packed. The architecture does not say what a bad digit is worth:
//! here it is zero.

use arrayvec::ArrayVec;

/// Room for the most digits and a sign.
pub type Spelling = ArrayVec<u8, 32>;

/// Digits are converted so many at a time, since arithmetic on 128 bits is slow.
const GROUP: usize = 16;
const GROUP_BASE: u128 = 10_u128.pow(GROUP as u32);

/// Which family of encodings an instruction expects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A byte for each digit.
    Numeric,
    /// Four bits for each digit, and four for the sign.
    Packed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    SignedZoned,
    UnsignedZoned,
    TrailingOverpunch,
    LeadingOverpunch,
    TrailingSeparate,
    LeadingSeparate,
    SignedPacked,
    UnsignedPacked,
}

use Encoding::*;

const PLUS_PUNCHES: &[u8] = b"{ABCDEFGHI";
const MINUS_PUNCHES: &[u8] = b"}JKLMNOPQR";
/// Other spellings of an overpunched minus zero.
const MINUS_ZEROS: &[u8] = b"]!:";
const MINUS_ZONE: u8 = 0x70;

/// Where a decimal string is and how it is spelt.
#[derive(Clone, Copy)]
pub struct Field {
    encoding: Encoding,
    pub digits: u16,
    /// Of the first byte, which may be a sign.
    pub address: u16,
}

impl Field {
    pub fn new(kind: Kind, [shape, first_digit]: [u16; 2]) -> Field {
        let encoding = match (kind, shape >> 12 & 7) {
            (Kind::Packed, 7) => UnsignedPacked,
            (Kind::Packed, _) => SignedPacked,
            (Kind::Numeric, 0) => SignedZoned,
            (Kind::Numeric, 2) => TrailingOverpunch,
            (Kind::Numeric, 3) => LeadingOverpunch,
            (Kind::Numeric, 4) => TrailingSeparate,
            (Kind::Numeric, 5) => LeadingSeparate,
            (Kind::Numeric, _) => UnsignedZoned,
        };
        Field {
            encoding,
            digits: shape & 0o37,
            address: first_digit.wrapping_sub((encoding == LeadingSeparate).into()),
        }
    }

    /// In bytes.
    pub fn length(self) -> u16 {
        match self.encoding {
            SignedPacked | UnsignedPacked => self.digits / 2 + 1,
            TrailingSeparate | LeadingSeparate => self.digits + 1,
            _ => self.digits,
        }
    }

    pub fn is_signed(self) -> bool {
        !matches!(self.encoding, UnsignedZoned | UnsignedPacked)
    }

    pub fn decode(self, stored: &[u8]) -> i128 {
        let mut bytes = match self.encoding {
            SignedPacked | UnsignedPacked => unpack(stored),
            _ => Spelling::try_from(stored).expect("no field is longer"),
        };
        let negative = match self.encoding {
            UnsignedZoned => false,
            SignedZoned => bytes.last().is_some_and(|last| last & 0xf0 == MINUS_ZONE),
            TrailingOverpunch => bytes.last_mut().is_some_and(remove_punch),
            LeadingOverpunch => bytes.first_mut().is_some_and(remove_punch),
            TrailingSeparate => bytes.pop() == Some(b'-'),
            LeadingSeparate => bytes.remove(0) == b'-',
            SignedPacked | UnsignedPacked => {
                bytes.pop().is_some_and(|sign| matches!(sign & 15, 11 | 13))
            }
        };
        let worth = |byte: &u8| Some(byte & 15).filter(|&digit| digit < 10).unwrap_or(0);
        let groups = bytes[bytes.len() - usize::from(self.digits)..].rchunks(GROUP);
        let magnitude = groups.rev().fold(0, |high, digits| {
            let low = (digits.iter().map(worth)).fold(0, |low, digit| low * 10 + u64::from(digit));
            high * GROUP_BASE as i128 + i128::from(low)
        });
        if negative { -magnitude } else { magnitude }
    }

    /// The magnitude must fit.
    pub fn encode(self, negative: bool, magnitude: u128) -> Spelling {
        let mut bytes = Spelling::from([b'0'; _]);
        bytes.truncate(self.digits.into());
        let groups = match magnitude {
            ..GROUP_BASE => [magnitude, 0],
            _ => [magnitude % GROUP_BASE, magnitude / GROUP_BASE],
        };
        for (digits, group) in bytes.rchunks_mut(GROUP).zip(groups) {
            let mut rest = group as u64;
            for digit in digits.iter_mut().rev() {
                *digit += (rest % 10) as u8;
                rest /= 10;
            }
        }
        let sign = if negative { b'-' } else { b'+' };
        let punches = [PLUS_PUNCHES, MINUS_PUNCHES][usize::from(negative)];
        let punch = |digit: &mut u8| *digit = punches[usize::from(*digit & 15)];
        match (self.encoding, &mut bytes[..]) {
            (SignedZoned, [.., last]) if negative => *last |= MINUS_ZONE,
            (TrailingOverpunch, [.., digit]) | (LeadingOverpunch, [digit, ..]) => punch(digit),
            (TrailingSeparate, _) => bytes.push(sign),
            (LeadingSeparate, _) => bytes.insert(0, sign),
            (SignedPacked, _) => return pack(bytes, if negative { 13 } else { 12 }),
            (UnsignedPacked, _) => return pack(bytes, 15),
            _ => {}
        }
        bytes
    }
}

/// Leaves the plain digit, and returns whether the punch was a minus.
fn remove_punch(byte: &mut u8) -> bool {
    let character = *byte & 0x7f;
    *byte = match character {
        b'0'..=b'9' | b'A'..=b'I' => character,
        b'J'..=b'R' => character - b'J' + 1,
        _ => 0,
    };
    MINUS_PUNCHES.contains(&character) || MINUS_ZEROS.contains(&character)
}

fn unpack(bytes: &[u8]) -> Spelling {
    let mut nibbles = Spelling::from([0; _]);
    nibbles.truncate(2 * bytes.len());
    for (pair, byte) in nibbles.as_chunks_mut().0.iter_mut().zip(bytes) {
        *pair = [byte >> 4, *byte];
    }
    nibbles
}

fn pack(mut nibbles: Spelling, sign: u8) -> Spelling {
    nibbles.push(sign);
    let (odd, pairs) = nibbles.as_rchunks();
    let mut bytes: Spelling = odd.iter().map(|nibble| nibble & 15).collect();
    for [high, low] in pairs {
        bytes.push(high << 4 | low & 15);
    }
    bytes
}
