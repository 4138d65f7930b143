//! The operand field.

use super::Assembler;
use super::fields::{is_in_name, skip};
use super::report::{Result, fault, quote};
use super::symbols::{Base, SymbolId, Value};
use oldiron_toolkit::text::describe_start;
use std::ops::Range;

const DEEPEST: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub value: Value,
    /// Set if the operand is a symbol and nothing more.
    pub symbol: Option<SymbolId>,
    pub offset: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operator {
    Add,
    Subtract,
    Or,
    Xor,
    Multiply,
    Divide,
    Fraction,
    Remainder,
    Left,
    Right,
    And,
}

impl Operator {
    fn is_strong(self) -> bool {
        !matches!(self, Self::Add | Self::Subtract | Self::Or | Self::Xor)
    }
}

/// Whether an operand field can start so. If not, it is a comment.
pub(super) fn can_start(byte: u8) -> bool {
    is_in_name(byte) || b"#'\"@-+&~$(".contains(&byte)
}

struct Cursor<'a> {
    /// The source, up to the end of the operand field.
    text: &'a [u8],
    at: usize,
    /// A string stands for its characters with commas between them. This is set between two.
    in_string: bool,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = !self.in_string && self.rest().first() == Some(&byte);
        self.at += usize::from(found);
        found
    }

    fn take(&mut self, test: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.at;
        self.at = skip(self.text, start, test);
        &self.text[start..self.at]
    }

    fn digits(&mut self, radix: u32) -> u64 {
        let digits = self
            .rest()
            .iter()
            .map_while(|&byte| char::from(byte).to_digit(radix));
        digits.fold(0, |number: u64, digit| {
            self.at += 1;
            number.wrapping_mul(radix.into()).wrapping_add(digit.into())
        })
    }

    /// Takes an operand that is only a decimal byte or a numbered register, as most are.
    fn plain_operand(&mut self) -> Option<Value> {
        if self.in_string {
            return None;
        }
        let start = self.at;
        let base = if self.eat(b'$') {
            Base::Register
        } else {
            Base::Pure
        };
        let (first_digit, number) = (self.at, self.digits(10));
        let is_alone = matches!(self.rest(), [] | [b',', ..]);
        if is_alone && self.at > first_digit && number <= 255 {
            return Some(Value { base, number });
        }
        self.at = start;
        None
    }

    /// The next character of a string, whose closing quote is known to be there.
    fn character(&mut self) -> u64 {
        let character = self.rest()[0];
        self.at += 1;
        self.in_string = false;
        self.in_string = !self.eat(b'"');
        character.into()
    }

    fn operator(&self) -> Option<(Operator, usize)> {
        Some(match self.rest() {
            _ if self.in_string => return None,
            [b'+', ..] => (Operator::Add, 1),
            [b'-', ..] => (Operator::Subtract, 1),
            [b'|', ..] => (Operator::Or, 1),
            [b'^', ..] => (Operator::Xor, 1),
            [b'*', ..] => (Operator::Multiply, 1),
            [b'/', b'/', ..] => (Operator::Fraction, 2),
            [b'/', ..] => (Operator::Divide, 1),
            [b'%', ..] => (Operator::Remainder, 1),
            [b'<', b'<', ..] => (Operator::Left, 2),
            [b'>', b'>', ..] => (Operator::Right, 2),
            [b'&', ..] => (Operator::And, 1),
            _ => return None,
        })
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let (found, hint) = match (&self.text[..self.at], self.rest()) {
            (_, []) => ("the end of the operands".into(), ""),
            ([.., b'0'], rest @ [b'x' | b'X', ..]) => {
                (describe_start(rest), "; hexadecimal is written #ff")
            }
            (_, rest @ [b'H' | b'b' | b'f', ..]) => (
                describe_start(rest),
                "; a label 2H is referred to as 2B or 2F",
            ),
            (_, rest @ [b'.', ..]) => (
                describe_start(rest),
                "; there are only whole numbers, and no dots in names",
            ),
            (_, rest) => (describe_start(rest), ""),
        };
        fault(self.at, format!("expected {what}, found {found}{hint}"))
    }
}

