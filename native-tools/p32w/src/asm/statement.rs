//! Labels, definitions and directives.

use super::Assembler;
use super::cursor::{Cursor, Result, fault};
use super::expression::is_register;
use super::field::Field;
use super::instruction::{Instruction, control_register};
use super::symbols::{Base, Value};
use crate::Section;

fn check_name(name: &str, at: &Cursor) -> Result<()> {
    match name.strip_prefix('.').unwrap_or(name).bytes().next() {
        Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => Ok(()),
        _ => at.expected("a name"),
    }
}

/// Calls `item` for each operand of a list, which may be empty or end in a comma.
fn list(cursor: &mut Cursor, mut item: impl FnMut(&mut Cursor) -> Result<()>) -> Result<()> {
    while !cursor.at_end() {
        item(cursor)?;
        if !cursor.eat(b',') {
            break;
        }
    }
    Ok(())
}

impl Assembler<'_> {
    /// Assembles one line. If it is an `.include`, gives the file's name.
    pub(super) fn statement(&mut self, text: &str) -> Result<Option<String>> {
        let cursor = &mut Cursor::new(text, 0);
        let (mut start, mut name) = (*cursor, cursor.word());
        if !name.is_empty() && cursor.eat(b':') {
            self.define(name, &start, self.address(self.section, self.line_start))?;
            (start, name) = (*cursor, cursor.word());
        }
        self.statement_column = start.column;
        let mut included = None;
        if name.is_empty() {
            if !cursor.at_end() {
                return cursor.expected("a label, an instruction or a directive");
            }
        } else if cursor.eat(b'=') {
            let value = self.known(cursor)?;
            self.define(name, &start, value)?;
        } else if let Some(instruction) = Instruction::named(name) {
            self.instruction(instruction, cursor)?;
            self.lists_words = true;
        } else if name.eq_ignore_ascii_case(".include") {
            included = Some(cursor.quoted(b'"')?.into_iter().map(char::from).collect());
        } else if name.starts_with('.') {
            self.directive(&name.to_ascii_lowercase(), cursor)?;
        } else {
            return fault(start.column, format!("unknown instruction '{name:.40}'"));
        }
        if cursor.at_end() {
            Ok(included)
        } else {
            cursor.expected("the end of the statement")
        }
    }

    fn define(&mut self, name: &str, at: &Cursor, value: Value) -> Result<()> {
        check_name(name, at)?;
        // An object may come from C, where `div` and `status` are ordinary names.
        let reserved_when_flat = || {
            matches!(Instruction::named(name), Some(Instruction::Real(_)))
                || control_register(name).is_some()
        };
        if is_register(name) || !self.options.relocatable && reserved_when_flat() {
            return fault(at.column, format!("'{name}' is a reserved name"));
        }
        let entry = self.symbols.entry(name, at.column)?;
        if !matches!(entry.value.base, Base::Undefined(_)) {
            return fault(at.column, format!("'{name}' is defined twice"));
        }
        entry.value = value;
        Ok(())
    }

    fn directive(&mut self, name: &str, cursor: &mut Cursor) -> Result<()> {
        let (column, position) = (cursor.column, i128::from(self.position()));
        match name {
            ".word" => list(cursor, |cursor| self.datum(cursor, Field::Word)),
            ".half" => list(cursor, |cursor| self.datum(cursor, Field::Half)),
            ".byte" => list(cursor, |cursor| match cursor.peek() {
                Some(b'"') => self.emit(&cursor.quoted(b'"')?),
                _ => self.datum(cursor, Field::Byte),
            }),
            ".ascii" => self.emit(&cursor.quoted(b'"')?),
            ".asciz" => self
                .emit(&cursor.quoted(b'"')?)
                .and_then(|()| self.emit(&[0])),
            ".equ" => {
                let (start, name) = (*cursor, cursor.word());
                cursor.expect(b',')?;
                let value = self.known(cursor)?;
                self.define(name, &start, value)
            }
            ".space" => match self.known_number(cursor)? {
                size @ 0.. => self.skip(size),
                _ => fault(column, "the size is negative"),
            },
            ".align" => match self.known_number(cursor)? {
                size @ 1.. if size.count_ones() == 1 => self.skip(-position & (size - 1)),
                _ => fault(column, ".align needs a power of 2"),
            },
            ".org" if self.options.relocatable => fault(
                self.statement_column,
                "an object cannot use .org; see p32ld --text",
            ),
            ".org" => match self.known_number(cursor)? {
                address if address >= position => {
                    self.skip(address - position)?;
                    // The gap is not this line's to list.
                    self.line_start = self.position();
                    Ok(())
                }
                _ => fault(column, format!(".org cannot move back from 0x{position:X}")),
            },
            ".text" | ".data" | ".bss" | ".global" | ".globl" | ".extern" => {
                self.linker_directive(name, cursor)
            }
            _ => fault(
                self.statement_column,
                format!("unknown directive '{name:.40}'"),
            ),
        }
    }

    fn linker_directive(&mut self, directive: &str, cursor: &mut Cursor) -> Result<()> {
        if !self.options.relocatable {
            return fault(
                self.statement_column,
                format!("{directive} is for objects; use -c"),
            );
        }
        if let Some(section) = Section::named(directive) {
            self.section = section;
            self.line_start = self.position();
            return Ok(());
        }
        list(cursor, |cursor| {
            let (start, name) = (*cursor, cursor.word());
            check_name(name, &start)?;
            if name.starts_with('.') {
                return fault(start.column, "a name that starts with '.' cannot be shared");
            }
            self.symbols.entry(name, start.column)?.global |= directive != ".extern";
            Ok(())
        })
    }

    fn datum(&mut self, cursor: &mut Cursor, field: Field) -> Result<()> {
        let bits = self.operand(cursor, field)?;
        self.emit(&bits.to_le_bytes()[..field.size()])
    }
}
