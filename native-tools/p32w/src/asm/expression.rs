//! Expressions.

use super::Assembler;
use super::cursor::{Cursor, Result, fault, register_named};
use super::symbols::{Base, Part, Value, is_private};

const DEEPEST: usize = 200;
const WHOLE_OPERAND: &str = "hi() or lo() of a relocatable value must be the whole operand";

/// How tightly the operator that `text` starts with binds, and its length.
fn operator(text: &[u8]) -> Option<(u8, usize)> {
    Some(match text {
        [b'|', ..] => (1, 1),
        [b'^', ..] => (2, 1),
        [b'&', ..] => (3, 1),
        [b'<', b'<', ..] | [b'>', b'>', ..] => (4, 2),
        [b'+' | b'-', ..] => (5, 1),
        [b'*' | b'/' | b'%', ..] => (6, 1),
        _ => return None,
    })
}

fn arithmetic(sign: u8, left: i128, right: i128) -> std::result::Result<i128, &'static str> {
    let result = match sign {
        b'/' | b'%' if right == 0 => return Err("division by zero"),
        b'<' | b'>' if right < 0 => return Err("the shift count is negative"),
        b'|' => Some(left | right),
        b'^' => Some(left ^ right),
        b'&' => Some(left & right),
        b'<' => (right < 127)
            .then(|| left.checked_mul(1 << right))
            .flatten(),
        b'>' => Some(left >> right.min(127)),
        b'+' => left.checked_add(right),
        b'-' => left.checked_sub(right),
        b'*' => left.checked_mul(right),
        b'/' => left.checked_div(right),
        _ => left.checked_rem(right),
    };
    result.ok_or("the value needs more than 128 bits")
}

fn number(word: &str, column: usize) -> Result<Value> {
    let parsed = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => i128::from_str_radix(&word[2..].replace('_', ""), 16),
        [b'0', b'b' | b'B', ..] => i128::from_str_radix(&word[2..].replace('_', ""), 2),
        [b'0', b'0'..=b'9', ..] if word.bytes().any(|digit| digit != b'0') => {
            return fault(
                column,
                "there are no octal numbers; drop the 0, or write 0x for hex",
            );
        }
        _ => word.parse(),
    };
    match parsed {
        Ok(number) => Ok(Value::number(number)),
        Err(_) => fault(
            column,
            format!("'{word:.50}' is not a number of at most 128 bits"),
        ),
    }
}

