//! Octas as Knuth's simulator writes and reads them.

use std::fmt;

const SIGN: u64 = 1 << 63;
const FRACTION: u64 = (1 << 52) - 1;
const INFINITY: u64 = f64::INFINITY.to_bits();
const STANDARD_NAN: u64 = INFINITY | 1 << 51;
const ONE: u64 = 1f64.to_bits();
/// The longest that a number is written out, with no exponent.
const PLAIN_DIGITS: i32 = 17;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Decimal,
    Hex,
    Float,
    Text,
}

impl Style {
    pub fn show(self, value: u64) -> Shown {
        Shown(self, value)
    }
}

#[derive(Clone, Copy)]
pub struct Shown(Style, u64);

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Shown(Style::Decimal, value) => write!(f, "{}", value as i64),
            Shown(Style::Hex, value) => write!(f, "#{value:x}"),
            Shown(Style::Float, value) => Float(value).fmt(f),
            Shown(Style::Text, 0) => f.write_str("0"),
            Shown(Style::Text, value) => {
                let bytes = &value.to_be_bytes()[value.leading_zeros() as usize / 8..];
                let is_plain = |byte: &u8| matches!(byte, b' '..=b'~');
                let spell = |run: &[u8]| match run[0] {
                    0 => "0".into(),
                    byte if !is_plain(&byte) => format!("#{byte:x}"),
                    _ => format!("\"{}\"", String::from_utf8_lossy(run)),
                };
                let runs = bytes.chunk_by(|a, b| is_plain(a) && is_plain(b));
                f.write_str(&runs.map(spell).collect::<Vec<_>>().join(","))
            }
        }
    }
}

/// Displays with the fewest digits that read back the same. A NaN shows its fraction: `NaN.25`.
#[derive(Clone, Copy, Debug)]
pub struct Float(pub u64);

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let magnitude = self.0 & !SIGN;
        f.write_str(if self.0 == magnitude { "" } else { "-" })?;
        let (field, fraction) = ((magnitude >> 52) as i32, magnitude & FRACTION);
        let (significand, power) = match magnitude {
            0 => return f.write_str("0."),
            INFINITY => return f.write_str("Inf"),
            STANDARD_NAN => return f.write_str("NaN"),
            _ if magnitude > INFINITY => {
                f.write_str("NaN")?;
                (fraction, -52)
            }
            1..=FRACTION => (fraction, -1074),
            _ => (fraction + (1 << 52), field - 1075),
        };
        let (digits, point) = shortest(significand, power, fraction == 0);
        let length = digits.len() as i32;
        let zeros = |count: i32| "0".repeat(count as usize);
        if point > PLAIN_DIGITS || point < length - PLAIN_DIGITS {
            let (first, rest) = digits.split_at(1);
            let dot = if rest.is_empty() { "" } else { "." };
            write!(f, "{first}{dot}{rest}e{}", point - 1)
        } else if point < 0 {
            write!(f, ".{}{digits}", zeros(-point))
        } else if point > length {
            write!(f, "{digits}{}.", zeros(point - length))
        } else {
            let (whole, fraction) = digits.split_at(point as usize);
            write!(f, "{whole}.{fraction}")
        }
    }
}

/// The digits, and how many of them come before the point. They are those that the ends of the
/// number's rounding interval share, then the middle one of those that would do next. Rust's own
/// shortest form takes the nearest instead.
fn shortest(significand: u64, power: i32, is_power_of_two: bool) -> (String, i32) {
    let is_open = significand & 1 == 1;
    let below = if is_power_of_two { 1 } else { 2 };
    let low = expansion(4 * significand - below, power - 2, false);
    let high = expansion(4 * significand + 2, power - 2, is_open);
    let low = format!("{low:0>0$}", high.len());
    let point = high.len() as i32 + (power - 2).min(0) - 1;
    let shared = low
        .bytes()
        .zip(high.bytes())
        .take_while(|(low, high)| low == high)
        .count();
    let exact = low.trim_end_matches('0');
    if !is_open && exact.len() <= shared {
        return (exact.into(), point);
    }
    let middle = (low.as_bytes()[shared] + high.as_bytes()[shared]).div_ceil(2);
    (format!("{}{}", &low[..shared], char::from(middle)), point)
}

/// Every digit of `multiple` times two to the `power`, and one place more, with no point.
fn expansion(multiple: u64, power: i32, is_just_under: bool) -> String {
    const BASE: u64 = 1_000_000_000;
    let tenfold = 10 * multiple;
    let mut limbs = vec![tenfold % BASE, tenfold / BASE];
    let radix: u64 = if power < 0 { 5 } else { 2 };
    for done in (0..power.unsigned_abs()).step_by(12) {
        let (factor, mut carry) = (radix.pow((power.unsigned_abs() - done).min(12)), 0);
        for limb in &mut limbs {
            let product = *limb * factor + carry;
            (*limb, carry) = (product % BASE, product / BASE);
        }
        limbs.extend(Some(carry).filter(|&carry| carry != 0));
    }
    if is_just_under {
        let zeros = limbs.iter().take_while(|&&limb| limb == 0).count();
        limbs[..zeros].fill(BASE - 1);
        limbs[zeros] -= 1;
    }
    let digits: String = limbs
        .iter()
        .rev()
        .map(|limb| format!("{limb:09}"))
        .collect();
    digits.trim_start_matches('0').into()
}