impl<'a> Assembler<'a> {
    /// Evaluates the operand field, which is 0 if it is empty.
    pub(super) fn operands(
        &mut self,
        field: Range<usize>,
        operands: &mut Vec<Operand>,
    ) -> Result<()> {
        let cursor = &mut Cursor {
            text: &self.text[..field.end],
            at: field.start,
            in_string: false,
        };
        if !cursor.rest().first().copied().is_some_and(can_start) {
            operands.push(Operand {
                value: Value::pure(0),
                symbol: None,
                offset: field.start,
            });
            return Ok(());
        }
        loop {
            let offset = cursor.at;
            match cursor.plain_operand() {
                Some(value) => operands.push(Operand {
                    value,
                    symbol: None,
                    offset,
                }),
                None => operands.push(self.operand(cursor)?),
            }
            if cursor.rest().is_empty() {
                return Ok(());
            }
            if !cursor.in_string && !cursor.eat(b',') {
                return cursor.expected("a comma or an operator");
            }
        }
    }

    fn operand(&mut self, cursor: &mut Cursor<'a>) -> Result<Operand> {
        let mut operand = self.primary(cursor, 0)?;
        if cursor.operator().is_some() {
            operand = self.sum(cursor, operand, 0)?;
        }
        while cursor.eat(b')') {
            self.warn(cursor.at - 1, "this parenthesis closes nothing");
            operand = self.sum(cursor, operand, 0)?;
        }
        if operand.value.base == Base::Register && operand.value.number > 255 {
            operand.value.number &= 255;
            let number = operand.value.number;
            self.warn(
                operand.offset,
                format!("registers go up to $255; this becomes ${number}"),
            );
        }
        Ok(operand)
    }

    /// The rest of an expression that begins with `first`.
    fn sum(&mut self, cursor: &mut Cursor<'a>, first: Operand, depth: usize) -> Result<Operand> {
        let mut left = self.product(cursor, first, depth)?;
        while let Some((operator, length)) = cursor.operator() {
            cursor.at += length;
            let next = self.primary(cursor, depth)?;
            let right = self.product(cursor, next, depth)?;
            left = self.combine(left, operator, right)?;
        }
        Ok(left)
    }

    fn product(
        &mut self,
        cursor: &mut Cursor<'a>,
        mut left: Operand,
        depth: usize,
    ) -> Result<Operand> {
        while let Some((operator, length)) = cursor.operator().filter(|found| found.0.is_strong()) {
            cursor.at += length;
            let right = self.primary(cursor, depth)?;
            left = self.combine(left, operator, right)?;
        }
        Ok(left)
    }