impl Assembler<'_> {
    /// While the source is being read, a value that rests on a later definition has the base
    /// `Undefined` and means nothing more.
    pub(super) fn expression(&mut self, cursor: &mut Cursor) -> Result<Value> {
        self.binary(cursor, 0, 0)
    }

    /// An expression that may use only earlier definitions.
    pub(super) fn known(&mut self, cursor: &mut Cursor) -> Result<Value> {
        let (column, value) = (cursor.column, self.expression(cursor)?);
        if let Base::Undefined(number) = value.base {
            let name = self.symbols.name(number);
            return fault(column, format!("'{name}' must be defined above this line"));
        }
        Ok(value)
    }

    pub(super) fn known_number(&mut self, cursor: &mut Cursor) -> Result<i128> {
        match (cursor.column, self.known(cursor)?) {
            (
                _,
                Value {
                    base: Base::Absolute,
                    offset,
                    ..
                },
            ) => Ok(offset),
            (column, _) => fault(column, "expected a number, found a relocatable value"),
        }
    }

    fn is_pending(&self, value: Value) -> bool {
        !self.resolving && matches!(value.base, Base::Undefined(_))
    }

    fn binary(&mut self, cursor: &mut Cursor, above: u8, depth: usize) -> Result<Value> {
        let mut left = self.unary(cursor, depth)?;
        while let Some((level, length)) = operator(cursor.rest()).filter(|found| found.0 > above) {
            let (sign, column) = (cursor.rest()[0], cursor.column);
            cursor.advance(length);
            let right = self.binary(cursor, level, depth)?;
            left = self.combine(sign, left, right, column)?;
        }
        Ok(left)
    }

    fn combine(&self, sign: u8, left: Value, right: Value, column: usize) -> Result<Value> {
        if let Some(pending) = [left, right]
            .into_iter()
            .find(|&value| self.is_pending(value))
        {
            return Ok(pending);
        }
        let base = match (left.base, sign, right.base) {
            (Base::Absolute, _, Base::Absolute) => Base::Absolute,
            _ if left.part != Part::Whole || right.part != Part::Whole => {
                return fault(column, WHOLE_OPERAND);
            }
            (base, b'+' | b'-', Base::Absolute) | (Base::Absolute, b'+', base) => base,
            (first, b'-', second) if first == second => Base::Absolute,
            (Base::Undefined(number), ..) | (.., Base::Undefined(number)) => {
                return self.not_relocatable(number, column);
            }
            _ => {
                let rule =
                    "a relocatable value allows only + or - a number, or - a label of its section";
                return fault(column, rule);
            }
        };
        match arithmetic(sign, left.offset, right.offset) {
            Ok(offset) => Ok(Value::new(base, offset)),
            Err(problem) => fault(column, problem),
        }
    }

    pub(super) fn not_relocatable<T>(&self, symbol: u32, column: usize) -> Result<T> {
        let name = self.symbols.name(symbol);
        fault(
            column,
            format!("undefined symbol '{name}' (an external cannot be used this way)"),
        )
    }

    fn unary(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Value> {
        let column = cursor.column;
        if depth > DEEPEST {
            return fault(
                column,
                format!("the expression is nested more than {DEEPEST} deep"),
            );
        }
        match cursor.peek() {
            Some(sign @ (b'+' | b'-' | b'~')) => {
                cursor.advance(1);
                let operand = self.unary(cursor, depth + 1)?;
                let (sign, left) = if sign == b'~' { (b'^', -1) } else { (sign, 0) };
                self.combine(sign, Value::number(left), operand, column)
            }
            Some(b'(') => self.parenthesised(cursor, depth),
            Some(b'\'') => match cursor.quoted(b'\'')?[..] {
                [byte] => Ok(Value::number(byte)),
                _ => fault(column, "single quotes hold one character"),
            },
            Some(b'0'..=b'9') => number(cursor.word(), column),
            _ => self.named(cursor, depth),
        }
    }

    fn parenthesised(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Value> {
        cursor.advance(1);
        let value = self.binary(cursor, 0, depth + 1)?;
        cursor.expect(b')')?;
        Ok(value)
    }

    fn named(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Value> {
        let (start, name) = (*cursor, cursor.word());
        if name.is_empty() || is_register(name) {
            return start.expected("a value");
        }
        if name == "." {
            return Ok(self.address(self.section, self.line_start));
        }
        let mut halves = [("hi", Part::High, 16), ("lo", Part::Low, 0)].into_iter();
        if cursor.peek() == Some(b'(')
            && let Some((_, part, shift)) = halves.find(|half| name.eq_ignore_ascii_case(half.0))
        {
            return match self.parenthesised(cursor, depth)? {
                Value {
                    base: Base::Absolute,
                    offset,
                    ..
                } => Ok(Value::number(offset >> shift & 0xFFFF)),
                value if value.part == Part::Whole || self.is_pending(value) => {
                    Ok(Value { part, ..value })
                }
                _ => fault(start.column, WHOLE_OPERAND),
            };
        }
        let entry = self.symbols.entry(name, start.column)?;
        let may_be_external = self.options.relocatable && !is_private(name);
        if self.resolving && matches!(entry.value.base, Base::Undefined(_)) && !may_be_external {
            return fault(start.column, format!("undefined symbol '{name}'"));
        }
        Ok(entry.value)
    }
}

/// Only the lower-case spellings are reserved, so a C program can have a variable `SP`.
pub(super) fn is_register(name: &str) -> bool {
    register_named(name).is_some() && !name.bytes().any(|byte| byte.is_ascii_uppercase())
}