/// What is left to read of a command.
#[derive(Clone, Copy)]
pub struct Scanner<'a>(pub &'a [u8]);

impl<'a> Scanner<'a> {
    pub fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let rest = self.0.strip_prefix(text.as_bytes());
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self
            .0
            .split_at(self.0.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    pub fn is_at_digit(&self) -> bool {
        self.peek().is_some_and(|byte| byte.is_ascii_digit())
    }

    /// Modulo 2^64, and zero if there are no digits.
    pub fn number(&mut self, radix: u32) -> u64 {
        let digit = |byte: u8| char::from(byte).to_digit(radix);
        let digits = self.take_while(|byte| digit(byte).is_some()).iter();
        digits
            .filter_map(|&byte| digit(byte))
            .fold(0, |number, digit| {
                number.wrapping_mul(radix.into()).wrapping_add(digit.into())
            })
    }

    fn minus(&mut self) -> bool {
        !self.eat("+") && self.eat("-")
    }

    /// Skips a mark and then digits, or nothing if either is missing.
    fn skip_part(&mut self, mark: &str, is_signed: bool) -> bool {
        let mut ahead = *self;
        let is_marked = ahead.eat(mark);
        _ = is_signed && ahead.minus();
        let is_there = is_marked && ahead.is_at_digit();
        if is_there {
            ahead.number(10);
            *self = ahead;
        }
        is_there
    }

    fn float_since(&self, start: Self, prefix: &str) -> u64 {
        let text = String::from_utf8_lossy(&start.0[..start.0.len() - self.0.len()]);
        format!("{prefix}{text}").parse().map_or(0, f64::to_bits)
    }

    /// A decimal or floating constant.
    pub fn constant(&mut self) -> Option<(Style, u64)> {
        let mut ahead = *self;
        let is_negative = ahead.minus();
        let magnitude = if ahead.eat("Inf") {
            INFINITY
        } else if ahead.eat("NaN") {
            let start = ahead;
            match ahead.skip_part(".", false) {
                true => INFINITY | (ahead.float_since(start, "1") - ONE).clamp(1, FRACTION),
                false => STANDARD_NAN,
            }
        } else {
            let start = ahead;
            let integer = ahead.number(10);
            let has_point = ahead.skip_part(".", false) || start.is_at_digit() && ahead.eat(".");
            (has_point || start.is_at_digit()).then_some(())?;
            if !ahead.skip_part("e", true) && !has_point {
                *self = ahead;
                let signed = if is_negative {
                    integer.wrapping_neg()
                } else {
                    integer
                };
                return Some((Style::Decimal, signed));
            }
            ahead.float_since(start, "")
        };
        *self = ahead;
        Some((Style::Float, magnitude | u64::from(is_negative) << 63))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case(0x8000_0000_0000_0000, "-0.")]
    #[case(0x3ff0_0000_0000_0000, "1.")]
    #[case(0x3f9e_b851_eb85_1eb8, ".03")]
    #[case(0x4072_c000_0000_0000, "300.")]
    #[case(0x4009_21fb_5444_2d18, "3.141592653589793")]
    #[case(0x44ad_a56a_4b08_35bf, "6.9999999999999995e22")]
    #[case(0x44ad_a56a_4b08_35c0, "7e22")]
    #[case(0x0000_0000_0000_0001, "5e-324")]
    #[case(0xfff0_0000_0000_0000, "-Inf")]
    #[case(0x7ff8_0000_0000_0000, "NaN")]
    #[case(0x7ff4_0000_0000_0000, "NaN.25")]
    #[case(0x7ff0_0000_0000_0001, "NaN.0000000000000002")]
    fn floats_are_written(#[case] bits: u64, #[case] text: &str) {
        assert_eq!(Float(bits).to_string(), text);
    }

    #[test]
    fn floats_read_back_the_same() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let bits = random.u64(..) & u64::MAX << random.u32(..56);
            let text = Float(bits).to_string();
            assert_eq!(
                Scanner(text.as_bytes()).constant(),
                Some((Style::Float, bits)),
                "{text}"
            );
        }
    }

    #[rstest]
    #[case("-12x", Some((Style::Decimal, -12i64 as u64)), "x")]
    #[case("12e", Some((Style::Decimal, 12)), "e")]
    #[case("1e+0,", Some((Style::Float, ONE)), ",")]
    #[case("1.", Some((Style::Float, ONE)), "")]
    #[case("NaN.99999999999999999999", Some((Style::Float, !SIGN)), "")]
    #[case("-.", None, "-.")]
    fn constants_are_read(
        #[case] text: &str,
        #[case] read: Option<(Style, u64)>,
        #[case] rest: &str,
    ) {
        let mut scanner = Scanner(text.as_bytes());
        assert_eq!((scanner.constant(), scanner.0), (read, rest.as_bytes()));
    }
}
