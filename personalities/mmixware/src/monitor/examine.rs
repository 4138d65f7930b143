//! The commands that show and set registers and memory.

use super::describe;
use super::numbers::{Scanner, Style};
use crate::streams::Streams;
use oldiron_mmix::{Cpu, Width};
use oldiron_mmix_isa::Special;

/// How a command's text ended.
pub enum Syntax {
    Read,
    Incomplete,
    Unknown,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Space {
    #[default]
    Ring,
    Globals,
    Registers,
    Memory,
}

/// What was last shown, and how.
#[derive(Default)]
pub struct Examiner {
    space: Space,
    place: u64,
    style: Style,
    /// What each octa is set to before it is shown.
    value: Option<u64>,
    /// How many are still to be shown.
    due: u64,
}

impl Examiner {
    pub fn read_command(&mut self, text: &mut Scanner, segment: u64) -> Syntax {
        let spaces = [
            ("l", Space::Ring),
            ("g", Space::Globals),
            ("$", Space::Registers),
        ];
        let start = if let Some((_, space)) = spaces.into_iter().find(|(mark, _)| text.eat(mark)) {
            Some((space, text.number(10)))
        } else if text.eat("M") {
            Some((Space::Memory, text.number(16).wrapping_add(segment) & !7))
        } else if text.peek() == Some(b'r') {
            let length = if text.0.get(1) == text.0.get(2) { 3 } else { 2 };
            let name = text
                .0
                .get(..length)
                .and_then(|name| str::from_utf8(name).ok());
            let Some(special) = name.and_then(Special::from_name) else {
                return Syntax::Unknown;
            };
            text.eat(special.name());
            Some((Space::Globals, special as u64))
        } else {
            None
        };
        if let Some(start) = start {
            ((self.space, self.place), self.value, self.due) = (start, None, 1);
        } else if text.eat("+") {
            self.due = if text.is_at_digit() {
                text.number(10)
            } else {
                1
            };
            if self.due != 0 {
                self.advance();
            }
        } else if matches!(text.peek(), Some(b'!' | b'.' | b'#' | b'"' | b'=')) {
            (self.value, self.due) = (None, 1);
        } else {
            return Syntax::Unknown;
        }
        let styles = [
            ("!", Style::Decimal),
            (".", Style::Float),
            ("#", Style::Hex),
            ("\"", Style::Text),
        ];
        match styles.into_iter().find(|(mark, _)| text.eat(mark)) {
            Some((_, style)) => self.style = style,
            None if text.eat("=") => return self.read_value(text),
            None => {}
        }
        Syntax::Read
    }

    fn read_value(&mut self, text: &mut Scanner) -> Syntax {
        let is_quoted = matches!(text.peek(), Some(b'"' | b'\''));
        let (style, value) = match text.eat("#") {
            true => (Style::Hex, text.number(16)),
            false => text.constant().unwrap_or_default(),
        };
        (self.style, self.value) = (style, Some(value));
        if !is_quoted && text.peek() != Some(b',') {
            return Syntax::Read;
        }
        let mut bytes = vec![value as u8];
        let syntax = read_bytes(text, &mut bytes);
        let append = |value: u64, byte: u8| value << 8 | u64::from(byte);
        (self.style, self.value) = (Style::Text, Some(bytes.into_iter().fold(0, append)));
        syntax
    }

    fn advance(&mut self) {
        self.place = self
            .place
            .wrapping_add(if self.space == Space::Memory { 8 } else { 1 });
    }

    /// Shows the next octa that the last command asked for, and returns whether there was one.
    pub fn show_next(&mut self, cpu: &mut Cpu, out: &mut Streams) -> bool {
        if self.due == 0 {
            return false;
        }
        let (place, number) = (self.place, self.place as u8);
        let is_negative = (place as i64) < 0;
        if let Some(value) = self.value {
            match self.space {
                Space::Ring => cpu.set_ring_register(place, value),
                Space::Globals => cpu.set_global(number, value),
                Space::Registers => cpu.set_register(number, value),
                Space::Memory if is_negative => {}
                Space::Memory => cpu.store(Width::Bits64, place, value),
            }
        }
        let (name, value) = match self.space {
            Space::Ring => (
                format!("l[{}]", place % cpu.ring()),
                cpu.ring_register(place),
            ),
            Space::Globals => (format!("g[{number}]"), cpu.global(number)),
            Space::Registers => (
                describe::register(number, cpu).to_string(),
                cpu.register(number),
            ),
            Space::Memory => (
                format!("M8[#{place:x}]"),
                if is_negative {
                    0
                } else {
                    cpu.load(Width::Bits64, place)
                },
            ),
        };
        writeln!(out, "{name}={}", self.style.show(value));
        self.due -= 1;
        if self.due != 0 {
            self.advance();
        }
        true
    }
}

/// Strings, characters and numbers with commas between, as for the assembler's `BYTE`.
fn read_bytes(text: &mut Scanner, bytes: &mut Vec<u8>) -> Syntax {
    let mut is_first = text.peek() != Some(b',');
    while std::mem::take(&mut is_first) || text.eat(",") {
        if let [b'\'', byte, b'\'', rest @ ..] = text.0 {
            bytes.push(*byte);
            text.0 = rest;
        } else if text.eat("\"") {
            bytes.extend(text.take_while(|byte| byte != b'"'));
            if !text.eat("\"") {
                return Syntax::Incomplete;
            }
        } else if text.eat("#") {
            bytes.push(text.number(16) as u8);
        } else if text.is_at_digit() {
            bytes.push(text.number(10) as u8);
        } else if text.peek().is_none() {
            return Syntax::Incomplete;
        }
    }
    Syntax::Read
}