    fn primary(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> Result<Operand> {
        let offset = cursor.at;
        let plain = |value| {
            Ok(Operand {
                value,
                symbol: None,
                offset,
            })
        };
        if depth > DEEPEST {
            return fault(
                offset,
                format!("the expression is nested more than {DEEPEST} deep"),
            );
        }
        let id = match *cursor.rest() {
            _ if cursor.in_string => return plain(Value::pure(cursor.character())),
            [digit @ b'0'..=b'9', b'B', ..] => {
                cursor.at += 2;
                return plain(self.symbols.backward[usize::from(digit - b'0')]);
            }
            [b'0'..=b'9', b'F', ..] => {
                cursor.at += 2;
                self.symbols
                    .ahead(&cursor.text[offset..cursor.at], offset)?
            }
            [b'0'..=b'9', ..] => return plain(Value::pure(cursor.digits(10))),
            [byte, ..] if is_in_name(byte) => {
                self.symbols.named(cursor.take(is_in_name), offset)?
            }
            [sign, ..] if can_start(sign) => {
                cursor.at += 1;
                return Ok(Operand {
                    offset,
                    ..self.after_sign(sign, cursor, depth)?
                });
            }
            _ => return cursor.expected("a value"),
        };
        self.symbols[id].is_used = true;
        Ok(Operand {
            value: self.symbols[id].value,
            symbol: Some(id),
            offset,
        })
    }

    fn after_sign(&mut self, sign: u8, cursor: &mut Cursor<'a>, depth: usize) -> Result<Operand> {
        let offset = cursor.at - 1;
        let value = match sign {
            b'@' => self.location,
            b'#' if cursor.rest().first().is_some_and(u8::is_ascii_hexdigit) => {
                Value::pure(cursor.digits(16))
            }
            b'#' => return cursor.expected("hexadecimal digits"),
            b'\'' => {
                cursor.at += 2;
                Value::pure(cursor.text[offset + 1].into())
            }
            b'"' if cursor.eat(b'"') => {
                self.warn(offset, "an empty string counts as one zero");
                Value::pure(0)
            }
            b'"' => Value::pure(cursor.character()),
            b'(' => {
                let first = self.primary(cursor, depth + 1)?;
                let inner = self.sum(cursor, first, depth + 1)?;
                if !cursor.eat(b')') {
                    self.warn(offset, "this parenthesis is never closed");
                }
                return Ok(inner);
            }
            b'+' => return self.primary(cursor, depth + 1),
            b'&' => match self.primary(cursor, depth + 1)?.symbol {
                Some(id) => Value::pure(self.symbols[id].serial.into()),
                None => {
                    return fault(
                        offset,
                        "& gives the serial number of a symbol, and of nothing else",
                    );
                }
            },
            _ => {
                let operand = self.primary(cursor, depth + 1)?;
                let number = self.pure(operand)?;
                match sign {
                    b'-' => Value::pure(number.wrapping_neg()),
                    b'~' => Value::pure(!number),
                    _ => Value {
                        base: Base::Register,
                        number,
                    },
                }
            }
        };
        Ok(Operand {
            value,
            symbol: None,
            offset,
        })
    }

    /// The number of an operand that may be a register, but must be known by now.
    pub(super) fn known(&self, operand: Operand) -> Result<u64> {
        match operand.value.base {
            Base::Pure | Base::Register => Ok(operand.value.number),
            Base::Section(_) => fault(
                operand.offset,
                "only the linker knows this address; it can be used in OCTA, in jumps, and in LDA, loads and stores",
            ),
            Base::Future(id) => {
                let name = quote(&self.symbols[id].name);
                let hint = self.symbols.misspelling(id);
                let hint = hint.as_deref().unwrap_or(
                    "a later symbol can only stand alone, \
                     in OCTA or as the target of a branch, JMP, PUSHJ or GETA",
                );
                fault(
                    operand.offset,
                    format!("{name} is not defined above this line; {hint}"),
                )
            }
        }
    }

    fn pure(&self, operand: Operand) -> Result<u64> {
        if operand.value.base == Base::Register {
            let rule = "a register allows only + or - a number, or - another register; for its contents, use an instruction";
            return fault(operand.offset, rule);
        }
        self.known(operand)
    }

    fn combine(&mut self, left: Operand, operator: Operator, right: Operand) -> Result<Operand> {
        // A .mmo file cannot add to a future reference; the linker can.
        let is_movable = |base| self.options.relocatable || !matches!(base, Base::Future(_));
        let base = match (left.value.base, operator, right.value.base) {
            (base, Operator::Add | Operator::Subtract, Base::Pure)
            | (Base::Pure, Operator::Add, base)
                if is_movable(base) =>
            {
                base
            }
            (first, Operator::Subtract, second) if first == second && is_movable(first) => {
                Base::Pure
            }
            _ => self.pure(right).and(self.pure(left)).map(|_| Base::Pure)?,
        };
        let (x, y) = (left.value.number, right.value.number);
        let mut undefined = |message: &str, result| {
            self.warn(right.offset, message);
            result
        };
        let number = match operator {
            Operator::Add => x.wrapping_add(y),
            Operator::Subtract => x.wrapping_sub(y),
            Operator::Or => x | y,
            Operator::Xor => x ^ y,
            Operator::And => x & y,
            Operator::Multiply => x.wrapping_mul(y),
            Operator::Divide => x
                .checked_div(y)
                .unwrap_or_else(|| undefined("dividing by zero gives 0", 0)),
            Operator::Remainder => x
                .checked_rem(y)
                .unwrap_or_else(|| undefined("dividing by zero leaves all", x)),
            Operator::Fraction if x >= y => undefined("x//y needs x below y; this gives x", x),
            Operator::Fraction => ((u128::from(x) << 64) / u128::from(y)) as u64,
            Operator::Left => x.unbounded_shl(y.min(64) as u32),
            Operator::Right => x.unbounded_shr(y.min(64) as u32),
        };
        Ok(Operand {
            value: Value { base, number },
            symbol: None,
            offset: left.offset,
        })
    }
}
